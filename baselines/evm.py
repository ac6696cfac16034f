"""The extreme value machine."""

import warnings
from typing import Any, ClassVar

import numpy as np

from eulac import AssumptionWarning
from eulac.toolkit import AugmentedClassifier, median_squared_distance, squared_distances

from ._constraints import AUTO, COUNT, POSITIVE, UNIT
from ._simulation import simulate_threshold
from ._weibull import WeibullTail

# In many dimensions even known rows are barely included, so the grid reaches far down.
THRESHOLDS = np.array(
    [*10.0 ** np.arange(-30, -5, 2), 1e-5, 1e-4, 1e-3, *np.arange(1, 100) / 100, 0.999]
)


class EVM(AugmentedClassifier):
    """Each labelled row includes its surroundings with a Weibull-distributed margin.

    A class's score is the mean of its ``n_fuse`` largest inclusion probabilities. The Weibull fit
    is the authors' program's, which depends on the features' units: scale them to about [0, 1].

    Parameters
    ----------
    tail : int, default=50
        How many of the nearest rows of other classes a margin is fitted to.
    distance_multiplier : float, default=0.5
        A margin is this share of such a distance.
    cover_threshold : float, default=1.0
        Below 1, keep only enough rows to include all of their class with this probability.
    n_fuse : int, default=4
        How many inclusion probabilities a class's score averages.
    delta : "auto" or float, default="auto"
        The least score that is accepted. "auto" lets known classes play augmented; with two known
        classes it is 0.1.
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
    delta_ : float
        The threshold that was used.

    References
    ----------
    Rudd, Jain, Scheirer, Boult. The Extreme Value Machine. IEEE TPAMI 40(3), 2018.
    Checked against https://github.com/EMRResearch/ExtremeValueMachine.
    """

    _uses_unlabelled, _min_classes = False, 2
    _parameter_constraints: ClassVar[dict] = {
        "tail": [COUNT],
        "distance_multiplier": [POSITIVE],
        "cover_threshold": [UNIT],
        "n_fuse": [COUNT],
        "delta": [AUTO, UNIT],
    }

    def __init__(
        self,
        tail: int = 50,
        distance_multiplier: float = 0.5,
        cover_threshold: float = 1.0,
        n_fuse: int = 4,
        delta: float | str = "auto",
        unlabelled: Any = -1,
        augmented_label: Any = -1,
        random_state: Any = None,
    ):
        self.tail, self.distance_multiplier = tail, distance_multiplier
        self.cover_threshold, self.n_fuse, self.delta = cover_threshold, n_fuse, delta
        self.unlabelled, self.augmented_label = unlabelled, augmented_label
        self.random_state = random_state

    def _fit(self, X: np.ndarray, codes: np.ndarray, rng: np.random.Generator) -> None:
        typical = np.sqrt(median_squared_distance(X))
        if not 0.01 < typical < 100:
            warnings.warn(
                f"EVM depends on the features' scale, and these rows lie about {typical:.3g} "
                "apart. Scale the features to [0, 1].",
                AssumptionWarning,
                stacklevel=3,
            )
        distances = np.sqrt(squared_distances(X))
        self.rows_, self.margins_ = X, self._margins(distances, codes)

        def simulated(fitted: np.ndarray, judged: np.ndarray) -> np.ndarray:
            margins = self._margins(distances[np.ix_(fitted, fitted)], codes[fitted])
            return self._class_scores(margins, distances[np.ix_(judged, fitted)])

        if self.delta == "auto":
            self.delta_ = simulate_threshold(simulated, codes, THRESHOLDS, 0.1, rng)
        else:
            self.delta_ = float(self.delta)

    def _margins(self, distances: np.ndarray, codes: np.ndarray) -> list[tuple]:
        """Per class: its rows, their Weibull fits, and which of them are kept."""
        margins = []
        for code in np.unique(codes):
            own = np.flatnonzero(codes == code)
            to_others = self.distance_multiplier * distances[np.ix_(own, codes != code)]
            tails, kept = WeibullTail.fit(to_others, self.tail, -1), np.arange(len(own))
            if self.cover_threshold < 1:
                kept = _greedy_cover(self.cover_threshold <= tails(distances[np.ix_(own, own)]).T)
            margins.append((own, tails, kept))
        return margins

    def _class_scores(self, margins: list[tuple], distances: np.ndarray) -> np.ndarray:
        inclusions = (np.sort(tails(distances[:, own])[:, kept]) for own, tails, kept in margins)
        return np.column_stack([best[:, -self.n_fuse :].mean(axis=1) for best in inclusions])

    def _scores(self, X: np.ndarray) -> np.ndarray:
        scores = self._class_scores(self.margins_, np.sqrt(squared_distances(X, self.rows_)))
        return np.column_stack([scores, np.full(len(X), self.delta_)])


def _greedy_cover(covers: np.ndarray) -> np.ndarray:
    covers = covers | np.eye(len(covers), dtype=bool)  # or the loop might never end
    uncovered, kept = np.ones(len(covers), bool), []
    while uncovered.any():
        kept.append(covers[:, uncovered].sum(axis=1).argmax())
        uncovered &= ~covers[kept[-1]]
    return np.array(kept)
