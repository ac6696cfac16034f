"""The exact minimiser of R̂ + λ·Σ‖f‖², and the choice of λ and γ for it.

With f = Σ_i α_i k(x_i, ·) + Σ_j β_j k(u_j, ·), every loss has α = c/(2λ). The squared loss has
(K_uu + 4λU·I)·β = t - K_ul·α; the other losses find β in ``_dual``.
"""

from collections.abc import Callable, Iterable
from functools import cache

import numpy as np
from scipy import linalg, special

from .._core.labels import one_hot
from .._core.risk import class_counts, output_weights, selection_risk, signs
from .._core.rows import Rows, assign_folds, block_slices, twin_groups, twin_sums
from .._kernels.distances import Basis, gaussian, median_squared_distance, squared_distances
from .._kernels.expansion import Expansion
from .._kernels.search import choose_gamma, choose_lam, minimise_on_grid

FOLDS = 5
LEAST_SINGLE_LAM = 5e-7  # above this the ridge dwarfs the rounding of single precision


def coefficients(
    blocks: Iterable[np.ndarray], codes: np.ndarray, shares: np.ndarray, loss: str, lam: float
) -> np.ndarray:
    """α and β in the order of the rows. Stacked, the blocks are unlabelled rows × all rows."""
    hidden = codes < 0
    coef = output_weights(shares, class_counts(codes, len(shares)))[codes] / (2 * lam)
    coef[hidden] = 0
    gram, offsets, done = np.empty((hidden.sum(), hidden.sum())), [], 0
    for kernel in blocks:
        offsets.append(kernel @ coef)
        gram[done : done + len(kernel)] = kernel.compress(hidden, axis=1)
        done += len(kernel)
    offset, targets = np.vstack(offsets), signs(len(shares))
    if loss == "squared":
        gram.flat[:: len(gram) + 1] += 4 * lam * len(gram)
        factor = linalg.cho_factor(gram.T, overwrite_a=True, check_finite=False)
        coef[hidden] = linalg.cho_solve(factor, targets - offset, check_finite=False)
    else:
        from .dual import unlabelled_coefficients  # numba is slow to import

        coef[hidden] = unlabelled_coefficients(gram, offset, targets, loss, lam)
    return coef


def solve(
    X: Rows, codes: np.ndarray, shares: np.ndarray, loss: str, lam: float, gamma: float
) -> Expansion:
    basis, hidden = Basis(X, gamma), np.flatnonzero(codes < 0)
    blocks = (basis(X[hidden[rows]]) for rows in block_slices(len(hidden), 1024))
    return Expansion.build(X.astype(float), gamma, coefficients(blocks, codes, shares, loss, lam))


def leave_one_out(
    kernel: np.ndarray, codes: np.ndarray, shares: np.ndarray, groups: np.ndarray
) -> Callable[[float], np.ndarray]:
    """For the squared loss: λ → each row's scores from the fit without it and its twins.

    One eigendecomposition of K_uu serves every λ. A class's weight is spread over its remaining
    rows, and the ridge 4λU stays as it is.
    """
    hidden, members = codes < 0, one_hot(codes, len(shares)).astype(kernel.dtype)
    columns = kernel.compress(hidden, axis=1)
    values, vectors = linalg.eigh(columns[hidden], driver="evd", check_finite=False)
    projected = np.empty((len(codes), len(values)), kernel.dtype)
    projected[hidden] = vectors * values
    projected[~hidden] = columns[~hidden] @ vectors
    squares, class_sums = projected**2, kernel @ members
    sources = vectors.T @ np.column_stack([np.ones_like(values), class_sums[hidden]])
    hidden_twins = twin_sums(groups, hidden[:, None].astype(float))
    class_twins = twin_sums(groups, members.astype(float))
    weights = shares / np.maximum(members.sum(axis=0) - class_twins, 1)

    def scores(lam: float) -> np.ndarray:
        ridge = 4 * lam * len(values)
        inverse = 1 / (values + ridge)
        smoothed = projected @ (inverse[:, None] * sources)
        own = (1 - squares @ inverse)[:, None]  # the response of f(x) to a unit α at x
        leverage = hidden_twins * own / ridge
        kept = np.maximum(1 - leverage, 1e-12)
        base = (smoothed[:, :1] - leverage) / kept
        pull = (class_sums - smoothed[:, 1:] - own * class_twins) / kept * weights / (2 * lam)
        return np.column_stack([pull - base, base[:, 0] - pull.sum(axis=1)])

    return scores


def select(
    X: Rows,
    codes: np.ndarray,
    shares: np.ndarray,
    loss: str,
    lam: float | None,
    gamma: float | None,
    rng: np.random.Generator,
    hedge: bool = False,
) -> tuple[float, float]:
    """Cross-validate the unbiased risk to fill in whichever of λ and γ is None.

    With ``hedge``, widths whose risks differ by no more than noise are averaged.
    """
    if lam is not None and gamma is not None:
        return lam, gamma
    distances, groups = squared_distances(X), twin_groups(X)
    tried: dict[float, tuple[float, float]] = {}  # each width's least risk, and its λ

    def least_risk(width: float) -> float:
        @cache
        def held_out(dtype: type) -> Callable[[float], np.ndarray]:
            return leave_one_out(gaussian(distances, width).astype(dtype), codes, shares, groups)

        @cache
        def risk(value: float) -> float:
            scores = held_out(np.float32 if value > LEAST_SINGLE_LAM else np.float64)(value)
            return selection_risk(scores, codes, shares, "squared")

        best = lam or choose_lam(risk)
        tried[width] = risk(best), best
        return risk(best)

    if gamma:
        least_risk(gamma)
    near_gamma = gamma or choose_gamma(least_risk, median_squared_distance(X))
    near_lam = tried[near_gamma][1]
    if hedge and not gamma:
        risks, lams = np.array(list(tried.values())).T
        weights = special.softmax(-risks * 2 * np.sqrt(len(codes)))  # in an error rate's noise
        near_gamma, near_lam = np.exp(np.log([list(tried), lams]) @ weights).tolist()
    folds = assign_folds(groups, codes, FOLDS, rng)
    if loss == "squared" or len(np.unique(folds[codes < 0])) < 2:
        return near_lam, near_gamma

    # The other losses have no shortcut, so walk from the squared loss's choice on five folds.
    @cache
    def walk_lam(gamma_step: int) -> tuple[float, float]:
        kernel = gaussian(distances, near_gamma * 3.0**gamma_step)
        risk = cache(
            lambda step: _fold_risk(kernel, codes, shares, folds, loss, near_lam * 10 ** (step / 2))
        )
        step = minimise_on_grid(risk, [0], range(0) if lam else range(-4, 5))
        return risk(step), near_lam * 10 ** (step / 2)

    step = minimise_on_grid(
        lambda step: walk_lam(step)[0], [0], range(0) if gamma else range(-2, 3)
    )
    return walk_lam(step)[1], near_gamma * 3.0**step


def _fold_risk(
    kernel: np.ndarray,
    codes: np.ndarray,
    shares: np.ndarray,
    folds: np.ndarray,
    loss: str,
    lam: float,
) -> float:
    scores = np.empty((len(codes), len(shares) + 1))
    for fold in np.unique(folds):
        train = folds != fold
        coef = coefficients(
            [kernel[np.ix_(train & (codes < 0), train)]], codes[train], shares, loss, lam
        )
        scores[~train] = kernel[np.ix_(~train, train)] @ coef
    return selection_risk(scores, codes, shares, loss)
