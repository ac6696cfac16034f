"""θ estimators that compare the upper tails of a known-class score."""

from functools import cache
from numbers import Real
from typing import Any, ClassVar

import numpy as np

from .._core.constraints import Interval
from .._core.labels import one_hot
from .._core.reuse import shared
from .._core.risk import class_counts
from .._core.rows import Rows, subsample, twin_groups
from .._kernels.distances import median_squared_distance, squared_distances
from .._kernels.ridge import ExactRidge
from .._kernels.search import choose_gamma
from ._base import ThetaEstimator
from ._ratio import best_bin_ratio, bounded_shares, tail_ratios

MOST_FITTED_ROWS, MOST_SCORED_ROWS = 3000, 100_000
MOST_SCORES = 10_000_000  # rows times classes


@shared
def known_class_scores(X: Rows, codes: np.ndarray, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Out-of-sample scores per known class, and the codes of the rows that were scored.

    Kernel ridge fits one-hot targets on the labelled rows and zeros on the others, so a score is
    low where unlabelled rows have no labelled company.
    """
    rng = np.random.default_rng(seed)
    fitted = subsample(codes, MOST_FITTED_ROWS, rng)
    rows, targets = X[fitted], one_hot(codes[fitted], codes.max() + 1)
    distances, groups = squared_distances(rows), twin_groups(rows)

    @cache
    def held_out(gamma: float) -> np.ndarray:
        return ExactRidge(rows, distances, gamma, 1.0, groups).held_out(targets)

    gamma = choose_gamma(
        lambda gamma: ((held_out(gamma) - targets) ** 2).sum(), median_squared_distance(rows), [1]
    )
    scored = min(MOST_SCORED_ROWS, MOST_SCORES // targets.shape[1])
    others = np.setdiff1d(subsample(codes, scored, rng), fitted)
    if not len(others):
        return held_out(gamma), codes[fitted]
    function = ExactRidge(rows, distances, gamma, 1.0, groups).expansion(targets)
    scores = [function.evaluate(X[part])[0] for part in np.array_split(others, 10)]
    return np.vstack([held_out(gamma), *scores]), codes[np.append(fitted, others)]


class TailRatio(ThetaEstimator):
    """θ as the share of unlabelled rows above a cut, over the share of labelled rows above it.

    The score is a leave-one-out kernel ridge score for the row's best known class. Where new
    classes overlap known ones, the estimate runs high.

    Parameters
    ----------
    quantile : float, default=0.3
        The cut, as a quantile of the labelled rows' scores.
    prior_shift : bool, default=False
        Take one ratio per known class, and their sum as θ.
    unlabelled : object, default=-1
        What y holds where the label is hidden.
    random_state : int, Generator, RandomState or None, default=None
        Seeds every random choice.

    Attributes
    ----------
    theta_ : float
        The known classes' estimated share of the unlabelled rows.
    class_shares_ : ndarray of shape (K,)
        Each known class's part of it, in the order of the sorted classes.

    Examples
    --------
    >>> rng = np.random.default_rng(0)
    >>> X = np.r_[rng.normal(0, 1, (350, 2)), rng.normal(8, 1, (150, 2))]
    >>> y = np.repeat([0, -1], [200, 300])  # half of the unlabelled rows are new
    >>> round(TailRatio(random_state=0).fit(X, y).theta_, 1)
    0.5
    """

    _parameter_constraints: ClassVar[dict] = {
        "quantile": [Interval(Real, 0, 1, closed="left")],
        "prior_shift": ["boolean"],
    }

    def __init__(
        self,
        quantile: float = 0.3,
        prior_shift: bool = False,
        unlabelled: Any = -1,
        random_state: Any = None,
    ):
        self.quantile = quantile
        self.prior_shift = prior_shift
        self.unlabelled = unlabelled
        self.random_state = random_state

    def _fit(self, X: Rows, codes: np.ndarray, rng: np.random.Generator) -> None:
        scores, scored = known_class_scores(X, codes, int(rng.integers(2**31)))
        margins, best = scores.max(axis=1), scores.argmax(axis=1)
        shares = bounded_shares(
            tail_ratios(margins, best, scored, [self.quantile], self.prior_shift)[0]
        )
        counts = class_counts(codes, scores.shape[1])
        self.class_shares_ = shares if self.prior_shift else shares * counts / counts.sum()
        self.theta_ = min(1.0, float(shares.sum()))


class BBE(ThetaEstimator):
    """Best bin estimation: the tail ratio at the cut where its upper confidence bound is least.

    It uses the scores of ``TailRatio``, and the authors' δ = 0.1 and γ = 0.01.

    Parameters
    ----------
    unlabelled : object, default=-1
        What y holds where the label is hidden.
    random_state : int, Generator, RandomState or None, default=None
        Seeds every random choice.

    Attributes
    ----------
    theta_ : float
        The known classes' estimated share of the unlabelled rows.

    References
    ----------
    Garg, Wu, Smola, Balakrishnan, Lipton. Mixture Proportion Estimation and PU Learning: A Modern
    Approach. NeurIPS 2021.

    Examples
    --------
    >>> rng = np.random.default_rng(0)
    >>> X = np.r_[rng.normal(0, 1, (350, 2)), rng.normal(8, 1, (150, 2))]
    >>> y = np.repeat([0, -1], [200, 300])  # half of the unlabelled rows are new
    >>> round(BBE(random_state=0).fit(X, y).theta_, 1)
    0.5
    """

    _parameter_constraints: ClassVar[dict] = {}

    def __init__(self, unlabelled: Any = -1, random_state: Any = None):
        self.unlabelled = unlabelled
        self.random_state = random_state

    def _fit(self, X: Rows, codes: np.ndarray, rng: np.random.Generator) -> None:
        scores, scored = known_class_scores(X, codes, int(rng.integers(2**31)))
        self.theta_ = best_bin_ratio(scores.max(axis=1), scored < 0)
