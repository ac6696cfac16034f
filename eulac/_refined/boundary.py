"""Where "augmented" begins."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from .._core.contract import novelty

STRANGENESS = 0.4  # the novelty that a labelled row gains at the 95th percentile of their gaps
MOST_STRANGENESS = 2.0
SCALE = 2 / 3  # the last output holds the detector's odds too; this brings novelties back to ±2


@dataclass
class Boundary:
    """Adds a row's distance from the training rows to its novelty, and puts 0 at the cut.

    The distance ranks a class that first appears after the fit, of which the ridge knows nothing.
    """

    usual: float  # the labelled rows' median root remoteness
    unit: float  # from there to their 95th percentile
    cut: float = 0.0

    @classmethod
    def around(cls, remoteness: np.ndarray) -> Self:
        usual, far = np.quantile(np.sqrt(remoteness), [0.5, 0.95])
        return cls(float(usual), float(max(far - usual, 0.1 * far, 1e-6)))

    def __call__(self, scores: np.ndarray, remoteness: np.ndarray) -> np.ndarray:
        """Changes the last of the scores, in place."""
        excess = np.maximum(np.sqrt(np.maximum(remoteness, 0)) - self.usual, 0) / self.unit
        strangeness = MOST_STRANGENESS * np.tanh(STRANGENESS / MOST_STRANGENESS * excess)
        before = novelty(scores)
        scores[:, -1] += SCALE * (before + strangeness) - self.cut - before
        return scores
