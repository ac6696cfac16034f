"""What ``predict_group`` answers."""

import numpy as np

KNOWN, SCATTERED = -1, -2


def largest_first(groups: np.ndarray) -> np.ndarray:
    """Number the groups that occur 0, 1, … by falling size. Negative entries stay as they are."""
    grouped = groups >= 0
    _, index, sizes = np.unique(groups[grouped], return_inverse=True, return_counts=True)
    numbered = groups.copy()
    numbered[grouped] = np.argsort(np.argsort(-sizes, kind="stable"))[index]
    return numbered
