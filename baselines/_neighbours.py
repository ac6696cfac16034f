"""The nearest labelled rows, and their weighted vote."""

import numpy as np
from sklearn.utils import gen_batches

from eulac.toolkit import Rows, squared_distances


def nearest(X: Rows, rows: Rows, count: int) -> tuple[np.ndarray, np.ndarray]:
    """For each row of X, the distances to its nearest ``rows`` in order, and their positions."""
    count, distances, positions = min(count, rows.shape[0]), [], []
    for block in gen_batches(X.shape[0], 1 + 2**22 // rows.shape[0]):
        squared = squared_distances(X[block], rows)
        near = np.argpartition(squared, count - 1, axis=1)[:, :count]
        found = np.take_along_axis(squared, near, axis=1)
        order = np.lexsort((near, found))
        distances.append(np.sqrt(np.take_along_axis(found, order, axis=1)))
        positions.append(np.take_along_axis(near, order, axis=1))
    return np.vstack(distances), np.vstack(positions)


def vote(distances: np.ndarray, codes: np.ndarray, classes: int) -> np.ndarray:
    """Each class's share among a row's neighbours, weighted by exp(-(d/d_farthest)²)."""
    weights = np.exp(-((distances / np.maximum(distances[:, -1:], 1e-300)) ** 2))
    shares = np.zeros((len(codes), classes))
    np.add.at(shares, (np.arange(len(codes))[:, None], codes), weights)
    return shares / shares.sum(axis=1, keepdims=True)
