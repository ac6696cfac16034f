"""Mixture proportion estimation by kernel mean embeddings."""

from collections.abc import Callable
from functools import cache
from typing import Any, ClassVar

import numpy as np
from scipy import linalg, optimize
from sklearn.svm import SVC

from .._core.constraints import StrOptions
from .._core.reuse import shared
from .._core.rows import Rows, assign_folds, subsample, twin_groups
from .._kernels.distances import gaussian, median_squared_distance, squared_distances
from ._base import ThetaEstimator

MOST_ROWS = 3000
MOST_NNLS_RANK = 150


class KM(ThetaEstimator):
    """KM1 and KM2: where λ·unlabelled + (1 - λ)·labelled stops being a distribution.

    The kernel distance d(λ) from that signed mixture to the nearest distribution is 0 up to
    λ = 1/(1 - θ) and grows after it. The estimate is the λ at which its slope passes a
    threshold. It lies in [0.0135, 0.875], and uses at most 3000 rows.

    Parameters
    ----------
    variant : {"km1", "km2"}
        The rule for the threshold.
    on : {"features", "scores"}
        Embed the rows themselves, as the authors do, or the out-of-fold score of an SVM that
        separates labelled from unlabelled rows. On features the estimate runs low.
    unlabelled : label
    random_state : int or None

    Attributes
    ----------
    theta_ : float

    References
    ----------
    Ramaswamy, Scott, Tewari. Mixture Proportion Estimation via Kernel Embeddings of
    Distributions. ICML 2016.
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
        estimates = _both_estimates(X[rows], codes[rows] < 0, self.on, int(rng.integers(2**31)))
        self.theta_ = estimates[self.variant]


@shared
def _both_estimates(X: Rows, hidden: np.ndarray, on: str, seed: int) -> dict[str, float]:
    if on == "scores":
        X = _separating_scores(X, hidden, np.random.default_rng(seed))[:, None]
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
    return {"km1": estimate(first), "km2": estimate(first if second > 0.9 * separation else second)}


def _separating_scores(X: Rows, hidden: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    kernel = gaussian(squared_distances(X), 1 / median_squared_distance(X), in_place=True)
    folds, scores = assign_folds(twin_groups(X), hidden, 5, rng), np.zeros(len(hidden))
    for fold in np.unique(folds):
        train = folds != fold
        if len(np.unique(hidden[train])) == 2:
            machine = SVC(kernel="precomputed", random_state=0)
            machine.fit(kernel[np.ix_(train, train)], hidden[train])
            scores[~train] = machine.decision_function(kernel[np.ix_(~train, train)])
    return scores


def _contrast(hidden: np.ndarray, lam: float, rest: float) -> np.ndarray:
    """Row weights that put ``lam`` on the unlabelled rows and ``rest`` on the labelled ones."""
    return np.where(hidden, lam / hidden.sum(), rest / (~hidden).sum())


def most_separating_kernel(X: Rows, hidden: np.ndarray) -> tuple[np.ndarray, float]:
    """Of five widths, the Gram matrix that puts the two samples' means farthest apart."""
    distances, difference = squared_distances(X), _contrast(hidden, 1, -1)
    median = np.median(distances) or 1.0
    grams = (gaussian(distances, 1 / (2 * median * 10.0**power)) for power in range(-2, 3))
    return max(
        ((gram, np.sqrt(max(difference @ gram @ difference, 0))) for gram in grams),
        key=lambda candidate: candidate[1],
    )


def distance_curve(gram: np.ndarray, hidden: np.ndarray) -> Callable[[float], float]:
    """λ → d(λ), by least squares on a factor where the rank is low and by SMO otherwise."""
    factor, pivots, rank, _ = linalg.lapack.dpstrf(gram, tol=1e-10, lower=True)
    if rank <= MOST_NNLS_RANK:
        points = np.tril(factor[:, :rank])[np.argsort(pivots)].T

        def by_least_squares(lam: float) -> float:
            # Rescaled to sum 1, the non-negative fit is the hull's nearest point to the origin.
            offsets = points - (points @ _contrast(hidden, lam, 1 - lam))[:, None]
            system = np.vstack([offsets, np.ones(len(hidden))])
            weights = optimize.nnls(system, np.eye(rank + 1)[-1], maxiter=30 * len(hidden))[0]
            return float(np.linalg.norm(offsets @ weights) / weights.sum())

        return by_least_squares

    from .._kernels.smo import solve_dual  # numba is slow to import

    nearest, rows = _contrast(hidden, 1, 0), len(hidden)
    box = np.zeros(rows), np.full(rows, np.inf)

    def by_smo(lam: float) -> float:
        nonlocal nearest
        mixture = _contrast(hidden, lam, 1 - lam)
        nearest, _ = solve_dual(gram, np.arange(rows), gram @ mixture, *box, nearest, 1e-6)
        return float(np.sqrt(max((mixture - nearest) @ gram @ (mixture - nearest), 0)))

    return by_smo
