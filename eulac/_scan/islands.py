"""Small clusters of unlabelled rows that lie apart from every labelled row.

The estimators work on samples of some thousand rows, in which such a cluster would be lost. So all
of its rows are fitted on beside a part of the others, and the shares are weighed back afterwards.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse, stats
from scipy.sparse.csgraph import connected_components

from .._core.rows import Rows, subsample
from .._geometry.neighbours import nearest
from .sketch import sketch

LEAST_ROWS, OTHER_ROWS = 25_000, 10_000  # of a batch that is searched; fitted beside its islands
MOST_LABELLED, MOST_CANDIDATES = 5000, 4000
RARE = 0.02  # a larger class needs no help
NEIGHBOURS, LEAST_SIZE = 10, 25


@dataclass
class Focus:
    """The rows to fit on."""

    rows: np.ndarray
    weights: np.ndarray  # the unlabelled rows that each stands for; 0 on a labelled row
    on_island: np.ndarray

    @classmethod
    def whole(cls, codes: np.ndarray) -> Self:
        return cls(np.arange(len(codes)), (codes < 0).astype(float), np.zeros(len(codes), bool))

    def weighed(self, new: np.ndarray, interval: np.ndarray) -> np.ndarray:
        """The new share's interval among all unlabelled rows, from that among these."""
        if not self.on_island.any():
            return interval
        total, hidden = self.weights.sum(), self.weights > 0
        low, high = np.clip(interval + self.weights @ new / total - new[hidden].mean(), 0, 1)
        apart = stats.binomtest(int(np.sum(new & self.on_island)), round(total))
        return np.array([max(low, apart.proportion_ci().low), high])


def focus(X: Rows, codes: np.ndarray, seed: int) -> Focus:
    """All rows, unless there are islands."""
    rng, hidden, on_island = np.random.default_rng(seed), codes < 0, np.zeros(len(codes), bool)
    if hidden.sum() >= LEAST_ROWS:
        on_island[hidden] = islands(X, codes, rng)
    if not on_island.any():
        return Focus.whole(codes)
    others, weights = np.flatnonzero(hidden & ~on_island), on_island.astype(float)
    weights[rng.choice(others, OTHER_ROWS, replace=False)] = len(others) / OTHER_ROWS
    rows = np.flatnonzero(~hidden | (weights > 0))
    return Focus(rows, weights[rows], on_island[rows])


def islands(X: Rows, codes: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Whether each unlabelled row is on one."""
    chosen = np.flatnonzero(codes >= 0)
    chosen = chosen[subsample(codes[chosen], MOST_LABELLED, rng)]
    known, batch = _in_class_units(sketch(X[chosen]), codes[chosen], sketch(X[codes < 0]))
    found = np.zeros(len(batch), bool)
    if len(known) < 2:
        return found

    # The labelled rows show how lonely a known row can be. The margin grows with their tail.
    usual, extreme = np.quantile(_gaps(known, known, np.arange(len(known))), [0.9, 0.999])
    cut = extreme * np.sqrt(min(4, extreme / (usual + 1e-30)))
    gaps = _gaps(batch, known, np.full(len(batch), -1))
    if not LEAST_SIZE / 2 <= np.sum(gaps > cut) <= RARE * len(batch):
        return found

    # A known class's stragglers have their neighbours further in. An island's rows have each other.
    far = np.argsort(-gaps)[: min(MOST_CANDIDATES, int(RARE * len(batch)))]
    neighbours = nearest(batch[far], NEIGHBOURS, batch, far)
    is_core = np.isin(neighbours, far).mean(axis=1) > 0.5
    core, neighbours = far[is_core], neighbours[is_core]
    source, rank = np.nonzero(np.isin(neighbours, core))
    links = np.ones(len(source)), (core[source], neighbours[source, rank])
    parts = connected_components(sparse.coo_matrix(links, (len(batch),) * 2), directed=False)[1]
    for part in np.flatnonzero(np.bincount(parts) >= LEAST_SIZE):
        found[parts == part] = np.median(gaps[parts == part]) > cut
    return found


def _in_class_units(
    known: np.ndarray, codes: np.ndarray, batch: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    means = np.array([known[codes == code].mean(axis=0) for code in range(codes.max() + 1)])
    variances = np.mean((known - means[codes]) ** 2, axis=0)
    origin, unit = means.mean(axis=0), np.sqrt(variances + (0.1 * variances.mean() or 1))
    return ((known - origin) / unit).clip(-1e6, 1e6), ((batch - origin) / unit).clip(-1e6, 1e6)


def _gaps(rows: np.ndarray, others: np.ndarray, own: np.ndarray) -> np.ndarray:
    return np.linalg.norm(rows - others[nearest(rows, 1, others, own)[:, 0]], axis=1)
