"""The search for nearest neighbours."""

import numpy as np

from .._core.jit import njit
from .._core.rows import block_slices, map_blocks

BLOCK_DISTANCES = 2**21  # a block's distances stay in the processor's cache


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

    blocks = block_slices(len(Z), max(64, BLOCK_DISTANCES // len(others)))
    return np.vstack([np.empty((0, count), np.int32), *map_blocks(search, blocks)])


@njit(nogil=True)
def _least(values: np.ndarray, count: int) -> np.ndarray:
    """The positions of each row's least values, in rising order of value."""
    found = np.zeros((len(values), count), np.int32)
    for row in range(len(values)):
        kept = np.full(count, np.inf, values.dtype)
        worst = kept[-1]
        for column in range(values.shape[1]):
            value = values[row, column]
            if value < worst:
                at = count - 1
                while at and kept[at - 1] > value:
                    kept[at], found[row, at] = kept[at - 1], found[row, at - 1]
                    at -= 1
                kept[at], found[row, at] = value, column
                worst = kept[-1]
    return found
