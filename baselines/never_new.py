"""The control that ignores the problem."""

from typing import Any

import numpy as np

from eulac.toolkit import AugmentedClassifier, Rows

from ._ridge import RidgeClassifier


class NeverNew(AugmentedClassifier):
    """An ordinary classifier: kernel ridge regression, tuned by its leave-one-out error.

    It gives every row a known class. Its novelty is minus the best class's probability.
    """

    _uses_unlabelled, _dense = False, False

    def __init__(self, unlabelled: Any = -1, augmented_label: Any = -1, random_state: Any = None):
        self.unlabelled, self.augmented_label = unlabelled, augmented_label
        self.random_state = random_state

    def _fit(self, X: Rows, codes: np.ndarray, rng: np.random.Generator) -> None:
        self.classifier_ = RidgeClassifier(X, codes, rng)

    def _scores(self, X: Rows) -> np.ndarray:
        return np.column_stack([self.classifier_(X), np.zeros(X.shape[0])])
