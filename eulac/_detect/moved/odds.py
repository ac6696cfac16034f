"""From the features to the odds that a row is new, and to an interval for the new share."""

import numpy as np

from ..settings import DEFAULTS
from .features import Features

# A logistic regression over many tasks, which development/drift_weights.py fits. Each feature has
# one weight for slight drift and one for large drift, under which most features say less.
WEIGHTS = {
    "apart": (1.78, 0.66),  # nearer to its own sample than to the labelled one, beyond the drift
    "unclaimed": (0.49, 0.05),  # no labelled row has it among its nearest
    "doubt": (3.16, 0.0),  # no class leads in its neighbourhood
    "extra doubt": (1.29, 0.0),  # its own best class leads by less than is usual here
    "between": (1.67, 0.13),  # its cluster is about as far from two classes
    "extra between": (0.42, 0.52),  # and the row is more so than is usual here
    # The same for all rows of a task.
    "classes": (-0.85, -2.18),  # among many, known rows are in doubt too
    "usual doubt": (1.95, 2.22),
    "base": (1.25, 1.59),
}


def terms(features: Features) -> np.ndarray:
    """What the weights multiply: rows × features × 2."""
    slight = np.exp(-2 * np.maximum(features["drift by spacing"], 0))
    values = np.column_stack([features[name] for name in WEIGHTS])
    return values[:, :, None] * np.column_stack([slight, 1 - slight])[:, None]


def log_odds(features: Features) -> np.ndarray:
    """Above 0, a row is called new."""
    return np.tensordot(terms(features), list(WEIGHTS.values())) + DEFAULTS.new_lean


def by_rank(odds: np.ndarray, share: float) -> np.ndarray:
    """The same ranking, with the given share of the rows above 0 and few of them in doubt."""
    ranks = (odds.argsort(kind="stable").argsort() + 0.5) / len(odds)
    return 100 * (ranks - 1 + share)


def interval(odds: np.ndarray) -> tuple[float, float]:
    """From no doubtful row being new to all of them, and then sampling error."""
    ends = np.array([np.mean(odds > DEFAULTS.doubt_band), np.mean(odds > -DEFAULTS.doubt_band)])
    errors = 1.96 * np.sqrt((ends * (1 - ends) + 1 / len(odds)) / len(odds))
    low = ends[0] - errors[0] - DEFAULTS.new_styles
    return float(max(0, low)), float(min(1, ends[1] + errors[1]))
