"""Mixture proportion estimation by kernel mean embeddings."""

import warnings
from collections.abc import Callable
from functools import cache
from typing import Any, ClassVar

import numpy as np
from scipy import linalg
from sklearn import config_context
from sklearn.svm import SVC

from .._core.constraints import StrOptions
from .._core.exceptions import AssumptionWarning
from .._core.reuse import shared
from .._core.rows import Rows, assign_folds, block_slices, subsample, twin_groups
from .._kernels.distances import gaussian, median, median_squared_distance, squared_distances
from ._base import ThetaEstimator
from ._hull import Hull

MOST_ROWS = 3000
MOST_NNLS_RANK = 150


class KM(ThetaEstimator):
    """KM1 and KM2: where λ·unlabelled + (1 - λ)·labelled stops being a distribution.

    The kernel distance d(λ) from that signed mixture to the nearest distribution is 0 up to
    λ = 1/(1 - θ) and grows after it. The estimate is the λ at which its slope passes a
    threshold. It lies in [0.0135, 0.875], and uses at most 3000 rows. With no new class it is
    noise, and comes with a warning.

    Parameters
    ----------
    variant : {"km1", "km2"}, default="km1"
        The rule for the threshold.
    on : {"features", "scores"}, default="features"
        Embed the rows themselves, as the authors do, or the out-of-fold score of an SVM that
        separates labelled from unlabelled rows. On features the estimate runs low.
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
    Ramaswamy, Scott, Tewari. Mixture Proportion Estimation via Kernel Embeddings of
    Distributions. ICML 2016.

    Examples
    --------
    >>> rng = np.random.default_rng(0)
    >>> X = np.r_[rng.normal(0, 1, (350, 2)), rng.normal(8, 1, (150, 2))]
    >>> y = np.repeat([0, -1], [200, 300])  # half of the unlabelled rows are new
    >>> round(KM(on="scores", random_state=0).fit(X, y).theta_, 1)
    0.5
    """

    _parameter_constraints: ClassVar[dict] = {
        "variant": [StrOptions({"km1", "km2"})],
        "on": [StrOptions({"features", "scores"})],
    }

    def __init__(
        self,
        variant: str = "km1",
        on: str = "features",
        unlabelled: Any = -1,
        random_state: Any = None,
    ):
        self.variant = variant
        self.on = on
        self.unlabelled = unlabelled
        self.random_state = random_state

    def _fit(self, X: Rows, codes: np.ndarray, rng: np.random.Generator) -> None:
        rows = subsample(codes, MOST_ROWS, rng)
        seed = int(rng.integers(2**31))
        self.theta_, differ = _estimate(X[rows], codes[rows] < 0, self.variant, self.on, seed)
        if not differ and self.theta_ < 0.8:
            warnings.warn(
                "KM finds no difference between the labelled and the unlabelled rows, so its "
                f"θ = {self.theta_:.2f} is noise: there may be no new class at all. "
                "eulac.theta.BBE can answer 1.",
                AssumptionWarning,
                stacklevel=3,
            )


@shared
def _estimate(X: Rows, hidden: np.ndarray, variant: str, on: str, seed: int) -> tuple[float, bool]:
    """θ, and whether the two samples differ by more than chance."""
    if on == "scores":
        X = _separating_scores(X, hidden, seed)[:, None]
    gram, separation = most_separating_kernel(X, hidden)
    distance = cache(distance_curve(gram, hidden))

    def estimate(threshold: float) -> float:
        low, high = 1.0, 8.0
        while high - low > 0.04:
            middle = (low + high) / 2
            slope = -(distance(middle) - distance(middle + 0.02)) / 0.02
            low, high = (low, middle) if slope > threshold else (middle, high)
        return 1 - 2 / (low + high)

    weight = 0.25 if on == "scores" else 0.2
    first = (1 - weight) * distance(1.05) / 0.05 + weight * separation
    second = 1 / np.sqrt(min(hidden.sum(), (~hidden).sum()))
    theta = estimate(second if variant == "km2" and second <= 0.9 * separation else first)
    return theta, separation > _separation_by_chance(gram, hidden)


def _separation_by_chance(gram: np.ndarray, hidden: np.ndarray) -> float:
    """What the distance between the means would rarely pass if the two samples were alike."""
    shuffled = np.random.default_rng(0).permuted(np.tile(_contrast(hidden, 1, -1), (32, 1)), axis=1)
    squares = np.einsum("ij,ij->i", shuffled @ gram, shuffled)
    return float(np.sqrt(max(squares.mean() + 6 * squares.std(), 0)))


@shared
def _separating_scores(X: Rows, hidden: np.ndarray, seed: int) -> np.ndarray:
    kernel = gaussian(squared_distances(X), 1 / median_squared_distance(X), in_place=True)
    folds = assign_folds(twin_groups(X), hidden, 5, np.random.default_rng(seed))
    scores = np.zeros(len(hidden))
    for fold in np.unique(folds):
        train = folds != fold
        if len(np.unique(hidden[train])) == 2:
            columns, machine = kernel.compress(train, 1), SVC(kernel="precomputed", random_state=0)
            with config_context(assume_finite=True):
                machine.fit(columns[train], hidden[train])
                scores[~train] = machine.decision_function(columns[~train])
    return scores


def _contrast(hidden: np.ndarray, lam: float, rest: float) -> np.ndarray:
    """Row weights that put ``lam`` on the unlabelled rows and ``rest`` on the labelled ones."""
    return np.where(hidden, lam / hidden.sum(), rest / (~hidden).sum())


def most_separating_kernel(X: Rows, hidden: np.ndarray) -> tuple[np.ndarray, float]:
    """Of five widths, the Gram matrix that puts the two samples' means farthest apart."""
    distances, difference = squared_distances(X), _contrast(hidden, 1, -1)
    typical = median(distances) or 1.0
    gammas = [1 / (2 * typical * 10.0**power) for power in range(-2, 3)]
    squares = np.zeros(len(gammas))
    for rows in block_slices(len(hidden), 64):  # the upper triangle, in blocks that stay in cache
        block, weights = distances[rows, rows.start :], 2 * difference[rows.start :]
        weights[: len(block)] /= 2
        squares += [difference[rows] @ gaussian(block, gamma) @ weights for gamma in gammas]
    best = squares.argmax()
    return gaussian(distances, gammas[best], in_place=True), np.sqrt(max(squares[best], 0))


def distance_curve(gram: np.ndarray, hidden: np.ndarray) -> Callable[[float], float]:
    """λ → d(λ), by least squares on a factor where the rank is low and by SMO otherwise."""
    factor, pivots, rank, _ = linalg.lapack.dpstrf(gram, tol=1e-10, lower=True)
    if rank <= MOST_NNLS_RANK:
        points = np.tril(factor[:, :rank])[np.argsort(pivots)].T
        hull = Hull(points)
        return lambda lam: hull.distance(points @ _contrast(hidden, lam, 1 - lam))

    from .._kernels.smo import solve_dual  # numba is slow to import

    nearest, rows = _contrast(hidden, 1, 0), len(hidden)
    box = np.zeros(rows), np.full(rows, np.inf)

    def by_smo(lam: float) -> float:
        nonlocal nearest
        mixture = _contrast(hidden, lam, 1 - lam)
        nearest, _ = solve_dual(gram, np.arange(rows), gram @ mixture, *box, nearest, 1e-6)
        return float(np.sqrt(max((mixture - nearest) @ gram @ (mixture - nearest), 0)))

    return by_smo
