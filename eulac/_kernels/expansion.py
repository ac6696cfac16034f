"""A fitted kernel function, and how far from the training rows it can be trusted."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from .._core.rows import Rows, block_slices, cached_slices, map_blocks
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
        basis = Basis(self.centres, self.gamma)
        values, remoteness = np.empty((X.shape[0], self.coef.shape[1])), np.empty(X.shape[0])

        def fill(rows: slice) -> None:
            exponents = basis.exponents(X[rows])
            remoteness[rows] = -exponents.max(axis=1) / self.reach
            if values.size:
                values[rows] = exponentiate(exponents, self.laplace) @ self.coef

        list(map_blocks(fill, cached_slices(X.shape[0], self.centres)))
        return values, remoteness

    def held_out_remoteness(self, X: Rows) -> np.ndarray:
        """The remoteness from the centres that do not equal the row."""
        basis = Basis(self.centres, self.gamma)
        gaps = map_blocks(lambda rows: _gaps(basis.exponents(X[rows])), block_slices(X.shape[0]))
        return np.concatenate(list(gaps)) / self.reach


def _gaps(exponents: np.ndarray) -> np.ndarray:
    """γ·distance² to the nearest centre that does not equal the row."""
    return -exponents.max(axis=1, where=exponents < -1e-9, initial=-MOST_REACH)
