"""The interval for θ.

Its upper end needs no assumption but that the known rows are alike in both samples. Its lower end
assumes that the new classes separate: the least suspect rows must hold almost none of them.
"""

import numpy as np
from scipy import special

from .mixture import Suspicion

UNSEEN_ROWS = 3  # a part that the labelled rows would meet this rarely may be known or new
DOUBT_ALLOWANCE = 0.5


def interval(suspicion: Suspicion, hidden: np.ndarray, theta: float) -> tuple[float, float]:
    """95%, for the first estimate's error, for the rows being a sample, and for doubtful rows."""
    chances = special.expit(suspicion.log_odds[hidden])
    first = 1 - chances.mean()
    margin = 1.96 * np.sqrt(suspicion.error**2 + first * (1 - first) / len(chances))
    unseen = UNSEEN_ROWS / np.sum(~hidden)
    hiding = unseen + DOUBT_ALLOWANCE * np.mean(chances * (1 - chances))
    low = min(first - np.hypot(margin, hiding), theta)
    high = max(first + np.hypot(margin, first * unseen), theta)
    return float(max(low, 0)), float(min(high, 1) if suspicion.significant else 1)
