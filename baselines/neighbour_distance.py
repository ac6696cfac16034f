"""The distance to the nearest labelled rows."""

from itertools import product
from typing import Any, ClassVar

import numpy as np

from eulac.toolkit import Rows

from ._constraints import AUTO, COUNT, SHARE
from ._cut import CutClassifier
from ._neighbours import nearest, vote

COUNTS = (1, 2, 3, 5, 10, 20)


class NeighbourDistance(CutClassifier):
    """Reject the rows with the largest mean distance to their nearest labelled rows.

    The others get their neighbours' vote.

    Parameters
    ----------
    theta : "auto", float, mapping from class to share, or estimator, default="auto"
        The share of the unlabelled rows that is accepted. "auto" is ``eulac.theta.BBE``.
    quantile : float or None, default=None
        Accept this share of the labelled rows instead, such as 0.95, and ignore the unlabelled.
    n_neighbours : "auto" or int, default="auto"
        "auto" chooses one count for the distance and one for the vote, from 1 to 20, by the
        leave-one-out unbiased error rate. With ``quantile`` the distance is to the nearest.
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
    n_neighbours_, n_voters_ : int
        The counts that were used.

    References
    ----------
    Sun, Ming, Zhu, Li. Out-of-Distribution Detection with Deep Nearest Neighbors. ICML 2022.
    They take the k-th distance, where this takes the mean up to it.
    """

    _parameter_constraints: ClassVar[dict] = {
        "quantile": [SHARE, None],
        "n_neighbours": [AUTO, COUNT],
    }

    def __init__(
        self,
        theta: Any = "auto",
        quantile: float | None = None,
        n_neighbours: int | str = "auto",
        unlabelled: Any = -1,
        augmented_label: Any = -1,
        random_state: Any = None,
    ):
        self.theta, self.quantile, self.n_neighbours = theta, quantile, n_neighbours
        self.unlabelled, self.augmented_label = unlabelled, augmented_label
        self.random_state = random_state

    def _fit(self, X: Rows, codes: np.ndarray, rng: np.random.Generator) -> None:
        labelled = codes >= 0
        self.rows_, self.codes_ = X[labelled], codes[labelled]
        counts = COUNTS if self.n_neighbours == "auto" else (int(self.n_neighbours),)
        distances, positions = nearest(X, self.rows_, max(counts) + 1)
        if len(self.codes_) > 1:  # a labelled row's first neighbour is itself
            distances, positions = (
                np.where(labelled[:, None], each[:, 1:], each[:, :-1])
                for each in (distances, positions)
            )
        best = {count: self._vote(distances, positions, count).argmax(axis=1) for count in counts}
        candidates = {
            (count, voters): (best[voters], distances[:, :count].mean(axis=1))
            for count, voters in product(counts, counts)
        }
        self.n_neighbours_, self.n_voters_ = self._choose(candidates, X, codes, rng)

    def _vote(self, distances: np.ndarray, positions: np.ndarray, count: int) -> np.ndarray:
        return vote(distances[:, :count], self.codes_[positions[:, :count]], len(self.classes_) - 1)

    def _judge(self, X: Rows) -> tuple[np.ndarray, np.ndarray]:
        distances, positions = nearest(X, self.rows_, max(self.n_neighbours_, self.n_voters_))
        strangeness = distances[:, : self.n_neighbours_].mean(axis=1)
        return self._vote(distances, positions, self.n_voters_), strangeness
