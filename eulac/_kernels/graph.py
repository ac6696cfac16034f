"""A graph that joins each row to the neighbours that explain it."""

from math import ceil, isqrt

import numpy as np
from scipy import sparse

from .._core.rows import block_slices, map_blocks

NEIGHBOURS = 20
BLOCK_ROWS = 128  # a block's distances stay in the processor's cache
WIDTH, RIDGE = 0.3, 0.1
ONE_WAY = 0.1  # the weight of a link that only one end wants


def _least(values: np.ndarray, count: int) -> np.ndarray:
    return np.argpartition(values, count - 1, axis=1)[:, :count]


def nearest(Z: np.ndarray, others: np.ndarray, count: int, own: np.ndarray) -> np.ndarray:
    """Each row's nearest ``others``, unsorted, but for the one at ``own`` (-1 for none)."""
    # The nearest lie in the bundles with the least minima, and minima cost less than a partition.
    size = isqrt(len(others) // count)
    bundles = ceil(len(others) / size)
    factor = np.zeros((Z.shape[1] + 1, size * bundles), Z.dtype)
    factor[:, : len(others)] = np.vstack([-2 * others.T, (others**2).sum(axis=1)])

    def search(rows: slice) -> np.ndarray:
        distances = np.column_stack([Z[rows], np.ones(len(Z[rows]), Z.dtype)]) @ factor
        distances[:, len(others) :] = np.inf
        present = np.flatnonzero(own[rows] >= 0)
        distances[present, own[rows][present]] = np.inf
        if count == 1:
            return distances.argmin(axis=1)[:, None]
        best = _least(distances.reshape(-1, size, bundles).min(axis=1), count)
        found = (best[:, :, None] + bundles * np.arange(size)).reshape(len(best), -1)
        chosen = _least(np.take_along_axis(distances, found, 1), count)
        return np.take_along_axis(found, chosen, 1).astype(np.int32)

    return np.vstack(list(map_blocks(search, block_slices(len(Z), BLOCK_ROWS))))


def links(Z: np.ndarray, others: np.ndarray | None = None) -> sparse.csr_array:
    """Weights that sum to 1: those of a kernel ridge regression on each row's neighbours.

    Unlike a plain vote, they pass over a neighbour that lies behind another.
    """
    own = np.arange(len(Z)) if others is None else np.full(len(Z), -1)
    others = Z if others is None else others
    count = min(NEIGHBOURS, len(others) - 1)
    found = nearest(Z, others, count, own)
    weights = np.vstack(
        [_kriging(others[found[rows]] - Z[rows, None]) for rows in block_slices(len(Z), 512)]
    )
    starts = np.arange(len(Z) + 1) * count
    return sparse.csr_array((weights.ravel(), found.ravel(), starts), (len(Z), len(others)))


def _kriging(steps: np.ndarray) -> np.ndarray:
    products = steps @ steps.transpose(0, 2, 1)
    products *= WIDTH / (np.einsum("ikk->i", products) / steps.shape[1] + 1e-20)[:, None, None]
    lengths = np.einsum("ikk->ik", products)
    kernel = np.exp(2 * products - lengths[:, :, None] - lengths[:, None])
    kernel += RIDGE * np.eye(steps.shape[1], dtype=kernel.dtype)
    weights = np.maximum(np.linalg.solve(kernel, np.exp(-lengths)[..., None])[..., 0], 0)
    return weights / weights.sum(axis=1, keepdims=True)


def transitions(Z: np.ndarray) -> sparse.csr_array:
    """A random walk's steps. They favour mutual links, which rarely leave a class."""
    wanted = links(Z)
    weights = (wanted * wanted.T).sqrt() + ONE_WAY * (wanted + wanted.T)
    return sparse.csr_array(sparse.diags_array(1 / weights.sum(axis=1)) @ weights)
