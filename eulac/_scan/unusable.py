"""Rows that say nothing of their class: blank ones, and those of a sensor that is stuck."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from .._features import Encoder
from .._tables import Table
from .._tables.cells import is_missing, spellings
from .columns import quiet_reading, raw_numbers

USABLE, BLANK, STUCK = "", "blank", "stuck"
LEAST_STUCK = 5  # rows at one value; fewer may be chance
EMPTY = np.inf  # the level of a part with no value, which no cell can hold


def unusable(encoder: Encoder, table: Table, labelled: Sequence[Table] = ()) -> np.ndarray:
    """Each row's kind. A row is usable if a labelled one is like it, as a class may look so."""
    levels = _levels(encoder, table)
    sizes = pd.Series(levels).value_counts()
    odd = sizes.index[(sizes >= LEAST_STUCK) | (sizes.index == EMPTY)]
    for known in labelled if len(odd) else ():
        odd = odd.difference(_levels(encoder, known))
    return np.where(np.isin(levels, odd), np.where(levels == EMPTY, BLANK, STUCK), USABLE)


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
