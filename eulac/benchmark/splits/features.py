"""What is done to a trial's features before a method sees them."""

from typing import Any

import numpy as np


def filled(train: Any, test: Any) -> tuple[Any, Any]:
    """Put the training rows' median in each gap, or 0 where they have no value at all."""

    def gaps(X: Any) -> np.ndarray:
        """The column of each one."""
        if hasattr(X, "toarray"):
            return X.indices[np.isnan(X.data)]
        return np.nonzero(np.isnan(X))[1]

    if train.dtype.kind != "f" or not len(columns := np.union1d(gaps(train), gaps(test))):
        return train, test
    medians, train, test = np.zeros(train.shape[1]), train.copy(), test.copy()
    for at in columns:
        values = train[:, at].toarray() if hasattr(train, "toarray") else train[:, at]
        if len(present := values[~np.isnan(values)]):
            medians[at] = np.median(present)
    for X in train, test:
        values = X.data if hasattr(X, "toarray") else X
        values[np.isnan(values)] = medians[gaps(X)]
    return train, test


def scale_to_unit(train: Any, test: Any) -> tuple[Any, Any]:
    """Scale each feature to [0, 1] by the training rows alone. Sparse rows keep their zeros."""
    train = train.astype(float)
    if hasattr(train, "toarray"):
        largest = abs(train).max(axis=0).toarray().ravel()
        factors = 1 / np.where(largest > 0, largest, 1)
        return train.multiply(factors).tocsr(), test.multiply(factors).tocsr()
    low, spread = train.min(axis=0), np.ptp(train, axis=0)
    spread[spread == 0] = 1
    return (train - low) / spread, (test - low) / spread


def drifted(
    train: Any, y: np.ndarray, test: Any, strength: float, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Give each column of the unlabelled and test rows a random gain and offset.

    The gain is normal around 1 and the offset around 0, in the labelled rows' standard deviations.
    Both have the standard deviation ``strength``.
    """
    train, test = (X.toarray() if hasattr(X, "toarray") else X for X in (train, test))
    gain, offset = strength * rng.standard_normal((2, train.shape[1]))
    gain, offset = 1 + gain, offset * train[y >= 0].std(axis=0)
    return np.where(y[:, None] < 0, train * gain + offset, train), test * gain + offset
