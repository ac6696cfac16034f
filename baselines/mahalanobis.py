"""The Mahalanobis distance to the nearest class mean."""

from collections.abc import Iterator, Sequence
from typing import Any, ClassVar

import numpy as np
from scipy import linalg

from eulac.toolkit import assign_folds, squared_distances, twin_groups

from ._constraints import AUTO, POSITIVE, SHARE
from ._cut import CutClassifier

FOLDS = 5
SHRINKAGES = (1.0, 0.1, 0.01, 0.001, 10.0, 100.0)  # a tie goes to the earlier


class Gaussians:
    """Class means with one covariance, kept as its eigenvectors so that any shrinkage is cheap."""

    def __init__(self, X: np.ndarray, codes: np.ndarray, classes: int):
        self.means = np.array([X[codes == code].mean(axis=0) for code in range(classes)])
        _, singular, self.axes = linalg.svd(X - self.means[codes], full_matrices=False)
        self.variances = singular**2 / len(X)
        overall = X.var(axis=0).mean()  # stands in where no class has any spread
        self.unit = max(self.variances.sum() / X.shape[1], 1e-9 * overall) or 1.0

    def distances(self, X: np.ndarray, shrinkages: Sequence[float]) -> Iterator[np.ndarray]:
        """Rows × classes, under Σ + shrinkage·(Σ's mean eigenvalue)·I."""
        plain, centre = squared_distances(X, self.means), self.means.mean(axis=0)
        rows, means = (X - centre) @ self.axes.T, (self.means - centre) @ self.axes.T
        for shrinkage in shrinkages:
            ridge = shrinkage * self.unit
            scale = np.sqrt(self.variances / (self.variances + ridge))
            explained = squared_distances(rows * scale, means * scale)
            yield np.sqrt(np.maximum(plain - explained, 0) / ridge)


class Mahalanobis(CutClassifier):
    """Reject the rows farthest from every class mean, under the classes' pooled covariance.

    The others get the nearest mean's class.

    Parameters
    ----------
    theta : "auto", float, mapping from class to share, or estimator, default="auto"
        The share of the unlabelled rows that is accepted. "auto" is ``eulac.theta.BBE``.
    quantile : float or None, default=None
        Accept this share of the labelled rows instead, such as 0.95, and ignore the unlabelled.
    shrinkage : "auto" or float, default="auto"
        This many times its mean eigenvalue is added to the covariance's diagonal. "auto" chooses
        from 0.001 to 100 by the unbiased error rate, on five folds.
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
        The known share that was used; not set with ``quantile``.
    threshold_ : float
        The largest distance that is accepted.
    shrinkage_ : float
        The value that was used.

    References
    ----------
    Lee, Lee, Lee, Shin. A Simple Unified Framework for Detecting Out-of-Distribution Samples and
    Adversarial Attacks. NeurIPS 2018.
    """

    _dense: ClassVar[bool] = True
    _parameter_constraints: ClassVar[dict] = {
        "quantile": [SHARE, None],
        "shrinkage": [AUTO, POSITIVE],
    }

    def __init__(
        self,
        theta: Any = "auto",
        quantile: float | None = None,
        shrinkage: float | str = "auto",
        unlabelled: Any = -1,
        augmented_label: Any = -1,
        random_state: Any = None,
    ):
        self.theta, self.quantile, self.shrinkage = theta, quantile, shrinkage
        self.unlabelled, self.augmented_label = unlabelled, augmented_label
        self.random_state = random_state

    def _fit(self, X: np.ndarray, codes: np.ndarray, rng: np.random.Generator) -> None:
        labelled, classes = codes >= 0, len(self.classes_) - 1
        grid = SHRINKAGES if self.shrinkage == "auto" else (float(self.shrinkage),)
        self.gaussians_ = Gaussians(X[labelled], codes[labelled], classes)
        folds = np.where(labelled, assign_folds(twin_groups(X), codes, FOLDS, rng), -1)
        for code in range(classes):  # a class that lies in one fold is never held out
            if np.ptp(folds[codes == code]) == 0:
                folds[codes == code] = -1
        judged = {each: (np.empty(len(X), int), np.empty(len(X))) for each in grid}
        for fold in np.unique(folds):
            held, model = folds == fold, self.gaussians_
            if fold >= 0:
                model = Gaussians(X[labelled & ~held], codes[labelled & ~held], classes)
            for each, distances in zip(grid, model.distances(X[held], grid), strict=True):
                best, strangeness = judged[each]
                best[held], strangeness[held] = distances.argmin(axis=1), distances.min(axis=1)
        self.shrinkage_ = self._choose(judged, X, codes, rng)

    def _judge(self, X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        distances = next(self.gaussians_.distances(X, [self.shrinkage_]))
        return -distances, distances.min(axis=1)
