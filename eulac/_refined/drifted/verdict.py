"""From the signs to the odds that a row is new, and to an interval for θ."""

import numpy as np

from . import settings
from .signs import Signs

BASE = -1.47
WEIGHTS = {
    "top4": 2.24,
    "zdens4": 0.96,
    "g_move": -1.11,
    "hit0": 0.31,
    "zamb4": 0.28,
    "margin4": 3.11,
    "g_K": -0.68,
    "zc24": 0.7,
    "top24": -3.9,
    "abs4": -0.77,
}


def log_odds(signs: Signs) -> np.ndarray:
    return BASE + np.sum([weight * signs[name] for name, weight in WEIGHTS.items()], axis=0)


def with_share(odds: np.ndarray, share: float) -> np.ndarray:
    """The same ranking, with the given share of the rows above 0."""
    ranked = np.r_[odds.max() + 10, -np.sort(-odds), odds.min() - 10]
    count = round(share * len(odds))
    return odds - ranked[count : count + 2].mean()


def interval(odds: np.ndarray, theta: float) -> tuple[float, float]:
    """From every doubtful row being new to none of them, and then sampling error."""
    ends = np.array([np.mean(odds < -settings.DOUBT), np.mean(odds < settings.DOUBT)])
    ends = np.array([min(ends[0], theta), max(ends[1], theta)])
    errors = 1.96 * np.sqrt((ends * (1 - ends) + 1 / len(odds)) / len(odds))
    return float(max(0, ends[0] - errors[0])), float(min(1, ends[1] + errors[1]))
