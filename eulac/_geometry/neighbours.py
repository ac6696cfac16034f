"""The search for nearest neighbours."""

import numpy as np

from .._core.jit import njit
from .._core.rows import cached_slices, map_blocks

LANES_A_NEIGHBOUR = 8


def nearest(
    Z: np.ndarray, count: int, others: np.ndarray | None = None, own: np.ndarray | None = None
) -> np.ndarray:
    """Each row's nearest ``others``, the nearest first; by default its nearest other rows of Z.

    ``own`` holds each row's place among the ``others``, which is passed over, or -1.
    """
    if others is None:
        others, own = Z, np.arange(len(Z))
    factor = np.vstack([-2 * others.T, (others**2).sum(axis=1)]).astype(Z.dtype)
    count = min(count, max(1, len(others) - (own is not None)))

    def search(rows: slice) -> np.ndarray:
        distances = np.column_stack([Z[rows], np.ones(len(Z[rows]), Z.dtype)]) @ factor
        if own is not None:
            present = np.flatnonzero(own[rows] >= 0)
            distances[present, own[rows][present]] = np.inf
        if count == 1:
            return distances.argmin(axis=1)[:, None].astype(np.int32)
        return _least(distances, count)

    blocks = cached_slices(len(Z), others)
    return np.vstack([np.empty((0, count), np.int32), *map_blocks(search, blocks)])


@njit(nogil=True)
def _least(values: np.ndarray, count: int) -> np.ndarray:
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
