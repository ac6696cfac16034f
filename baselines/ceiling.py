"""What full supervision reaches: a yardstick, not a rival."""

from typing import Any

import numpy as np

from eulac.toolkit import AugmentedClassifier

from ._supervised import TunedClassifier


class Ceiling(AugmentedClassifier):
    """A tuned classifier that takes the marker ``unlabelled`` at face value, as "truly augmented".

    Its config entry needs ``given: [labels]``, which reveals the unlabelled rows' classes. A far
    cluster ranks as novel only if it was among the training rows.

    Parameters
    ----------
    random_state : int, Generator, RandomState or None, default=None
        Seeds every random choice.
    unlabelled : object, default=-1
        What y holds on the rows that are truly augmented.
    augmented_label : object, default=-1
        What ``predict`` answers for a row of no known class.

    Attributes
    ----------
    classes_ : ndarray of shape (K + 1,)
        The sorted known classes, then ``augmented_label``.
    """

    def __init__(self, random_state: Any = None, unlabelled: Any = -1, augmented_label: Any = -1):
        self.unlabelled, self.augmented_label = unlabelled, augmented_label
        self.random_state = random_state

    def _fit(self, X: np.ndarray, codes: np.ndarray, rng: np.random.Generator) -> None:
        self.classifier_ = TunedClassifier(X, codes % len(self.classes_), rng)

    def _scores(self, X: np.ndarray) -> np.ndarray:
        return self.classifier_(X)
