"""The search for nearest neighbours."""

import numpy as np

from .._core.rows import cached_slices, map_blocks


def nearest(
    Z: np.ndarray, count: int, others: np.ndarray | None = None, own: np.ndarray | None = None
) -> np.ndarray:
    """Each row's nearest ``others``, the nearest first; by default its nearest other rows of Z.

    ``own`` holds each row's place among the ``others``, which is passed over, or -1.
    """
    from .least import least  # numba is slow to import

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
        return least(distances, count)

    blocks = cached_slices(len(Z), others)
    return np.vstack([np.empty((0, count), np.int32), *map_blocks(search, blocks)])
