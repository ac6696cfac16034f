"""Weighted kernel ridge regression: the learner of the rivals that leave theirs open."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np
import psutil
from scipy import linalg, optimize, special
from sklearn.utils import gen_batches

from eulac.toolkit import (
    Rows,
    choose_gamma,
    median_squared_distance,
    minimise_on_grid,
    squared_distances,
    subsample,
    twin_groups,
)

from ._gaussian import gaussian

TUNING_ROWS, BLOCK_ROWS = 1500, 1024
Setting = tuple[float, float]  # γ, and the ridge on a row of weight 1


class Problem(NamedTuple):
    distances: Callable[[slice], np.ndarray]  # squared, from some of the rows to all
    targets: np.ndarray
    weights: np.ndarray
    twins: np.ndarray


def _group_sums(groups: np.ndarray, values: np.ndarray) -> np.ndarray:
    return np.column_stack([np.bincount(groups, column)[groups] for column in values.T])


def _square_matrix(rows: int, dtype: np.dtype) -> np.ndarray:
    needed, available = dtype.itemsize * rows**2, psutil.virtual_memory().available
    if needed > available:
        raise MemoryError(
            f"Kernel ridge regression on {rows:,} rows needs {needed / 1e9:,.1f} GB, but "
            f"{available / 1e9:,.1f} GB are available. Fit this method on a sample of the rows."
        )
    return np.empty((rows, rows), dtype)


def _solve(problem: Problem, setting: Setting) -> tuple[np.ndarray, np.ndarray]:
    """The coefficients, and each row's scores from the fit without it and its twins."""
    distances, targets, weights, groups = problem
    rows, ridges = len(weights), (setting[1] / weights)[:, None]
    # Single precision is twice as fast, and safe while the ridge dwarfs its rounding.
    matrix = _square_matrix(rows, np.dtype(np.float32 if ridges.min() > 2e-6 * rows else float))
    for block in gen_batches(rows, BLOCK_ROWS):
        matrix[block] = gaussian(distances(block).astype(matrix.dtype), setting[0])
    matrix.flat[:: rows + 1] += ridges[:, 0]
    factor = linalg.cholesky(matrix.T, lower=True, overwrite_a=True, check_finite=False)
    root = linalg.get_lapack_funcs("trtri", (factor,))(factor, lower=True, overwrite_c=True)[0]
    coef = (root.T @ (root @ targets.astype(root.dtype))).astype(float)
    response = (1 - ridges * np.einsum("ij,ij->j", root, root)[:, None]) / weights[:, None]
    own = response * _group_sums(groups, weights[:, None] * targets)
    kept = np.maximum(1 - response * _group_sums(groups, weights[:, None]), 1e-6)
    return coef, (targets - ridges * coef - own) / kept


class Ridge:
    """Solved exactly on all rows with a positive weight, so memory grows with their square.

    Without a ``setting``, γ and the ridge minimise the leave-one-out squared error on a sample of
    1500 rows, drawn within ``strata``. ``held_out`` has out-of-sample scores for all rows.
    """

    def __init__(
        self,
        X: Rows,
        strata: np.ndarray,
        targets: np.ndarray,
        weights: np.ndarray,
        rng: np.random.Generator,
        setting: Setting | None = None,
    ):
        used, kinds = np.flatnonzero(weights > 0), strata + 1

        def problem(rows: np.ndarray, distances: Callable[[slice], np.ndarray]) -> Problem:
            whole, part = (np.bincount(kinds[each], weights[each]) for each in (used, rows))
            scaled = weights[rows] * whole[kinds[rows]] / part[kinds[rows]]
            return Problem(distances, targets[rows], scaled / scaled.mean(), twin_groups(X[rows]))

        if setting is None:
            sample = used[subsample(strata[used], TUNING_ROWS, rng)]
            known_distances = squared_distances(X[sample]).__getitem__
            setting = _tuned(problem(sample, known_distances), median_squared_distance(X))
        self.setting, self._rows, self.held_out = setting, X[used].astype(float), targets.copy()
        whole = problem(used, lambda block: squared_distances(self._rows[block], self._rows))
        self._coef, self.held_out[used] = _solve(whole, setting)
        if len(others := np.flatnonzero(weights <= 0)):
            self.held_out[others] = self(X[others])

    def __call__(self, X: Rows) -> np.ndarray:
        batches = gen_batches(X.shape[0], BLOCK_ROWS)
        blocks = (squared_distances(X[rows], self._rows) for rows in batches)
        return np.vstack([gaussian(block, self.setting[0]) @ self._coef for block in blocks])


def _tuned(problem: Problem, median: float) -> Setting:
    _, targets, weights, _ = problem

    @cache
    def error(gamma: float, step: int) -> float:
        scores = _solve(problem, (gamma, 10.0**step))[1]
        return float(weights @ ((scores - targets) ** 2).sum(axis=1))

    def best_step(gamma: float) -> int:
        return minimise_on_grid(lambda step: error(gamma, step), [-1, 0], range(-2, 2))

    gamma = choose_gamma(lambda gamma: error(gamma, best_step(gamma)), median, [1])
    return gamma, 10.0 ** best_step(gamma)


class RidgeClassifier:
    """Ridge on one-hot targets, with a softmax whose temperature fits the held-out scores."""

    def __init__(self, X: Rows, codes: np.ndarray, rng: np.random.Generator):
        targets = np.eye(codes.max() + 1)[codes]
        self.ridge = Ridge(X, codes, targets, np.ones(len(codes)), rng)

        def loss(sharpness: float) -> float:
            return -(special.log_softmax(sharpness * self.ridge.held_out, axis=1) * targets).sum()

        self._sharpness = optimize.minimize_scalar(loss, bounds=(1, 50)).x

    def probabilities(self, scores: np.ndarray) -> np.ndarray:
        return special.softmax(self._sharpness * scores, axis=1)

    def __call__(self, X: Rows) -> np.ndarray:
        return self.probabilities(self.ridge(X))
