"""Generated classes: Gaussians with the given means and the identity as their covariance."""

import numpy as np
from scipy import special

from ..dataset import Dataset
from ..entry import DatasetEntry

ROWS_PER_CLASS = 100_000


def read(entry: DatasetEntry) -> Dataset:
    means = np.array(entry.means, dtype=float)
    classes = np.arange(len(means))
    y = np.repeat(classes, ROWS_PER_CLASS)
    X = means[y] + np.random.default_rng(0).standard_normal((len(y), means.shape[1]))
    return Dataset(X, y, classes, posterior=special.softmax(X @ means.T - (means**2).sum(1) / 2, 1))
