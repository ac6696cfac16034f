"""Carrying the groups over to other rows, by a vote of their neighbours."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from sklearn.utils.extmath import row_norms

from .._geometry.neighbours import nearest
from ._numbering import SCATTERED

NEIGHBOURS, COMPANY = 20, 3
USUAL_VOTERS, LEAST_PER_PART = 6000, 150
FENCE, LEAST_FENCE = 3.0, 1.2  # in interquartile ranges; as a ratio to the upper quartile


@dataclass(frozen=True)
class Voters:
    Z: np.ndarray
    parts: np.ndarray  # a known class, K + a group, or SCATTERED
    reach: np.ndarray  # the distance beyond which each has no vote

    @classmethod
    def chosen(cls, Z: np.ndarray, parts: np.ndarray, known: int, rng: np.random.Generator) -> Self:
        """Some rows of every part, but none that lies out of the reach of its fellows."""
        kept, gaps, fences = [], [], []
        for part in range(parts.max() + 1):
            rows = rng.permutation(np.flatnonzero(parts == part))
            kept.append(rows[: max(LEAST_PER_PART, len(rows) * USUAL_VOTERS // len(Z))])
            gap, fence = _gaps_and_fence(Z[kept[-1]])
            gaps.append(gap)
            fences.append(fence)
        usual = np.median(fences[:known])
        rows = np.concatenate(kept)
        reach = np.maximum(fences, usual)
        rows = rows[np.concatenate(gaps) <= reach[parts[rows]]]
        rows = np.r_[rows, rng.permutation(np.flatnonzero(parts == SCATTERED))[:USUAL_VOTERS]]
        return cls(Z[rows], parts[rows], np.where(parts < 0, usual, reach[parts.clip(0)])[rows])

    def renumbered(self, old: np.ndarray, new: np.ndarray, known: int) -> Self:
        """With the numbers that some rows' groups were given. A group without one is scattered."""
        numbers = np.r_[:known, np.full(self.parts.max() + 1, SCATTERED)]
        numbers[known + old[old >= 0]] = known + new[old >= 0]
        parts = np.where(self.parts < 0, SCATTERED, numbers[self.parts.clip(0)])
        return type(self)(self.Z, parts, self.reach)

    def vote(self, Z: np.ndarray, known: int) -> tuple[np.ndarray, np.ndarray]:
        """The shares of the known classes and of "new", and the group that a new row would join."""
        found, rows = nearest(Z, NEIGHBOURS, self.Z), np.arange(len(Z))
        weights = 1 / np.arange(1, found.shape[1] + 1)
        # Scattered rows come first among the new ones, so a row without any vote is one of them.
        columns = np.where(self.parts < 0, known, self.parts + (self.parts >= known))
        shares = np.zeros((len(Z), max(known, columns.max()) + 1))
        for voters, weight in zip(found.T, weights / weights.sum(), strict=True):
            heard = row_norms(Z - self.Z[voters]) <= self.reach[voters]
            shares[rows, columns[voters]] += weight * heard
        best = shares[:, known:].argmax(axis=1)
        shares[:, known] = shares[rows, known + best]
        return shares[:, : known + 1], np.where(best > 0, best - 1, SCATTERED)


def _gaps_and_fence(Z: np.ndarray) -> tuple[np.ndarray, float]:
    """Each row's distance to some company, and Tukey's far fence for that to a last voter."""
    if len(Z) < 2:
        return np.zeros(len(Z)), 0.0
    found = nearest(Z, NEIGHBOURS)
    low, high = np.quantile(row_norms(Z - Z[found[:, -1]]), [0.25, 0.75])
    gaps = row_norms(Z - Z[found[:, :COMPANY][:, -1]])
    return gaps, float(max(high + FENCE * (high - low), LEAST_FENCE * high))
