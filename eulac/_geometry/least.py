"""Picking the least few of many distances."""

import numpy as np

from .._core.jit import njit

LANES_A_NEIGHBOUR, BUNDLES_A_NEIGHBOUR = 16, 2


@njit(nogil=True)
def least(values: np.ndarray, count: int) -> np.ndarray:
    """The positions of each row's least values, in rising order of value and then of position.

    The columns are dealt into lanes and those into bundles, whose minima the processor finds many
    at a time. No wanted value exceeds the bundles' ``count``-th minimum, so few lanes are read.
    """
    width = values.shape[1]
    found, kept = np.zeros((len(values), count), np.int32), np.empty(count, values.dtype)
    lanes = min(width, LANES_A_NEIGHBOUR * count)
    minima = np.empty(lanes, values.dtype)
    bundled = np.empty(min(width, BUNDLES_A_NEIGHBOUR * count), values.dtype)
    for row in range(len(values)):
        own, places = values[row], found[row]
        kept[:] = np.inf
        _deal(own, minima)
        _deal(minima, bundled)
        bound = _ranked(bundled, count)
        for lane in range(lanes):
            for column in range(lane, width if minima[lane] <= bound else 0, lanes):
                if own[column] <= bound:
                    _insert(own[column], column, kept, places)
    return found


@njit(nogil=True, inline="always")
def _deal(values: np.ndarray, minima: np.ndarray) -> None:
    minima[:] = np.inf
    for start in range(0, len(values), len(minima)):
        stretch = values[start : start + len(minima)]
        for lane in range(len(stretch)):
            minima[lane] = stretch[lane] if stretch[lane] < minima[lane] else minima[lane]


@njit(nogil=True, inline="always")
def _ranked(values: np.ndarray, rank: int) -> float:
    """The ``rank``-th least. Among few values, counting is quicker than a partition's branches."""
    found = -np.inf
    for value in values:
        below = np.int32(0)
        for other in range(len(values)):
            below = np.int32(below + (values[other] < value))
        found = max(found, value if below < rank else -np.inf)
    return found


@njit(nogil=True, inline="always")
def _insert(value: float, column: int, kept: np.ndarray, places: np.ndarray) -> None:
    at = len(kept)
    while at and (value < kept[at - 1] or (value == kept[at - 1] and column < places[at - 1])):
        at -= 1
    if at < len(kept):
        for later in range(len(kept) - 1, at, -1):
            kept[later], places[later] = kept[later - 1], places[later - 1]
        kept[at], places[at] = value, column
