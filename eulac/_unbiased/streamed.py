"""EULAC on landmarks: one pass over the rows, then everything from m × m matrices.

For the squared loss, (Z_uᵀZ_u/U + 4λ·I)·v = t·mean_j z(u_j) + 2·Σ_i c_i·z(x_i) and f = zᵀv.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import linalg, optimize, special

from .._core.labels import one_hot
from .._core.risk import class_counts, signs
from .._core.rows import Rows, assign_folds, map_blocks, twin_groups
from .._kernels.expansion import Expansion
from .._kernels.landmarks import Landmarks, index_blocks
from .._kernels.search import choose_lam

FOLDS = 5
MOST_JUDGED_CLASSES = 64
HINGE_ROUNDING = 0.01  # the width over which the double hinge's corners are rounded


@dataclass
class Sums:
    """All that the squared risk needs to know about some rows."""

    gram: np.ndarray  # Σ z·zᵀ over the unlabelled rows
    totals: np.ndarray  # Σ z over each class, then over the unlabelled rows
    counts: np.ndarray  # the numbers of those rows

    def plus(self, other: Self, sign: int = 1) -> Self:
        return type(self)(
            self.gram + sign * other.gram,
            self.totals + sign * other.totals,
            self.counts + sign * other.counts,
        )

    def labelled_pull(self, shares: np.ndarray, counts: np.ndarray) -> np.ndarray:
        """Σ_i c_i·z(x_i), with the weights of a sample that has the given counts."""
        known = self.totals[:, :-1] * shares / np.maximum(counts[:-1], 1)
        return np.column_stack([known, -known.sum(axis=1)])

    def pull(self, shares: np.ndarray, counts: np.ndarray) -> np.ndarray:
        """The right-hand side of the normal equations."""
        unlabelled = np.outer(self.totals[:, -1] / counts[-1], signs(len(shares)))
        return unlabelled + 2 * self.labelled_pull(shares, counts)


def _sums(
    landmarks: Landmarks, X: Rows, codes: np.ndarray, chosen: np.ndarray, progress: str | None
) -> Sums:
    classes, hidden = codes.max() + 1, np.flatnonzero(chosen & (codes < 0))
    gram, hidden_total = landmarks.moments(X, hidden, progress)
    class_totals = sum(
        map_blocks(
            lambda rows: landmarks.basis(X[rows]).T @ one_hot(codes[rows], classes),
            list(index_blocks(np.flatnonzero(chosen & (codes >= 0)))),
        ),
        np.zeros((landmarks.size, classes)),
    )
    return Sums(
        landmarks.whiten_gram(gram),
        landmarks.whiten(np.column_stack([class_totals, hidden_total])),
        np.append(class_counts(codes[chosen], classes), len(hidden)),
    )


def _held_out_risk(whole: Sums, fold: Sums, shares: np.ndarray) -> Callable[[float], float]:
    """λ → the fold's part of the cross-validated risk, less a constant."""
    train = whole.plus(fold, -1)
    values, vectors = linalg.eigh(train.gram / train.counts[-1], driver="evd", check_finite=False)
    # The risk is a sum over the outputs, so of very many classes a sample will do.
    every = -(-len(shares) // MOST_JUDGED_CLASSES)
    outputs = np.append(np.arange(0, len(shares), every), len(shares))
    stands_for = np.append(np.full(len(outputs) - 1, len(shares) / (len(outputs) - 1)), 1)
    train_pull = vectors.T @ train.pull(shares, train.counts)[:, outputs]
    gram, pull = fold.gram, fold.pull(shares, whole.counts)[:, outputs]

    def risk(lam: float) -> float:
        weights = vectors @ (train_pull / (np.maximum(values, 0) + 4 * lam)[:, None])
        return float(
            (weights * (gram @ weights / whole.counts[-1] / 4 - pull / 2)).sum(0) @ stands_for
        )

    return risk


def solve(
    X: Rows,
    codes: np.ndarray,
    shares: np.ndarray,
    loss: str,
    lam: float | None,
    landmarks: Landmarks,
    rng: np.random.Generator,
    verbose: bool,
) -> tuple[Expansion, float]:
    """The minimiser and its λ. Only the squared loss can leave λ open."""
    folds = assign_folds(twin_groups(X), codes, FOLDS, rng) if lam is None else np.zeros(len(codes))
    parts = [
        _sums(landmarks, X, codes, folds == fold, f"Part {number}" if verbose else None)
        for number, fold in enumerate(np.unique(folds), 1)
    ]
    whole = parts[0]
    for part in parts[1:]:
        whole = whole.plus(part)
    if lam is None:
        usable = [part for part in parts if part.counts[-1] < whole.counts[-1]]
        risks = [_held_out_risk(whole, part, shares) for part in usable]
        lam = choose_lam(lambda value: sum(risk(value) for risk in risks))
    hessian = whole.gram / whole.counts[-1] + 4 * lam * np.eye(landmarks.size)
    factor = linalg.cholesky(hessian, check_finite=False)
    weights = linalg.cho_solve((factor, False), whole.pull(shares, whole.counts))
    if loss != "squared":
        pull = whole.labelled_pull(shares, whole.counts)
        weights = _descend(landmarks, X, codes, pull, loss, lam, factor, weights, verbose)
    return landmarks.expansion(weights), lam


def _smooth_loss(z: np.ndarray, loss: str) -> tuple[float, np.ndarray]:
    """The summed loss and its slopes."""
    if loss == "logistic":
        return np.logaddexp(0, -z).sum(), -special.expit(-z)
    below = (np.array([1.0, -1.0])[:, None, None] - z) / HINGE_ROUNDING
    return HINGE_ROUNDING * np.logaddexp(0, below).sum() / 2, -special.expit(below).mean(axis=0)


def _descend(
    landmarks: Landmarks,
    X: Rows,
    codes: np.ndarray,
    pull: np.ndarray,
    loss: str,
    lam: float,
    factor: np.ndarray,
    start: np.ndarray,
    verbose: bool,
) -> np.ndarray:
    """L-BFGS at one pass a step, preconditioned by the squared loss's Hessian factor."""
    hidden, targets = np.flatnonzero(codes < 0), signs(pull.shape[1] - 1)

    def objective(flat: np.ndarray) -> tuple[float, np.ndarray]:
        weights = linalg.solve_triangular(factor, flat.reshape(pull.shape))
        coef = landmarks.coefficients(weights)

        def of_block(rows: np.ndarray) -> tuple[float, np.ndarray]:
            kernel = landmarks.basis(X[rows])
            value, slopes = _smooth_loss(kernel @ coef * targets, loss)
            return value / len(hidden), kernel.T @ (slopes * targets) / len(hidden)

        value, slope = (weights * (lam * weights - pull)).sum(), np.zeros_like(pull)
        blocks = list(index_blocks(hidden))
        for block_value, block_slope in map_blocks(of_block, blocks, "Step" if verbose else None):
            value += block_value
            slope += block_slope
        gradient = landmarks.whiten(slope) + 2 * lam * weights - pull
        return value, linalg.solve_triangular(factor, gradient, trans="T").ravel()

    found = optimize.minimize(
        objective, (factor @ start).ravel(), jac=True, method="L-BFGS-B", options={"ftol": 1e-7}
    )
    return linalg.solve_triangular(factor, found.x.reshape(pull.shape))
