"""What is done to a trial's features before a method sees them."""

from typing import Any

import numpy as np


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
