"""A metric learned from the labelled rows' neighbours."""

import numpy as np
from scipy import linalg

from .._kernels.distances import squared_distances

METRIC_ROWS, METRIC_NEIGHBOURS = 1200, 4
SHRINKAGE = 0.3
MOST_STRETCH = 2.5  # more would hide a class that differs where the known ones do not


def local_metric(Z: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """A matrix that shortens steps to a row's classmates and lengthens those to other classes.

    Rows with the code -1 are left out, and of many only the first are used.
    """
    labelled = np.flatnonzero(codes >= 0)[:METRIC_ROWS]
    rows, same = Z[labelled].astype(float), codes[labelled, None] == codes[labelled]
    distances = squared_distances(rows)
    np.fill_diagonal(distances, np.inf)
    within = _step_covariance(rows, np.where(same, distances, np.inf))
    between = _step_covariance(rows, np.where(same, np.inf, distances))
    if not within.any():
        return np.eye(Z.shape[1], dtype=Z.dtype)
    # Few rows say little about a covariance.
    shrinkage = SHRINKAGE + Z.shape[1] / len(rows)
    floor = shrinkage * within.diagonal().mean() * np.eye(len(within))
    ratios, directions = linalg.eigh((between if between.any() else within) + floor, within + floor)
    return (directions * np.sqrt(ratios).clip(1 / MOST_STRETCH, MOST_STRETCH)).astype(Z.dtype)


def _step_covariance(rows: np.ndarray, distances: np.ndarray) -> np.ndarray:
    count = min(METRIC_NEIGHBOURS, len(rows) - 1)
    nearest = np.argpartition(distances, count, axis=1)[:, :count]
    steps = (rows[nearest] - rows[:, None])[np.take_along_axis(distances, nearest, 1) < np.inf]
    return steps.T @ steps / max(len(steps), 1)
