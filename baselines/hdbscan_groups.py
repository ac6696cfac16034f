"""HDBSCAN on the rows that Refined EULAC calls new."""

from typing import Any, ClassVar

import numpy as np
from scipy import sparse
from sklearn.cluster import HDBSCAN
from sklearn.decomposition import PCA
from sklearn.metrics import pairwise_distances_argmin

from eulac import RefinedEULAC
from eulac.discovery import KNOWN, SCATTERED
from eulac.toolkit import AugmentedClassifier, Rows

from ._groups import largest_first

MOST_DIMENSIONS, LEAST_SIZE, CORE_NEIGHBOURS = 50, 10, 5
MOST_BRUTE_ROWS = 10_000  # beyond this a tree finds the same groups without a square matrix


class HDBSCANGroups(AugmentedClassifier):
    """Refined EULAC says which rows are new, and HDBSCAN groups them.

    It clusters the new rows in their first 50 principal components. The smallest group is a
    fifth of a known class's expected size, and at least ten rows. Accuracy would count
    HDBSCAN's noise as errors, so every new row goes to the group of the nearest clustered row.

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
    n_new_ : int
        The number of groups of new rows.
    estimator_ : RefinedEULAC
        Says which rows are new.

    References
    ----------
    Campello, Moulavi, Sander. Density-Based Clustering Based on Hierarchical Density Estimates.
    PAKDD 2013.
    """

    _dense: ClassVar[bool] = False

    def __init__(self, unlabelled: Any = -1, augmented_label: Any = -1, random_state: Any = None):
        self.unlabelled, self.augmented_label = unlabelled, augmented_label
        self.random_state = random_state

    def _fit(self, X: Rows, codes: np.ndarray, rng: np.random.Generator) -> None:
        self.estimator_ = RefinedEULAC(random_state=int(rng.integers(2**31))).fit(X, codes)
        seed, hidden = int(rng.integers(2**31)), np.flatnonzero(codes < 0)
        new = hidden[self.estimator_.novelty_score(X[hidden]) > 0]
        rows, self.n_new_ = _dense(X[rng.permutation(new)]), 0
        if len(rows) < 2 * LEAST_SIZE:
            return
        class_size = (len(hidden) - len(new)) / (codes.max() + 1)
        least = int(np.clip(min(class_size, len(rows)) / 5, LEAST_SIZE, None))
        self.pca_ = PCA(min(MOST_DIMENSIONS, *rows.shape), random_state=seed).fit(rows)
        rows = self.pca_.transform(rows)
        search = "brute" if rows.shape[1] > 20 and len(rows) <= MOST_BRUTE_ROWS else "auto"
        groups = HDBSCAN(least, CORE_NEIGHBOURS, algorithm=search, copy=True).fit_predict(rows)
        if groups.max() < 0:  # it never answers with one cluster
            groups[:] = 0
        self.rows_, self.row_groups_ = rows[groups >= 0], largest_first(groups[groups >= 0])
        self.n_new_ = int(groups.max()) + 1

    def _scores(self, X: Rows) -> np.ndarray:
        scores = self.estimator_.decision_function(X)
        scores[:, -1] = scores[:, :-1].max(axis=1) + self.estimator_.novelty_score(X)
        return scores

    def predict_group(self, X: Any) -> np.ndarray:
        """Name the group of each row.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (rows, features)
            Any rows.

        Returns
        -------
        ndarray of shape (rows,)
            0, 1, … (largest group first) for new rows, -1 for known ones, -2 without groups.
        """
        new = self.novelty_score(X) > 0
        if not self.n_new_:
            return np.where(new, SCATTERED, KNOWN)
        nearest = pairwise_distances_argmin(self.pca_.transform(_dense(self._rows(X))), self.rows_)
        return np.where(new, self.row_groups_[nearest], KNOWN)


def _dense(X: Rows) -> np.ndarray:
    return np.asarray(X.toarray() if sparse.issparse(X) else X, float)
