"""A graph that joins each row to the neighbours that explain it."""

import numpy as np
from scipy import sparse

from .._core.rows import block_slices
from .neighbours import nearest

NEIGHBOURS = 20
WIDTH, RIDGE = 0.3, 0.1
ONE_WAY = 0.1  # the weight of a link that only one end wants


def links(Z: np.ndarray, others: np.ndarray | None = None) -> sparse.csr_array:
    """Weights that sum to 1: those of a kernel ridge regression on each row's neighbours.

    Unlike a plain vote, they pass over a neighbour that lies behind another.
    """
    found = nearest(Z, NEIGHBOURS, others)
    others, count = Z if others is None else others, found.shape[1]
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
