"""Louvain's search for communities (Blondel et al., 2008), around classes that are known.

It maximises the weight of the links within communities, less

- volume² / (2·scale) for each community, which is modularity's term;
- the ``penalty`` of each row in a known class;
- CROWDING·(volume - size)² / size for each known class that outgrows its expected size.

Communities 0..K-1 are the known classes. Pinned rows stay in theirs, so those never merge.
"""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from scipy import sparse

from .._core.jit import njit
from ._graph import between

CROWDING, MOST_SWEEPS = 0.3, 30
UNLINKED_MERGE_PENALTY = 1e6  # the price of a merge without any link


@dataclass(frozen=True)
class Network:
    graph: sparse.csr_matrix
    volumes: np.ndarray  # the rows that each node stands for
    pins: np.ndarray  # each node's known class, or -1 if it is free
    penalty: np.ndarray
    expected_sizes: np.ndarray  # each known class's expected volume

    @classmethod
    def free(cls, graph: sparse.csr_matrix) -> Self:
        """Without known classes."""
        rows = graph.shape[0]
        return cls(graph, np.ones(rows), np.full(rows, -1), np.zeros(rows), np.empty(0))

    def contracted(self, parts: np.ndarray) -> Self:
        numbers = np.arange(parts.max() + 1)
        return replace(
            self,
            graph=between(self.graph, parts),
            volumes=np.bincount(parts, self.volumes),
            pins=np.where(numbers < len(self.expected_sizes), numbers, -1),
            penalty=np.bincount(parts, self.penalty),
        )

    def communities(self, scale: float, rng: np.random.Generator) -> np.ndarray:
        alone = len(self.expected_sizes) + np.arange(len(self.pins))
        parts = self.settled(np.where(self.pins >= 0, self.pins, alone), scale, rng)
        if parts.max() + 1 == len(parts):
            return parts
        return self.settled(self.contracted(parts).communities(scale, rng)[parts], scale, rng)

    def settled(self, parts: np.ndarray, scale: float, rng: np.random.Generator) -> np.ndarray:
        """After moving free nodes, one at a time, until no move gains. Numbers have no gaps."""
        parts, graph = parts.astype(np.int64), self.graph
        _move(
            graph.indptr,
            graph.indices,
            graph.data,
            self.volumes,
            self.penalty,
            self.expected_sizes,
            float(scale),
            rng.permutation(np.flatnonzero(self.pins < 0)),
            parts,
        )
        return np.unique(parts, return_inverse=True)[1]

    def merged(self, parts: np.ndarray, count: int, scale: float) -> np.ndarray:
        """After the cheapest merges that leave ``count`` communities."""
        known, small = len(self.expected_sizes), self.contracted(parts)
        links, volumes, penalty = small.graph.toarray(), small.volumes, small.penalty
        names = np.arange(len(links))
        while (groups := np.unique(names[known:][names[known:] >= known])).size > count - known:
            own = volumes[groups, None]
            gains = (
                links[groups]
                - own * volumes / scale
                - UNLINKED_MERGE_PENALTY * (links[groups] == 0)
            )
            gains[:, :known] -= penalty[groups, None]
            gains[:, :known] -= _crowding_cost.py_func(volumes[:known], own, self.expected_sizes)
            gains[:, names != np.arange(len(names))] = -np.inf
            gains[np.arange(len(groups)), groups] = -np.inf
            at, into = np.unravel_index(gains.argmax(), gains.shape)
            for totals in (links, links.T, volumes, penalty):
                totals[into] += totals[groups[at]]
            names[names == groups[at]] = into
        return np.unique(names[parts], return_inverse=True)[1]


@njit()
def _crowding_cost(present: Any, added: Any, expected_sizes: Any) -> Any:
    before, after = (
        np.maximum(present - expected_sizes, 0),
        np.maximum(present + added - expected_sizes, 0),
    )
    return CROWDING * (after**2 - before**2) / expected_sizes


@njit()
def _move(
    starts: np.ndarray,
    ends: np.ndarray,
    weights: np.ndarray,
    volumes: np.ndarray,
    penalty: np.ndarray,
    expected_sizes: np.ndarray,
    scale: float,
    order: np.ndarray,
    parts: np.ndarray,
) -> None:
    totals = np.zeros(parts.max() + 1)
    for node in range(len(parts)):
        totals[parts[node]] += volumes[node]
    links, met = np.zeros(len(totals)), np.empty(len(parts) + 1, np.int64)
    stirred = np.ones(len(parts), np.bool_)
    for _ in range(MOST_SWEEPS):
        for node in order:
            if not stirred[node]:
                continue
            stirred[node] = False
            own, volume = parts[node], volumes[node]
            totals[own] -= volume
            met[0], count = own, 1
            for edge in range(starts[node], starts[node + 1]):
                part = parts[ends[edge]]
                if links[part] == 0 and part != own:
                    met[count] = part
                    count += 1
                if ends[edge] != node:
                    links[part] += weights[edge]
            best, most = own, -np.inf
            for at in range(count):
                part = met[at]
                gain = links[part] - volume * totals[part] / scale
                if part < len(expected_sizes):
                    gain -= penalty[node] + _crowding_cost(
                        totals[part], volume, expected_sizes[part]
                    )
                if gain > most + 1e-12:
                    best, most = part, gain
                links[part] = 0
            totals[best] += volume
            if best != own:
                parts[node] = best
                for edge in range(starts[node], starts[node + 1]):
                    stirred[ends[edge]] = True
