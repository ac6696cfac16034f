"""Numbering groups as ``predict_group`` does."""

import numpy as np


def largest_first(groups: np.ndarray) -> np.ndarray:
    """Number the groups that occur 0, 1, … by falling size. Negative entries stay as they are."""
    order = np.argsort(-np.bincount(groups[groups >= 0], minlength=1), kind="stable")
    return np.where(groups >= 0, np.argsort(order)[np.maximum(groups, 0)], groups)
