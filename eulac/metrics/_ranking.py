"""Scores of how well a novelty score, larger for newer rows, orders the rows."""

from typing import Any

import numpy as np
from sklearn.utils import check_consistent_length


def _checked(is_new: Any, novelty: Any) -> tuple[np.ndarray, np.ndarray]:
    check_consistent_length(is_new, novelty)
    is_new, novelty = np.asarray(is_new), np.asarray(novelty, float)
    if set(np.unique(is_new).tolist()) != {False, True}:
        raise ValueError("is_new must be true for some rows and false for all the others.")
    if np.isnan(novelty).any():
        raise ValueError("A novelty score is NaN.")
    return is_new.astype(bool), novelty


def fpr_at_95(is_new: Any, novelty: Any) -> float:
    """The share of new rows that pass as known, at the cut that lets 95% of known rows pass.

    Parameters
    ----------
    is_new : array-like of shape (rows,)
        True on the rows of new classes. Both kinds must occur.
    novelty : array-like of shape (rows,)
        Larger for newer rows.

    Returns
    -------
    float
        From 0, the best, to 1.

    Examples
    --------
    >>> fpr_at_95([False, False, True, True], [0.1, 0.5, 0.3, 0.9])
    0.5
    """
    is_new, novelty = _checked(is_new, novelty)
    cut = np.quantile(novelty[~is_new], 0.95, method="inverted_cdf")
    return float(np.mean(novelty[is_new] <= cut))


def oscr(is_new: Any, novelty: Any, correct: Any) -> float:
    """The area under the open-set classification rate curve.

    As the cut on ``novelty`` moves, the curve plots the share of known rows that pass and are
    classified correctly against the share of new rows that pass.

    Parameters
    ----------
    is_new : array-like of shape (rows,)
        True on the rows of new classes. Both kinds must occur.
    novelty : array-like of shape (rows,)
        Larger for newer rows.
    correct : array-like of shape (rows,)
        For each known row, whether its best known class is the true one, even if the row was called
        new. New rows' entries are ignored.

    Returns
    -------
    float
        From 0 to the accuracy on the known rows.

    References
    ----------
    Dhamija, Günther, Boult. Reducing Network Agnostophobia. NeurIPS 2018.

    Examples
    --------
    >>> oscr([False, False, True], [0.1, 0.2, 0.9], [True, False, False])
    0.5
    """
    check_consistent_length(is_new, correct)
    is_new, novelty = _checked(is_new, novelty)
    new, right = np.sort(novelty[is_new]), novelty[~is_new & np.asarray(correct, bool)]
    below = (np.searchsorted(new, right, "left") + np.searchsorted(new, right, "right")) / 2
    return float((1 - below / len(new)).sum() / (~is_new).sum())
