"""Rows that say nothing of their class: blank, of a stuck sensor, or with a broken image."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from .._features import Encoder
from .._features.numeric import FAR
from .._tables import Table
from .._tables.cells import is_missing, spellings
from .columns import quiet_reading, raw_numbers, spaced, used

USABLE, BLANK, STUCK, BROKEN = "", "blank", "stuck", "broken"
LEAST_STUCK = 5  # rows at one value; fewer may be chance
MANY_VALUES = 50  # a column with more distinct ones is a measurement, and no code or count
EMPTY = np.inf  # the level of a part with no value, which no cell can hold


def unusable(encoder: Encoder, table: Table, labelled: Sequence[Table] = ()) -> np.ndarray:
    """Each row's kind. A row is usable if a labelled one is like it, as a class may look so."""
    levels = _levels(encoder, table)
    sizes = pd.Series(levels).value_counts()
    odd = sizes.index[(sizes >= LEAST_STUCK) | (sizes.index == EMPTY)]
    for known in labelled if len(odd) else ():
        odd = odd.difference(_levels(encoder, known))
    kinds = np.where(np.isin(levels, odd), np.where(levels == EMPTY, BLANK, STUCK), USABLE)
    for name, value in _stuck_columns(encoder, table, labelled[0]) if labelled else ():
        kinds[raw_numbers(encoder, table, [name])[:, 0] == value] = STUCK
    return np.where(encoder.skipped(table), BROKEN, kinds)


def _stuck_columns(encoder: Encoder, table: Table, labelled: Table) -> Iterator[tuple[str, float]]:
    """Where a measurement that seldom repeats gives one value again and again, far out of range."""
    names = used(encoder, "numbers")
    before, now = (
        raw_numbers(encoder, own.take(spaced(len(own))), names) for own in (labelled, table)
    )
    low, high = np.fmin.reduce(before), np.fmax.reduce(before)
    far = (now < low - FAR * (high - low)) | (now > high + FAR * (high - low))
    for at in np.flatnonzero(far.sum(axis=0) >= LEAST_STUCK):
        if len(np.unique(before[:, at])) > min(len(before) / 2, MANY_VALUES):
            values, sizes = np.unique(now[far[:, at], at], return_counts=True)
            # A new class out there would have many values too.
            is_stuck = (sizes >= LEAST_STUCK) & (sizes > sizes.sum() / 4)
            yield from ((names[at], value) for value in values[is_stuck])


def _levels(encoder: Encoder, table: Table) -> np.ndarray:
    """``EMPTY`` on a blank row, the one value that all its numbers have, or else NaN."""
    parts: list[Any] = encoder._state.parts
    levels = np.array([_part_levels(encoder, part, table) for part in parts])
    found = np.where((levels == EMPTY).all(axis=0), EMPTY, np.nan)
    # A place or a device may still be named beside stuck numbers. A text would tell the class.
    others = [at for at, part in enumerate(parts) if part.kind != "categories"]
    if len(others) == 1 and parts[others[0]].size() > max(1, len(parts) - 1):
        own = levels[others[0]]
        found = np.where(np.isfinite(own), own, found)
    return found


def _part_levels(encoder: Encoder, part: Any, table: Table) -> np.ndarray:
    if part.kind == "vectors":
        values = part.transform(table, quiet_reading(encoder))
        low, high = values.min(axis=1), values.max(axis=1)
        if sparse.issparse(values):
            low, high = low.toarray().ravel(), high.toarray().ravel()
        return np.where(low == high, np.where(low == 0, EMPTY, low), np.nan)
    if part.kind == "numbers":
        levels = _one_value(raw_numbers(encoder, table, part.names[:3]))
        rows = np.flatnonzero(~np.isnan(levels))  # few, so the other columns cost little
        levels[rows] = _one_value(raw_numbers(encoder, table.take(rows), part.names))
        return levels
    empty = np.ones(len(table), bool)
    for name in part.columns():
        codes, cells = spellings(table, name)
        empty &= np.array([*map(is_missing, cells)], bool)[codes]
    return np.where(empty, EMPTY, np.nan)


def _one_value(values: np.ndarray) -> np.ndarray:
    values = np.where(np.isnan(values), EMPTY, values)
    return np.where((values == values[:, :1]).all(axis=1), values[:, 0], np.nan)
