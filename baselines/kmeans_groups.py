"""k-means on all rows, the usual baseline of new intent discovery."""

from numbers import Integral
from typing import Any, ClassVar

import numpy as np
from scipy import optimize
from sklearn.cluster import KMeans
from sklearn.metrics import euclidean_distances

from eulac.discovery import KNOWN
from eulac.toolkit import AugmentedClassifier, Interval, StrOptions

from ._groups import largest_first

RESTARTS = 3
MULTIPLES = (1, 1.25, 1.5, 2, 2.5, 3, 4, 5, 6)


class KMeansGroups(AugmentedClassifier):
    """Cluster all rows, and match the known classes to clusters. The other clusters are new.

    Parameters
    ----------
    n_new : "auto" or int, default="auto"
        The number of new classes. "auto" tries one to six clusters for each known class, and keeps
        the number whose matching is right for the most labelled rows.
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
    n_new_ : int
        The number of groups of new rows.
    centres_ : ndarray of shape (K + n_new_, features)
        The known classes' centres, then the groups'.

    References
    ----------
    Vaze, Han, Vedaldi, Zisserman. Generalized Category Discovery. CVPR 2022, for "auto".
    """

    _parameter_constraints: ClassVar[dict] = {
        "n_new": [StrOptions({"auto"}), Interval(Integral, 0, None, closed="left")],
    }

    def __init__(
        self,
        n_new: int | str = "auto",
        unlabelled: Any = -1,
        augmented_label: Any = -1,
        random_state: Any = None,
    ):
        self.n_new = n_new
        self.unlabelled, self.augmented_label = unlabelled, augmented_label
        self.random_state = random_state

    def _fit(self, X: np.ndarray, codes: np.ndarray, rng: np.random.Generator) -> None:
        known, seed = len(self.classes_) - 1, int(rng.integers(2**31))
        rows = (X - X.mean(axis=0)).astype(np.float32)
        if isinstance(self.n_new, str):

            def matched(count: int) -> int:
                clusters = KMeans(min(count, len(X)), random_state=seed).fit_predict(rows)
                return _match(codes, clusters, known, count)[1]

            count = max(sorted({round(known * times) for times in MULTIPLES}), key=matched)
        else:
            count = known + self.n_new
        count = min(count, len(X))
        fitted = KMeans(count, n_init=RESTARTS, random_state=seed).fit(rows)
        named = _match(codes, fitted.labels_, known, count)[0]
        groups = largest_first(np.where(np.isin(fitted.labels_, named), KNOWN, fitted.labels_))
        numbers, first = np.unique(groups, return_index=True)
        order = np.r_[named, fitted.labels_[first[numbers >= 0]]]
        self.centres_, self.n_new_ = (
            fitted.cluster_centers_[order] + X.mean(axis=0),
            len(order) - known,
        )

    def _scores(self, X: np.ndarray) -> np.ndarray:
        scores, known = -euclidean_distances(X, self.centres_), len(self.classes_) - 1
        new = scores[:, known:].max(axis=1) if self.n_new_ else scores.min(axis=1) - 1
        return np.column_stack([scores[:, :known], new])

    def predict_group(self, X: Any) -> np.ndarray:
        """Name the group of each row.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (rows, features)
            Any rows.

        Returns
        -------
        ndarray of shape (rows,)
            0, 1, … (largest group first) for new rows, and -1 for rows of known classes.
        """
        nearest = euclidean_distances(self._rows(X), self.centres_).argmin(axis=1)
        return np.maximum(nearest - (len(self.classes_) - 1), KNOWN)


def _match(
    codes: np.ndarray, clusters: np.ndarray, known: int, count: int
) -> tuple[np.ndarray, int]:
    """Each known class's cluster, and the number of labelled rows that lie in their class's."""
    table = np.zeros((known, count), int)
    np.add.at(table, (codes[codes >= 0], clusters[codes >= 0]), 1)
    classes, named = optimize.linear_sum_assignment(table, maximize=True)
    return named, int(table[classes, named].sum())
