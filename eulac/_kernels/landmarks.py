"""Nyström features z(x) = k(x, M)·S on landmark rows M, and when to use them."""

from collections.abc import Iterator
from numbers import Integral

import numpy as np
from scipy import linalg

from .._core.constraints import Interval, StrOptions
from .._core.rows import BLOCK_ROWS, Rows, map_blocks
from .distances import Basis, exponentiate, require_memory
from .expansion import Expansion

N_COMPONENTS = [StrOptions({"auto"}), Interval(Integral, 1, None, closed="left"), None]
MOST_EXACT_ROWS = 4000
# Directions of K_MM weaker than this would magnify the rounding in single-precision kernel values.
LEAST_PIVOT = 1e-6


def landmark_count(n_components: int | str | None, X: Rows, exact_matrices: float) -> int | None:
    """How many landmarks to use, or None for the exact solver; refuses what cannot fit."""
    rows, features = X.shape
    if n_components is None or (n_components == "auto" and rows <= MOST_EXACT_ROWS):
        require_memory(rows, exact_matrices, 'Pass n_components="auto" to stream the rows.')
        return None
    # Data with many features need more landmarks to be covered as well.
    count = (1500 if features <= 32 else 3000) if isinstance(n_components, str) else n_components
    require_memory(min(count, rows), 12, "Pass a smaller n_components.")
    return min(count, rows)


class Landmarks:
    """The landmarks that span the given rows, with the Cholesky factor of their kernel matrix."""

    def __init__(self, rows: Rows, gamma: float, laplace: bool = False):
        factor, pivots, rank, _ = linalg.lapack.dpstrf(
            Basis(rows, gamma, laplace)(rows).T, tol=LEAST_PIVOT, lower=True, overwrite_a=True
        )
        self.basis = Basis(rows[pivots[:rank] - 1].astype(float), gamma, laplace, single=True)
        self.factor = np.asfortranarray(np.tril(factor[:rank, :rank]))
        self.size = rank

    def whiten(self, columns: np.ndarray) -> np.ndarray:
        """Sᵀ·columns: sums of k(x, M) become sums of z(x)."""
        return linalg.solve_triangular(self.factor, columns, lower=True, check_finite=False)

    def whiten_gram(self, gram: np.ndarray) -> np.ndarray:
        return self.whiten(self.whiten(gram).T)

    def coefficients(self, weights: np.ndarray) -> np.ndarray:
        """S·weights: weights on z(x) become coefficients of k(x, M)."""
        return linalg.solve_triangular(self.factor, weights, lower=True, trans="T")

    def expansion(self, weights: np.ndarray) -> Expansion:
        basis = self.basis
        return Expansion.build(
            basis.centres, basis.gamma, self.coefficients(weights), basis.laplace
        )

    def moments(
        self, X: Rows, rows: np.ndarray, progress: str | None = None
    ) -> tuple[np.ndarray, np.ndarray]:
        """The sums of k·kᵀ and of k over the given rows, where k = k(x, M)."""

        def of_block(block: np.ndarray) -> np.ndarray:
            kernel, done = np.empty((len(block), self.size + 1)), 0
            kernel[:, -1] = 1  # so that one product gives both sums
            for exponents in self.basis.cached_exponents(X[block]):
                few = slice(done, done := done + len(exponents))
                kernel[few, :-1] = exponentiate(exponents, self.basis.laplace)
            return kernel.T @ kernel

        sums = np.zeros((self.size + 1, self.size + 1))
        for more in map_blocks(of_block, list(index_blocks(rows, 2 * BLOCK_ROWS)), progress):
            sums += more
        return sums[:-1, :-1], sums[:-1, -1]


def index_blocks(rows: np.ndarray, size: int = BLOCK_ROWS) -> Iterator[np.ndarray]:
    return (rows[start : start + size] for start in range(0, len(rows), size))
