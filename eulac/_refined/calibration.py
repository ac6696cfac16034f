"""Turning scores into probabilities."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import optimize, special

from .._core.contract import novelty

SLOPES = 1.0, 12.0  # the upper one holds where no row is ever wrong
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
        known, own = scores[labelled, :-1], scores[labelled, codes[labelled]]
        novelties = novelty(scores)[codes < 0]

        def class_loss(slope: float) -> float:
            return np.sum(special.logsumexp(slope * known, axis=1) - slope * own)

        def novelty_loss(slope: float) -> float:
            return np.sum(np.logaddexp(0, slope * novelties) - chances * slope * novelties)

        slopes = (
            optimize.minimize_scalar(loss, bounds=SLOPES, options={"xatol": 0.02}).x
            for loss in (class_loss, novelty_loss)
        )
        return cls(*map(float, slopes))

    def __call__(self, scores: np.ndarray) -> np.ndarray:
        known = scores[:, :-1] - scores[:, :-1].max(axis=1, keepdims=True)
        logits = np.column_stack([self.class_slope * known, self.novelty_slope * novelty(scores)])
        return special.softmax(logits, axis=1)
