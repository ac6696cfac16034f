"""Columns that tell the labelled rows from the others for a reason other than a new class."""

from collections import Counter
from collections.abc import Collection

import numpy as np

from .._tables.names import fold
from .._tables.notes import listed, note
from .audit import Audit, Suspicion

LEAST_ROWS = 20
CHANCE = 0.001
MOVED_ON = (
    "In column {column}, {share} of the rows of {source} lie outside the labelled rows' range "
    "({detail}), so they may be called new. If it is a date, a counter or an ID, leave it out "
    "with --ignore."
)
MOVED_WHOLE, MOVED = Suspicion(MOVED_ON, 0.5, LEAST_ROWS), Suspicion(MOVED_ON, 0.8, LEAST_ROWS)


def dated(values: np.ndarray) -> np.ndarray:
    """Whether each column spells dates, as 20240131 does."""
    found = (np.fmin.reduce(values) >= 19_500_101) & (np.fmax.reduce(values) <= 20_991_231)
    for at in np.flatnonzero(found):
        cells = values[~np.isnan(values[:, at]), at]
        month, day = np.divmod(cells % 10_000, 100)
        found[at] = np.isin(month, range(1, 13)).all() and np.isin(day, range(1, 32)).all()
    return found


def _identifies(name: str, values: np.ndarray) -> bool:
    if len(values) <= LEAST_ROWS or len(np.unique(values)) < len(values):
        return False
    return np.ptp(values) < 3 * len(values) or fold(name)[-2:] == "id"


def check_numbers(names: list[str], labelled: np.ndarray, other: np.ndarray, source: str) -> None:
    low, high = np.fmin.reduce(labelled), np.fmax.reduce(labelled)
    outside = np.sum((other < low) | (other > high), axis=0)
    whole = (labelled == labelled.round()).all(axis=0)
    wide_enough = whole & (high - low >= len(labelled) - 1)
    identifiers = [
        at for at in np.flatnonzero(wide_enough) if _identifies(names[at], labelled[:, at])
    ]
    for at in identifiers:
        if outside[at] == len(other):
            raise ValueError(
                f"column {names[at]!r} seems to number the rows, and alone tells the two files "
                "apart. Leave it out with --ignore."
            )
    if identifiers:
        note(
            f"Column {listed([names[at] for at in identifiers])} seems to identify rows. If so, "
            "leave it out with --ignore."
        )
    audit = Audit()
    audit.rows, audit.source = len(other), source
    for at in np.flatnonzero(2 * outside > len(other)):
        detail = f"{low[at]:.10g} to {high[at]:.10g}"
        audit.count(MOVED_WHOLE if whole[at] else MOVED, names[at], outside[at], detail)
    audit.warn()


def _one_sided(own: Counter[str], other: Counter[str]) -> tuple[list[str], bool]:
    """The values that only ``own`` has, commonest first, and whether chance cannot explain that."""
    alone = [value for value, _ in own.most_common() if value not in other]
    own_share = own.total() / (own.total() + other.total())
    return alone, bool(alone) and own_share ** own[alone[0]] < CHANCE


def check_categories(
    column: str, labelled: Counter[str], other: Counter[str], met: Collection[str] = ()
) -> None:
    """The counters have each value's rows. ``met`` values are labelled elsewhere, or were told."""
    gone, telling = _one_sided(labelled, other)
    if telling:
        note(f"In column {column}, no unlabelled row has {gone[0]!r}; is it spelled differently?")
    unseen, telling = _one_sided(other, labelled)
    if all(value in met for value in unseen):
        return
    share = sum(other[value] for value in unseen) / other.total()
    expected = [*labelled.values()].count(1) / labelled.total()  # Good and Turing's unseen share
    if telling or (share > expected + 0.3 and other.total() >= LEAST_ROWS):
        note(
            f"In column {column}, no labelled row has {listed(unseen[:3])} ({share:.0%} of the "
            "unlabelled rows have such a value), so they may be called new. If that is no sign of "
            "a new class, leave the column out with --ignore."
        )
