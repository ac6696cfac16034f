"""Kernel ridge regression on all rows, with leave-one-out scores for any targets."""

import numpy as np
from scipy import linalg

from ._expansion import Expansion
from ._kernel import gaussian
from ._rows import Rows, twin_sums


def hold_out(
    fitted: np.ndarray, targets: np.ndarray, leverage: np.ndarray, groups: np.ndarray
) -> np.ndarray:
    """Each row's scores from the fit without it and its twins: (ŷ - h·ΣT)/(1 - g·h)."""
    kept = np.maximum(1 - np.bincount(groups)[groups] * leverage, 1e-6)
    return (fitted - leverage[:, None] * twin_sums(groups, targets)) / kept[:, None]


class ExactRidge:
    """Keeps A = (K + ridge·I)⁻¹, after which new targets cost one product."""

    def __init__(
        self, X: Rows, distances: np.ndarray, gamma: float, ridge: float, groups: np.ndarray
    ):
        self.X, self.gamma, self.ridge, self.groups = X, gamma, ridge, groups
        # Single precision is twice as fast, and safe while the ridge dwarfs its rounding.
        single = ridge > 2e-6 * len(distances)
        matrix = gaussian(distances.astype(np.float32 if single else float), gamma, in_place=True)
        matrix.flat[:: len(matrix) + 1] += ridge
        factorise, invert = linalg.get_lapack_funcs(("potrf", "potri"), (matrix,))
        factor, failed = factorise(matrix.T, lower=True, overwrite_a=True, clean=False)
        if failed:
            raise linalg.LinAlgError("The kernel matrix is not positive definite.")
        self._lower_inverse = invert(factor, lower=True, overwrite_c=True)[0]
        self._leverage = 1 - ridge * self._lower_inverse.diagonal().astype(float)

    def _coefficients(self, targets: np.ndarray) -> np.ndarray:
        multiply = linalg.get_blas_funcs("symm", (self._lower_inverse,))
        return multiply(1.0, self._lower_inverse, targets, lower=True).astype(float)

    def held_out(self, targets: np.ndarray) -> np.ndarray:
        fitted = targets - self.ridge * self._coefficients(targets)
        return hold_out(fitted, targets, self._leverage, self.groups)

    def expansion(self, targets: np.ndarray) -> Expansion:
        return Expansion.build(self.X.astype(float), self.gamma, self._coefficients(targets))
