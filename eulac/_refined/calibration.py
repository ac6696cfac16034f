"""Turning scores into probabilities."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import optimize, special

from .._core.contract import novelty
from .._core.labels import one_hot

SLOPES = 1.0, 30.0  # the upper one holds where no row is ever wrong
HINDSIGHT = 1.25  # the finished rule is this much surer than the chances that it is fitted to
MOST_ROWS = 3000


@dataclass
class Calibration:
    """A softmax with one slope among the known classes, and one between them and "augmented".

    Its largest entry is always that of the largest score.
    """

    class_slope: float
    novelty_slope: float

    @classmethod
    def fit(cls, scores: np.ndarray, codes: np.ndarray, chances: np.ndarray) -> Self:
        """From held-out scores. ``chances`` are the unlabelled rows' of being new."""
        labelled = np.flatnonzero(codes >= 0)
        labelled = labelled[:: len(labelled) // MOST_ROWS + 1]
        known = scores[labelled, :-1]
        class_slope = softmax_fit(known, one_hot(codes[labelled], known.shape[1]))[0]
        novelties = novelty(scores)[codes < 0]
        pairs = np.column_stack([novelties, np.zeros(len(novelties))])
        slope = softmax_fit(pairs, np.column_stack([chances, 1 - chances]))[0]
        return cls(class_slope, HINDSIGHT * slope)

    def __call__(self, scores: np.ndarray) -> np.ndarray:
        known = scores[:, :-1] - scores[:, :-1].max(axis=1, keepdims=True)
        logits = np.column_stack([self.class_slope * known, self.novelty_slope * novelty(scores)])
        return special.softmax(logits, axis=1)


def softmax_fit(scores: np.ndarray, targets: np.ndarray) -> tuple[float, float]:
    """The slope at which a softmax of the scores has the least log loss, and that loss."""
    own = np.sum(scores * targets)
    found = optimize.minimize_scalar(
        lambda slope: special.logsumexp(slope * scores, axis=1).sum() - slope * own,
        bounds=SLOPES,
        options={"xatol": 0.05},
    )
    return float(found.x), float(found.fun)
