"""The neighbours' vote, as cell atlases use it to transfer labels."""

from typing import Any, ClassVar

import numpy as np

from eulac.toolkit import AugmentedClassifier, Rows

from ._constraints import AUTO, COUNT, UNIT
from ._neighbours import nearest, vote
from ._simulation import simulate

COUNTS = np.array([4, 6, 10, 20, 30, 50, 100])


class NeighbourVote(AugmentedClassifier):
    """A row is augmented if no class has ``threshold`` of its neighbours' weighted vote.

    The weights are relative to the farthest neighbour's distance, so that, unlike scArches', they
    do not depend on the features' units. A far cluster gets the vote of the nearest known rows, so
    it need not rank as novel.

    Parameters
    ----------
    threshold : float, default=0.8
        The least share of the vote that is accepted.
    n_neighbours : "auto" or int, default="auto"
        "auto" lets known classes play augmented, from 4 to 100; with two known ones it is 10.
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
    n_neighbours_ : int
        The count that was used.

    References
    ----------
    Lotfollahi et al. Mapping single-cell data to reference atlases by transfer learning. Nature
    Biotechnology 40, 2022.
    """

    _uses_unlabelled, _min_classes, _dense = False, 2, False
    _parameter_constraints: ClassVar[dict] = {"threshold": [UNIT], "n_neighbours": [AUTO, COUNT]}

    def __init__(
        self,
        threshold: float = 0.8,
        n_neighbours: int | str = "auto",
        unlabelled: Any = -1,
        augmented_label: Any = -1,
        random_state: Any = None,
    ):
        self.threshold, self.n_neighbours = threshold, n_neighbours
        self.unlabelled, self.augmented_label = unlabelled, augmented_label
        self.random_state = random_state

    def _fit(self, X: Rows, codes: np.ndarray, rng: np.random.Generator) -> None:
        def answers(fitted: np.ndarray, judged: np.ndarray) -> np.ndarray:
            playing, labels = np.unique(codes[fitted], return_inverse=True)
            distances, positions = nearest(X[judged], X[fitted], COUNTS.max() // 2)
            votes = (  # half of each class is fitted, so half as many neighbours reach as far
                vote(distances[:, :count], labels[positions[:, :count]], len(playing))
                for count in COUNTS // 2
            )
            return np.array(
                [np.where(v.max(axis=1) >= self.threshold, v.argmax(axis=1), -1) for v in votes]
            )

        self.rows_, self.codes_ = X, codes
        auto = self.n_neighbours == "auto"
        self.n_neighbours_ = int(
            simulate(answers, codes, COUNTS, 10, rng) if auto else self.n_neighbours
        )

    def _scores(self, X: Rows) -> np.ndarray:
        distances, positions = nearest(X, self.rows_, self.n_neighbours_)
        shares = vote(distances, self.codes_[positions], len(self.classes_) - 1)
        return np.column_stack([shares, np.full(len(shares), self.threshold)])
