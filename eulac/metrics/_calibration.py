"""Scores of predicted probabilities."""

from typing import Any

import numpy as np
from sklearn.utils import check_consistent_length


def calibration_error(correct: Any, confidence: Any, bins: int = 15) -> float:
    """The expected calibration error, over bins of equal width.

    Parameters
    ----------
    correct : array-like of shape (rows,)
        Whether the most probable class is the true one.
    confidence : array-like of shape (rows,)
        Each row's largest probability.
    bins : int, default=15
        The number of bins.

    Returns
    -------
    float
        The mean over rows of the gap between their bin's accuracy and its mean confidence.

    References
    ----------
    Guo, Pleiss, Sun, Weinberger. On Calibration of Modern Neural Networks. ICML 2017.

    Examples
    --------
    >>> calibration_error([True, True, True, False], [0.75, 0.75, 0.75, 0.75])
    0.0
    """
    check_consistent_length(correct, confidence)
    correct, confidence = np.asarray(correct, float), np.asarray(confidence, float)
    if not ((confidence >= 0) & (confidence <= 1 + 1e-3)).all():
        raise ValueError("confidence must hold probabilities, between 0 and 1.")
    place = np.clip(np.ceil(confidence * bins).astype(int) - 1, 0, bins - 1)
    return float(np.abs(np.bincount(place, correct - confidence)).sum() / len(correct))
