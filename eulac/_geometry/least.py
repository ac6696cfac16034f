"""Picking the least few of many distances."""

import numpy as np

from .._core.jit import njit

LANES_A_NEIGHBOUR = 8


@njit(nogil=True)
def least(values: np.ndarray, count: int) -> np.ndarray:
    """The positions of each row's least values, in rising order of value and then of position.

    The columns are dealt into lanes, whose minima the processor finds many at a time. Only the
    ``count`` lanes with the least minima can hold a wanted value.
    """
    width = values.shape[1]
    found, lanes = np.zeros((len(values), count), np.int32), min(width, LANES_A_NEIGHBOUR * count)
    kept, minima = np.empty(count, values.dtype), np.empty(lanes, values.dtype)
    for row in range(len(values)):
        own, places = values[row], found[row]
        kept[:], minima[:] = np.inf, np.inf
        for start in range(0, width, lanes):
            stretch = own[start : start + lanes]
            for lane in range(len(stretch)):
                minima[lane] = stretch[lane] if stretch[lane] < minima[lane] else minima[lane]
        bound = np.partition(minima, count - 1)[count - 1]
        for lane in range(lanes):
            for column in range(lane, width if minima[lane] <= bound else 0, lanes):
                if own[column] <= bound:
                    _insert(own[column], column, kept, places)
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
