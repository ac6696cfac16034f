"""Turning scores into probabilities."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import special

from .._core.contract import novelty
from .._core.labels import one_hot
from .._kernels.softmax import softmax_fit

MOST_ROWS = 3000


@dataclass
class Calibration:
    """A logistic curve for "augmented", and a softmax among the known classes for the rest.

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
        return cls(class_slope, slope)

    def __call__(self, scores: np.ndarray) -> np.ndarray:
        # Two steps, as in one softmax many equally poor classes would outweigh "augmented".
        known = special.softmax(self.class_slope * scores[:, :-1], axis=1)
        log_odds = self.novelty_slope * novelty(scores)
        # The best class of a row that is called known must still be likelier than "augmented".
        best = np.arange(len(known)), scores[:, :-1].argmax(axis=1)
        lacking = np.where(log_odds > 0, 0, np.exp(np.minimum(log_odds, 0)) + 1e-6 - known[best])
        moved = (lacking / np.maximum(1 - known[best], 1e-6)).clip(0, 1)
        known *= 1 - moved[:, None]
        known[best] += moved
        new = special.expit(log_odds)[:, None]
        return np.hstack([known * (1 - new), new])
