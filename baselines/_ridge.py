"""Weighted kernel ridge regression: the learner of the rivals that leave theirs open."""

from functools import cache

import numpy as np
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

MOST_ROWS, MOST_TUNING_ROWS = 4000, 1500
Setting = tuple[float, float]  # γ, and the ridge on a row of weight 1
Problem = tuple[np.ndarray, ...]  # squared distances, targets, weights and groups of twins


def _group_sums(groups: np.ndarray, values: np.ndarray) -> np.ndarray:
    return np.column_stack([np.bincount(groups, column)[groups] for column in values.T])


def _solve(problem: Problem, setting: Setting) -> tuple[np.ndarray, np.ndarray]:
    """The coefficients, and each row's scores from the fit without it and its twins."""
    distances, targets, weights, groups = problem
    ridges = (setting[1] / weights)[:, None]
    # Single precision is twice as fast, and safe while the ridge dwarfs its rounding.
    single = ridges.min() > 2e-6 * len(distances)
    matrix = gaussian(distances.astype(np.float32 if single else float), setting[0])
    matrix.flat[:: len(matrix) + 1] += ridges[:, 0]
    factor = linalg.cholesky(matrix.T, lower=True, overwrite_a=True, check_finite=False)
    root = linalg.get_lapack_funcs("trtri", (factor,))(factor, lower=True, overwrite_c=True)[0]
    coef = (root.T @ (root @ targets.astype(root.dtype))).astype(float)
    response = (1 - ridges * np.einsum("ij,ij->j", root, root)[:, None]) / weights[:, None]
    own = response * _group_sums(groups, weights[:, None] * targets)
    kept = np.maximum(1 - response * _group_sums(groups, weights[:, None]), 1e-6)
    return coef, (targets - ridges * coef - own) / kept


class Ridge:
    """Fitted to at most 4000 of the rows with a positive weight, as EULAC is solved exactly.

    Without a ``setting``, γ and the ridge minimise the leave-one-out squared error. ``held_out``
    has out-of-sample scores for all rows. ``strata`` are codes, for drawing a subsample.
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
        def drawn(most: int) -> tuple[np.ndarray, Problem]:
            used, kinds = np.flatnonzero(weights > 0), strata + 1
            rows = used[subsample(strata[used], most, rng)]
            whole, part = (np.bincount(kinds[each], weights[each]) for each in (used, rows))
            scaled = weights[rows] * whole[kinds[rows]] / part[kinds[rows]]
            chosen, scaled = X[rows], scaled / scaled.mean()
            return rows, (squared_distances(chosen), targets[rows], scaled, twin_groups(chosen))

        self.setting = setting or _tuned(drawn(MOST_TUNING_ROWS)[1], median_squared_distance(X))
        rows, problem = drawn(MOST_ROWS)
        self._rows, self.held_out = X[rows].astype(float), targets.copy()
        self._coef, self.held_out[rows] = _solve(problem, self.setting)
        if len(others := np.setdiff1d(np.arange(len(strata)), rows)):
            self.held_out[others] = self(X[others])

    def __call__(self, X: Rows) -> np.ndarray:
        blocks = (squared_distances(X[rows], self._rows) for rows in gen_batches(X.shape[0], 2048))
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
