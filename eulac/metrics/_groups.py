"""Scores of groups that have no names."""

from typing import Any

from scipy.optimize import linear_sum_assignment
from sklearn.metrics.cluster import contingency_matrix
from sklearn.utils import check_consistent_length


def matched_accuracy(y_true: Any, groups: Any) -> float:
    """The accuracy under the best one-to-one matching of groups to classes.

    Parameters
    ----------
    y_true : array-like of shape (rows,)
        The classes.
    groups : array-like of shape (rows,)
        The groups, under any names.

    Returns
    -------
    float
        From 0 to 1. The rows of a group that is left without a class count as wrong.

    Examples
    --------
    >>> matched_accuracy(["a", "a", "b", "b"], [7, 7, 3, 5])
    0.75
    """
    check_consistent_length(y_true, groups)
    counts = contingency_matrix(y_true, groups)
    return float(counts[linear_sum_assignment(counts, maximize=True)].sum() / counts.sum())
