"""Carrying the groups over to other rows, by a vote of their neighbours."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ._graph import nearest
from ._numbering import SCATTERED

NEIGHBOURS = 12
USUAL_VOTERS, LEAST_PER_PART = 4000, 150
FENCE, LEAST_FENCE = 3.0, 1.2  # in interquartile ranges; as a ratio to the upper quartile


@dataclass(frozen=True)
class Voters:
    Z: np.ndarray
    parts: np.ndarray  # a known class, K + a group, or SCATTERED
    reach: np.ndarray  # for each group, the largest gap between a row and its nearest member

    @classmethod
    def chosen(cls, Z: np.ndarray, parts: np.ndarray, known: int, rng: np.random.Generator) -> Self:
        kept, reach = [], []
        for part in np.unique(parts):
            rows = rng.permutation(np.flatnonzero(parts == part))
            kept.append(rows[: max(LEAST_PER_PART, len(rows) * USUAL_VOTERS // len(Z))])
            reach.append(_fence(Z[kept[-1]]))
        numbers, rows = np.unique(parts), np.concatenate(kept)
        usual = np.median(np.array(reach)[(numbers >= 0) & (numbers < known)])
        return cls(Z[rows], parts[rows], np.maximum(np.array(reach)[numbers >= known], usual))

    def renumbered(self, old: np.ndarray, new: np.ndarray, known: int) -> Self:
        """With the numbers that some rows' groups were given. A group without one is scattered."""
        numbers = np.r_[:known, np.full(len(self.reach), SCATTERED)]
        numbers[known + old[old >= 0]] = known + new[old >= 0]
        reach = np.empty(new.max(initial=-1) + 1)
        reach[new[old >= 0]] = self.reach[old[old >= 0]]
        return type(self)(
            self.Z, np.where(self.parts < 0, SCATTERED, numbers[self.parts.clip(0)]), reach
        )

    def vote(self, Z: np.ndarray, known: int) -> tuple[np.ndarray, np.ndarray]:
        """The shares of the known classes and of "new", and the group that a new row would join."""
        found, rows = nearest(Z, NEIGHBOURS, self.Z), np.arange(len(Z))
        weights = 1 / np.arange(1, found.shape[1] + 1)
        scattered = known + len(self.reach)
        parts = np.where(self.parts == SCATTERED, scattered, self.parts)[found]
        shares = np.zeros((len(Z), scattered + 1))
        for part, weight in zip(parts.T, weights / weights.sum(), strict=True):
            shares[rows, part] += weight
        groups = shares[:, known:].argmax(axis=1)
        member = parts == known + groups[:, None]
        gaps = np.linalg.norm(Z - self.Z[found[rows, member.argmax(axis=1)]], axis=1)
        joins = member.any(axis=1) & (gaps <= np.append(self.reach, -1)[groups])
        shares[:, known] = shares[rows, known + groups]
        return shares[:, : known + 1], np.where(joins, groups, SCATTERED)


def _fence(Z: np.ndarray) -> float:
    """Tukey's far fence for the distance from a row to its last voter."""
    if len(Z) < 2:
        return 0.0
    gaps = np.linalg.norm(Z - Z[nearest(Z, NEIGHBOURS)[:, -1]], axis=1)
    low, high = np.quantile(gaps, [0.25, 0.75])
    return float(max(high + FENCE * (high - low), LEAST_FENCE * high))
