"""From the signs to the odds that a row is new, and to an interval for θ."""

import numpy as np

from . import settings
from .signs import Signs

# A logistic regression over many tasks; development/drift_weights.py fits it.
BASE = -0.72
WEIGHTS = {
    "apart": 1.07,  # nearer to its own sample than to the labelled one, beyond what drift explains
    "unclaimed": 0.26,  # no labelled row has it among its nearest
    "doubt": 1.53,  # no class leads, in its neighbourhood
    "extra doubt": 0.72,  # its own best class leads by less than is usual here
    "between": 1.0,  # its cluster is about as far from two classes
    "extra between": 0.29,  # and it is more so than is usual here
    # The same for all rows of a task.
    "drift by spacing": -1.59,  # the more the classes moved, the less any distance says
    "drift by gap": 0.68,
    "classes": -0.75,  # among many classes, known rows are in doubt too
}


def log_odds(signs: Signs) -> np.ndarray:
    return BASE + np.sum([weight * signs[name] for name, weight in WEIGHTS.items()], axis=0)


def with_share(odds: np.ndarray, share: float) -> np.ndarray:
    """The same ranking, with the given share of the rows above 0 and few of them in doubt."""
    ranks = (odds.argsort(kind="stable").argsort() + 0.5) / len(odds)
    return 100 * (ranks - 1 + share)


def interval(odds: np.ndarray, theta: float) -> tuple[float, float]:
    """From every doubtful row being new to none of them, and then sampling error."""
    ends = np.array([np.mean(odds < -settings.DOUBT), np.mean(odds < settings.DOUBT)])
    ends = np.array([min(ends[0], theta), max(ends[1], theta)])
    errors = 1.96 * np.sqrt((ends * (1 - ends) + 1 / len(odds)) / len(odds))
    return float(max(0, ends[0] - errors[0])), float(min(1, ends[1] + errors[1]))
