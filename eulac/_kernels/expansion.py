"""A fitted kernel function, and how far from the training rows it can be trusted."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from .._core.rows import Rows, block_slices, map_blocks
from .distances import Basis, exponentiate

# Bounds on the reach, as γ·distance². At the lower one the kernel has fallen to 0.001.
LEAST_REACH, MOST_REACH = np.log(1000), 30.0


@dataclass
class Expansion:
    """f(x) = Σ_i coef[i]·k(x, centres[i]), with one column of ``coef`` per output."""

    centres: Rows
    gamma: float
    laplace: bool
    coef: np.ndarray
    reach: float  # beyond this γ·distance² from every centre, f says nothing
    norms: np.ndarray  # each output's norm in the kernel's space, which also bounds |f|

    @classmethod
    def build(cls, centres: Rows, gamma: float, coef: np.ndarray, laplace: bool = False) -> Self:
        basis = Basis(centres, gamma)

        def at_centres(rows: slice) -> tuple[np.ndarray, np.ndarray]:
            exponents = basis.exponents(centres[rows])
            gaps = _gaps(exponents)
            return exponentiate(exponents, laplace) @ coef, gaps

        blocks = map_blocks(at_centres, block_slices(len(coef)))
        values, gaps = map(np.concatenate, zip(*blocks, strict=True))
        # Sparse centres need a longer reach, or ordinary rows between them would be called far.
        reach = np.clip(2 * np.quantile(gaps, 0.95), LEAST_REACH, MOST_REACH)
        norms = np.sqrt(np.maximum((coef * values).sum(axis=0), 0))
        return cls(centres, float(gamma), laplace, coef, float(reach), norms)

    def evaluate(self, X: Rows) -> tuple[np.ndarray, np.ndarray]:
        """f(X), and each row's remoteness, which exceeds 1 beyond the reach."""

        def both(exponents: np.ndarray) -> np.ndarray:
            remoteness = self._remoteness(exponents)
            return np.column_stack([exponentiate(exponents, self.laplace) @ self.coef, remoteness])

        found = self._by_rows(both, X)
        return found[:, :-1], found[:, -1]

    def values(self, X: Rows) -> np.ndarray:
        """f(X) alone. It is quicker for each row, but waits for numba's import."""
        from .compiled import exponentiate_compiled

        def of_exponents(exponents: np.ndarray) -> np.ndarray:
            return exponentiate_compiled(np.ascontiguousarray(exponents), self.laplace) @ self.coef

        return self._by_rows(of_exponents, X)

    def remoteness(self, X: Rows) -> np.ndarray:
        return self._by_rows(self._remoteness, X)

    def held_out_remoteness(self, X: Rows) -> np.ndarray:
        """The remoteness from the centres that do not equal the row."""
        return self._by_rows(_gaps, X) / self.reach

    def _remoteness(self, exponents: np.ndarray) -> np.ndarray:
        return -exponents.max(axis=1) / self.reach

    def _by_rows(self, work: Callable[[np.ndarray], np.ndarray], X: Rows) -> np.ndarray:
        """``work`` turns some rows' exponents into a result for each of them."""
        basis = Basis(self.centres, self.gamma)

        def of_block(rows: slice) -> np.ndarray:
            return np.concatenate([*map(work, basis.cached_exponents(X[rows]))])

        nothing = work(np.empty((0, len(self.coef))))
        return np.concatenate([nothing, *map_blocks(of_block, block_slices(X.shape[0]))])


def _gaps(exponents: np.ndarray) -> np.ndarray:
    """γ·distance² to the nearest centre that does not equal the row."""
    return -exponents.max(axis=1, where=exponents < -1e-9, initial=-MOST_REACH)
