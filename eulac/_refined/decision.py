"""What a fit leaves behind: the rule that judges rows, and what it learned of the shares."""

from dataclasses import dataclass
from functools import reduce
from typing import Self

import numpy as np

from .._core.rows import Rows
from .._detect import DEFAULTS
from .._detect.forest import Forest
from .._geometry.views import View, Viewed
from .._kernels.distances import median_squared_distance
from .._kernels.expansion import Expansion
from .boundary import Boundary
from .calibration import Calibration

Function = tuple[View, Expansion]


@dataclass
class Decision:
    """A sum of kernel functions, each in its own view, with K + 1 outputs."""

    functions: list[Function]
    lift: np.ndarray  # a factor for each output
    support: Function  # has no output; its centres mark where the training rows lie
    novelty_bound: float  # no row within reach of the support has a larger novelty
    boundary: Boundary | None = None
    calibration: Calibration | None = None
    forest: Forest | None = None  # its value is added to the novelty

    @classmethod
    def build(cls, functions: list[Function], sizes: np.ndarray, view: View, rows: Rows) -> Self:
        """``sizes`` are the targets' column sums, and ``rows`` stand for the training rows."""
        lift = np.append((sizes.max() / sizes[:-1]) ** DEFAULTS.small_class_power, 1)
        norms = sum(function.norms for _, function in functions)
        centres = view(rows)
        gamma, nothing = 2 / median_squared_distance(centres), np.empty((rows.shape[0], 0))
        support = view, Expansion.build(centres, gamma, nothing)
        return cls(functions, lift, support, 4 * float(np.max(norms * lift)))

    def evaluate(self, X: Rows) -> tuple[np.ndarray, np.ndarray]:
        """Scores on EULAC's scale, and each row's remoteness, which exceeds 1 beyond the reach."""
        remoteness = self.remoteness(X)
        return self.scores(X, summed(self.functions, X), remoteness), remoteness

    def remoteness(self, X: Rows) -> np.ndarray:
        view, support = self.support
        return support.remoteness(Viewed(X, view))

    def scores(self, X: Rows, outputs: np.ndarray, remoteness: np.ndarray) -> np.ndarray:
        scores = outputs * (2 * self.lift) - 1
        if self.forest:
            scores[:, -1] += self.forest(X)
        return self.boundary(scores, remoteness) if self.boundary else scores


@dataclass
class Fit:
    decision: Decision
    class_shares: np.ndarray  # each known class's share of the unlabelled rows
    # For each training row, from scores that did not see it: the code (-1 is augmented), and
    # the novelty, which is positive where the code is -1.
    held_out_codes: np.ndarray
    held_out_novelty: np.ndarray


def summed(functions: list[Function], X: Rows) -> np.ndarray:
    return reduce(np.add, (function.values(Viewed(X, view)) for view, function in functions))
