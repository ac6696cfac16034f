"""Open-category detection with a PAC threshold on isolation forests."""

import warnings
from typing import Any, ClassVar

import numpy as np

from eulac import AssumptionWarning
from eulac.theta import KM
from eulac.toolkit import AugmentedClassifier, known_shares

from ._constraints import COUNT, SHARE, SVM, UNIT
from ._isolation import IsolationForest
from ._svm import Machines, tune

LEAST_CLASS_ROWS = 3


class PACIForest(AugmentedClassifier):
    """One isolation forest per known class, cut so as to catch 1 - q of the augmented rows.

    With α the augmented share, the augmented rows' score distribution is estimated as
    (F_unlabelled - (1 - α)·F_labelled)/α. Accepted rows are classified by OVR-SVM's machines.

    Parameters
    ----------
    theta : "auto", float, mapping from class to share, or estimator, default="auto"
        The known share, for α = 1 - θ. "auto" is KM on scores, as for Table 1's EULAC.
    alpha : float or None, default=None
        α itself, which overrides ``theta``. Too large a value rejects far too much.
    q : float, default=0.05
        The share of the augmented rows that may be missed.
    trees : int, default=1000
        The size of each forest.
    sample_share : float, default=0.2
        The share of a class's rows that each tree is grown on.
    C : "auto" or float, default="auto"
        The cost of a margin error. "auto" is 1, 10 or 100, by 3-fold cross-validation on the
        labelled rows.
    gamma : "auto" or float, default="auto"
        Of the kernel exp(-γ‖a - b‖²). "auto" is ¼ to 8 over the median squared distance, on the
        same folds.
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
    theta_ : float
        The known share that was used.
    threshold_ : float
        The least isolation score that is rejected.

    References
    ----------
    Liu, Garrepalli, Dietterich, Fern, Hendrycks. Open Category Detection with PAC Guarantees.
    ICML 2018. Checked against https://github.com/liusi2019/ocd and tadeze/osu_iforest.
    """

    _min_classes = 2
    _parameter_constraints: ClassVar[dict] = {
        **SVM,
        "alpha": [SHARE, None],
        "q": [UNIT],
        "trees": [COUNT],
        "sample_share": [SHARE],
    }

    def __init__(
        self,
        theta: Any = "auto",
        alpha: float | None = None,
        q: float = 0.05,
        trees: int = 1000,
        sample_share: float = 0.2,
        C: float | str = "auto",
        gamma: float | str = "auto",
        unlabelled: Any = -1,
        augmented_label: Any = -1,
        random_state: Any = None,
    ):
        self.theta, self.alpha, self.q = theta, alpha, q
        self.trees, self.sample_share, self.C, self.gamma = trees, sample_share, C, gamma
        self.unlabelled, self.augmented_label = unlabelled, augmented_label
        self.random_state = random_state

    def _fit(self, X: np.ndarray, codes: np.ndarray, rng: np.random.Generator) -> None:
        labelled, y = X[codes >= 0], codes[codes >= 0]
        C, gamma = tune(labelled, y, self.C, self.gamma, rng)
        self.machines_ = Machines.one_versus_rest(labelled, y, C, gamma)
        if self.alpha is None:
            theta = KM(on="scores") if self.theta == "auto" else self.theta
            self.theta_ = known_shares(theta, X, codes, self.classes_[:-1], rng).sum()
        else:
            self.theta_ = 1 - self.alpha

        groups = [
            labelled[y == code] for code in np.flatnonzero(np.bincount(y) >= LEAST_CLASS_ROWS)
        ]
        self.forests_ = [
            IsolationForest(rows, self.trees, self.sample_share, rng)
            for rows in groups or [labelled]
        ]
        nominal = np.concatenate([forest.out_of_bag_ for forest in self.forests_])
        alpha = self.alpha or max(1 - self.theta_, 0.01)
        self.threshold_ = pac_threshold(nominal, self._strangeness(X[codes < 0]), alpha, self.q)
        if (lost := np.mean(nominal >= self.threshold_)) > 0.5:
            warnings.warn(
                f"To catch an augmented share of {alpha:.0%}, PACIForest rejects {lost:.0%} of the "
                "known rows. That share is too high, or the forests cannot tell new rows apart.",
                AssumptionWarning,
                stacklevel=3,
            )

    def _strangeness(self, X: np.ndarray) -> np.ndarray:
        return np.min([forest(X) for forest in self.forests_], axis=0)

    def _scores(self, X: np.ndarray) -> np.ndarray:
        known = self.machines_(X)
        excess = self._strangeness(X) - np.nextafter(self.threshold_, 0)  # a tie is rejected
        return np.column_stack([known - known.max(axis=1, keepdims=True), excess])


def pac_threshold(nominal: np.ndarray, mixture: np.ndarray, alpha: float, q: float) -> float:
    """The largest score below which at most q of the augmented rows are estimated to lie."""
    pooled = np.sort(np.concatenate([nominal, mixture]))
    known, mixed = (
        np.searchsorted(np.sort(s), pooled, "right") / len(s) for s in (nominal, mixture)
    )
    allowed = pooled[(mixed - (1 - alpha) * known) / alpha <= q]
    return float(allowed[-1] if len(allowed) else pooled[0])
