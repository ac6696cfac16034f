"""Two features of a new row: a walk from it meets no labelled row, or it is far from them all."""

import numpy as np
from scipy import sparse

from .._core.labels import one_hot
from .._geometry.neighbours import nearest

MEETINGS = 7  # labelled rows that a walk would meet if they lay at random
MOST_STEPS = 300
MOST_COLUMNS = 48  # further classes share columns, which costs little as few of them are adjacent
DOUBT_WEIGHT, CHANCE_WEIGHT = 0.5, 0.8
FAR_QUANTILE, FAR_MARGIN = 0.998, 0.7


def walk_score(steps: sparse.csr_array, codes: np.ndarray) -> np.ndarray:
    """From the chance that a walk meets no labelled row, and the doubt about the first one's class.

    The chance's logarithm is near -1 among known rows, and 0 amid a new cluster. The chance itself
    lifts such a cluster above stray known rows, whose class is in doubt.
    """
    free = codes < 0
    length = min(round(MEETINGS / (1 - free.mean())), MOST_STEPS)
    survival = np.ones(len(codes))
    for _ in range(length):
        survival = steps @ (free * survival)
    chance = steps @ (steps @ survival)
    logarithm = np.log(chance + 1e-300)
    logarithm /= 1 - np.median(logarithm[~free])

    columns = min(codes.max() + 1, MOST_COLUMNS)
    met = targets = one_hot(np.where(free, -1, codes % columns), columns).astype(np.float32)
    for _ in range(length // 2):
        met = steps @ (free[:, None] * met + targets)
    doubt = steps @ (steps @ (1 - met.max(axis=1) / (met.sum(axis=1) + 1e-20)))
    return logarithm + CHANCE_WEIGHT * chance + DOUBT_WEIGHT * doubt


class Remoteness:
    """Lifts a row that is clearly farther from the labelled rows than they are from each other.

    A walk misses such a row if it has no company, as its neighbours are then labelled.
    """

    def __init__(self, labelled: np.ndarray):
        self._labelled = labelled
        usual = self._log_distances(labelled, np.arange(len(labelled)))
        middle, self._far = np.quantile(usual, [0.5, FAR_QUANTILE])
        self._unit = max((self._far - middle) / 2, 0.01)

    def _log_distances(self, Z: np.ndarray, own: np.ndarray) -> np.ndarray:
        steps = Z - self._labelled[nearest(Z, 1, self._labelled, own)[:, 0]]
        return np.log(np.linalg.norm(steps.astype(float), axis=1) + 1e-10)

    def __call__(self, Z: np.ndarray) -> np.ndarray:
        excess = (self._log_distances(Z, np.full(len(Z), -1)) - self._far) / self._unit
        return np.maximum(excess - FAR_MARGIN, 0) + 0.001 * excess  # the slight slope breaks ties
