"""Gaussian support vector machines from LIBSVM on precomputed kernels, and their tuning."""

import ctypes
import warnings
from dataclasses import dataclass
from typing import Self

import numpy as np
from libsvm import svm

from eulac import AssumptionWarning
from eulac.toolkit import median_squared_distance, shared, squared_distances

COSTS = (1.0, 10.0, 100.0)
WIDTHS = (0.25, 0.5, 1.0, 2.0, 4.0, 8.0)  # γ times the median squared distance
FOLDS = 3


def gaussian(distances: np.ndarray, gamma: float) -> np.ndarray:
    return np.exp(np.maximum(-gamma * distances, -60))  # subnormal numbers are slow


class Solver:
    """A kernel matrix in LIBSVM's layout, built once for any number of machines on its rows.

    LIBSVM's own ``svm_problem`` converts the matrix in Python at each call, which takes longer
    than solving.
    """

    def __init__(self, kernel: np.ndarray, tol: float = 1e-3):
        self.size, self.tol = len(kernel), tol
        # A row is its 1-based number, its kernel values and an end mark.
        self._nodes = np.zeros((self.size, self.size + 2), dtype=np.dtype(svm.svm_node))
        self._nodes["index"] = [*range(self.size + 1), -1]
        self._nodes["value"][:, 0] = np.arange(1, self.size + 1)
        self._nodes["value"][:, 1:-1] = kernel

    def _train(self, rows: np.ndarray, y: np.ndarray, options: str) -> tuple[np.ndarray, float]:
        pointers = (self._nodes.ctypes.data + rows * self._nodes.strides[0]).astype(np.uintp)
        problem = svm.svm_problem.__new__(svm.svm_problem)
        problem.l = len(rows)
        problem.y = y.ctypes.data_as(ctypes.POINTER(ctypes.c_double))
        problem.x = pointers.ctypes.data_as(ctypes.POINTER(ctypes.POINTER(svm.svm_node)))
        settings = svm.svm_parameter(f"-q -t 4 -h 0 -e {self.tol} {options}")
        model = svm.toPyModel(svm.libsvm.svm_train(problem, settings))
        coef = np.zeros(self.size)
        coef[rows[np.array(model.sv_indices[: model.l], int) - 1]] = model.sv_coef[0][: model.l]
        return coef, -model.rho[0]

    def one_versus_rest(
        self, codes: np.ndarray, rows: np.ndarray, C: float
    ) -> tuple[np.ndarray, np.ndarray]:
        """Coefficients (all rows × classes) and offsets of machines trained on ``rows``."""
        machines = [
            self._train(rows, np.where(codes[rows] == code, 1.0, -1.0), f"-s 0 -c {C}")
            for code in range(codes.max() + 1)
        ]
        return np.column_stack([coef for coef, _ in machines]), np.array([b for _, b in machines])

    def one_class(self, rows: np.ndarray, nu: float) -> tuple[np.ndarray, float]:
        return self._train(rows, np.ones(len(rows)), f"-s 2 -n {nu}")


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
        solver = Solver(kernel)
        for C in costs:
            right = 0
            for fold in np.unique(folds[folds >= 0]):
                coef, offset = solver.one_versus_rest(codes, np.flatnonzero(folds != fold), C)
                scores = kernel[folds == fold] @ coef + offset
                accepted = scores.max(axis=1) >= (0 if rejecting else -np.inf)
                right += (accepted & (scores.argmax(axis=1) == codes[folds == fold])).sum()
            results.append((right / max(1, (folds >= 0).sum()), gamma, C))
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
