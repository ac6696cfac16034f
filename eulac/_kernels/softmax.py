"""The temperature of a softmax."""

import numpy as np
from scipy import optimize, special

SLOPES = 1.0, 30.0  # the upper one holds where no row is ever wrong


def softmax_fit(scores: np.ndarray, targets: np.ndarray) -> tuple[float, float]:
    """The slope at which a softmax of the scores has the least log loss, and that loss."""
    own = np.sum(scores * targets)
    found = optimize.minimize_scalar(
        lambda slope: special.logsumexp(slope * scores, axis=1).sum() - slope * own,
        bounds=SLOPES,
        options={"xatol": 0.05},
    )
    return float(found.x), float(found.fun)
