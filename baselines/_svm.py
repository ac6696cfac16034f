"""Gaussian support vector machines on precomputed kernels, and their tuning."""

import warnings
from dataclasses import dataclass
from typing import Self

import numpy as np

from eulac import AssumptionWarning
from eulac.toolkit import median_squared_distance, shared, squared_distances

from ._gaussian import gaussian
from ._libsvm import Solver

COSTS = (1.0, 10.0, 100.0)
WIDTHS = (0.25, 0.5, 1.0, 2.0, 4.0, 8.0)  # γ times the median squared distance
FOLDS = 3


@dataclass
class Machines:
    """Several machines on the same rows: x → k(x, rows)·coef + offset."""

    rows: np.ndarray
    gamma: float
    coef: np.ndarray
    offset: np.ndarray

    @classmethod
    def one_versus_rest(
        cls, X: np.ndarray, codes: np.ndarray, C: float, gamma: float, tol: float = 1e-3
    ) -> Self:
        if codes.max() == 0:  # with one class there is nothing to separate
            return cls(X[:1], gamma, np.zeros((1, 1)), np.ones(1))
        solver = Solver(gaussian(squared_distances(X), gamma), tol)
        return cls(X, gamma, *solver.one_versus_rest(codes, np.arange(len(X)), C))

    def __call__(self, X: np.ndarray) -> np.ndarray:
        return gaussian(squared_distances(X, self.rows), self.gamma) @ self.coef + self.offset


def evaluated(first: Machines, second: Machines, X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Two sets of machines on the same rows, which share their kernel if they share γ."""
    if first.gamma != second.gamma:
        return first(X), second(X)
    kernel = gaussian(squared_distances(X, first.rows), first.gamma)
    return kernel @ first.coef + first.offset, kernel @ second.coef + second.offset


@shared
def cross_validate(
    X: np.ndarray,
    codes: np.ndarray,
    costs: tuple[float, ...],
    gammas: tuple[float, ...],
    seed: int,
    rejecting: bool = True,
) -> tuple[float, float, float]:
    """The best (accuracy, γ, C) of one-versus-rest machines; ties go to the larger γ, then C.

    With ``rejecting``, a row that no machine accepts counts as an error.
    """
    rng, folds = np.random.default_rng(seed), np.full(len(X), -1)
    for code in np.flatnonzero(np.bincount(codes) >= FOLDS):  # smaller classes always train
        members = rng.permutation(np.flatnonzero(codes == code))
        folds[members] = np.arange(len(members)) % FOLDS
    distances, results = squared_distances(X), []
    for gamma in gammas:
        kernel = gaussian(distances, gamma)
        solver, right = Solver(kernel), np.zeros(len(costs), int)
        for fold in np.unique(folds[folds >= 0]):
            rows = np.flatnonzero(folds != fold)
            held, truth = kernel[folds == fold], codes[folds == fold]
            for at, C in enumerate(costs):
                coef, offset = solver.one_versus_rest(codes, rows, C)
                scores = held @ coef + offset
                accepted = scores.max(axis=1) >= (0 if rejecting else -np.inf)
                right[at] += (accepted & (scores.argmax(axis=1) == truth)).sum()
        accuracies = right / max(1, (folds >= 0).sum())
        results += [(share, gamma, C) for share, C in zip(accuracies, costs, strict=True)]
    return max(results)


def tune(
    X: np.ndarray, codes: np.ndarray, C: float | str, gamma: float | str, rng: np.random.Generator
) -> tuple[float, float]:
    """C and γ, with whichever is "auto" chosen by cross-validation on the labelled rows."""
    median = median_squared_distance(X)
    costs = COSTS if C == "auto" else (float(C),)
    gammas = tuple(width / median for width in WIDTHS) if gamma == "auto" else (float(gamma),)
    if not 1e-4 < gammas[0] * median < 1e3:
        warnings.warn(
            f"gamma={gamma} does not suit the scale of these features, whose median squared "
            f'distance is {median:.3g}. Use gamma="auto" or rescale them.',
            AssumptionWarning,
            stacklevel=4,
        )
    if len(costs) == len(gammas) == 1:
        return costs[0], gammas[0]
    _, best_gamma, best_cost = cross_validate(X, codes, costs, gammas, int(rng.integers(2**31)))
    return best_cost, best_gamma
