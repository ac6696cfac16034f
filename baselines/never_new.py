"""The control that ignores the problem."""

from typing import Any

import numpy as np

from eulac.toolkit import AugmentedClassifier, Rows

from ._ridge import RidgeClassifier


class NeverNew(AugmentedClassifier):
    """An ordinary classifier: kernel ridge regression, tuned by its leave-one-out error.

    It gives every row a known class. Its novelty is minus the best class's probability.

    It is tuned on 1500 labelled rows and fitted to all, in 4 to 8 bytes for each pair of them.

    Parameters
    ----------
    unlabelled : object, default=-1
        What y holds where the label is hidden.
    augmented_label : object, default=-1
        What ``predict`` answers for a row of no known class.
    random_state : int, Generator, RandomState or None, default=None
        Seeds every random choice.

    Attributes
    ----------
    classes_ : ndarray of shape (K + 1,)
        The sorted known classes, then ``augmented_label``.
    """

    _uses_unlabelled, _dense = False, False

    def __init__(self, unlabelled: Any = -1, augmented_label: Any = -1, random_state: Any = None):
        self.unlabelled, self.augmented_label = unlabelled, augmented_label
        self.random_state = random_state

    def _fit(self, X: Rows, codes: np.ndarray, rng: np.random.Generator) -> None:
        self.classifier_ = RidgeClassifier(X, codes, rng)

    def _scores(self, X: Rows) -> np.ndarray:
        return np.column_stack([self.classifier_(X), np.zeros(X.shape[0])])
