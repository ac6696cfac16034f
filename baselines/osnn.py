"""The open-set nearest-neighbour distance ratio."""

from typing import Any, ClassVar

import numpy as np

from eulac.toolkit import AugmentedClassifier, squared_distances

from ._constraints import AUTO, UNIT
from ._simulation import simulate_threshold


class OSNN(AugmentedClassifier):
    """Accept the nearest row's class if d₁/d₂ ≤ threshold, with d₂ the nearest other class.

    Parameters
    ----------
    threshold : "auto" or float, default="auto"
        The largest ratio that is accepted. "auto" lets known classes play augmented; with two known
        classes it is 0.7.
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
    threshold_ : float
        The value that was used.

    References
    ----------
    Mendes Júnior et al. Nearest neighbors distance ratio open-set classifier. Machine Learning
    106(3), 2017.

    Examples
    --------
    >>> model = OSNN(threshold=0.5).fit([[0], [1], [10], [11]], [0, 0, 1, 1])
    >>> model.predict([[2], [5], [9]]).tolist()
    [0, -1, 1]
    """

    _uses_unlabelled, _min_classes = False, 2
    _parameter_constraints: ClassVar[dict] = {"threshold": [AUTO, UNIT]}

    def __init__(
        self,
        threshold: float | str = "auto",
        unlabelled: Any = -1,
        augmented_label: Any = -1,
        random_state: Any = None,
    ):
        self.threshold = threshold
        self.unlabelled, self.augmented_label = unlabelled, augmented_label
        self.random_state = random_state

    def _fit(self, X: np.ndarray, codes: np.ndarray, rng: np.random.Generator) -> None:
        self.rows_, self.codes_ = X, codes
        if self.threshold != "auto":
            self.threshold_ = float(self.threshold)
            return
        distances = squared_distances(X)
        self.threshold_ = -simulate_threshold(
            lambda fitted, judged: -_ratios(distances[np.ix_(judged, fitted)], codes[fitted]),
            codes,
            grid=-np.arange(101) / 100,
            fallback=-0.7,
            rng=rng,
        )

    def _scores(self, X: np.ndarray) -> np.ndarray:
        ratios = _ratios(squared_distances(X, self.rows_), self.codes_)
        return -np.column_stack([ratios, np.full(len(X), self.threshold_)])


def _ratios(squared: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """Each class's distance over the second nearest class's; the least is d₁/d₂."""
    nearest = np.sqrt([squared[:, codes == code].min(axis=1) for code in np.unique(codes)]).T
    second = np.sort(nearest, axis=1)[:, 1:2]
    return np.divide(nearest, second, out=1.0 + (nearest > 0), where=second > 0)
