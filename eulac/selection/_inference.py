"""What the ranks of unlabelled rows among hidden labelled rows prove."""

from bisect import bisect_left

import numpy as np
from scipy import stats

BOUND_RISK = 0.05


def conformal_p_values(scores: np.ndarray, hidden_scores: np.ndarray) -> np.ndarray:
    """A tie counts against the row, so equal rows get one answer and no luck is involved."""
    as_high = len(hidden_scores) - np.searchsorted(np.sort(hidden_scores), scores)
    return (1 + as_high) / (1 + len(hidden_scores))


def new_share_bound(p_values: np.ndarray, hidden: int) -> float:
    """A 95% lower bound on the new share, both of these rows and of the source that they sample.

    Known and hidden rows fall in a uniformly random order. So if ``new`` rows were new, Fisher's
    exact test would bound how many of the others can precede the k-th hidden row. Half of the risk
    goes to those tests, for k = 1, 2, 4, …, and half to the rows being a sample.
    """
    rows, ranks = len(p_values), 2 ** np.arange(hidden.bit_length())
    above = np.searchsorted(np.sort(p_values), (ranks + 0.5) / (hidden + 1))

    def is_plausible(new: int) -> bool:
        known = np.maximum(above - new, 0)
        chances = stats.hypergeom.cdf(ranks - 1, rows - new + hidden, hidden, known + ranks - 1)
        return bool(np.all(chances * len(ranks) > BOUND_RISK / 2))

    fewest = bisect_left(range(rows), True, key=is_plausible)
    return float(stats.beta.ppf(BOUND_RISK / 2, fewest, rows - fewest + 1)) if fewest else 0.0
