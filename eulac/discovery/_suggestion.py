"""Which rows are most worth labelling."""

import numpy as np

from .._geometry.neighbours import nearest
from .._kernels.distances import squared_distances
from ._numbering import KNOWN, SCATTERED

MOST_CANDIDATES, MOST_EXEMPLARS = 500, 25
SCATTERED_WEIGHT, SUSPECT_WEIGHT = 0.25, 0.4  # of a group of their size; of all groups together
MOST_DOUBTED, MOST_POOLED = 2000, 10_000
COMPANIONS, CROWD, SUSPECTS = 20, 25, 6


def typical_first(Z: np.ndarray) -> np.ndarray:
    return np.argsort(((Z - Z.mean(axis=0)) ** 2).sum(axis=1), kind="stable")


def _varied_first(Z: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Rows in an order in which each brings the others as near to a chosen row as it can."""
    pool = rng.permutation(len(Z))[:MOST_CANDIDATES]
    distances = squared_distances(Z[pool])
    reach, chosen = np.full(len(pool), np.inf), list[int]()
    for _ in range(min(MOST_EXEMPLARS, len(pool))):
        costs = np.minimum(distances, reach).sum(axis=1)
        costs[chosen] = np.inf
        chosen.append(int(costs.argmin()))
        reach = np.minimum(reach, distances[chosen[-1]])
    rest = rng.permutation(np.setdiff1d(np.arange(len(Z)), pool[chosen]))
    return np.r_[pool[chosen], rest]


def _suspects(
    Z: np.ndarray, rows: np.ndarray, novelty: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """Which of the ``rows``, all called known, lie most with each other and away from labels.

    A new class that is a near twin of a known one hides there.
    """
    doubted = np.argsort(-novelty, kind="stable")[:MOST_DOUBTED]
    pool = np.union1d(rng.permutation(len(Z))[:MOST_POOLED], rows[doubted])
    own = np.searchsorted(pool, rows[doubted])
    around = pool[nearest(Z[pool[own]], COMPANIONS, Z[pool], own)]
    crowded = doubted[np.argsort(-np.isin(around, rows).sum(axis=1), kind="stable")[:CROWD]]
    return crowded[_varied_first(Z[rows[crowded]], rng)[:SUSPECTS]]


def labelling_order(
    Z: np.ndarray,
    hidden: np.ndarray,
    groups: np.ndarray,
    novelty: np.ndarray,
    rng: np.random.Generator,
) -> np.ndarray:
    """The ``hidden`` rows: one of each group; groups, scattered and suspect rows in turn; the rest.

    Turns go by the root of a group's size, so that small groups get enough rows to be learned.
    """
    turns, total = np.full(len(hidden), np.inf), 0.0
    for number in np.unique(groups[groups != KNOWN]):
        rows = np.flatnonzero(groups == number)
        rank = np.arange(len(rows)) + (number == SCATTERED)
        weight = np.sqrt(len(rows)) * (SCATTERED_WEIGHT if number == SCATTERED else 1)
        turns[rows[_varied_first(Z[hidden[rows]], rng)]] = (rank + 1e-6) / weight
        total += weight
    if len(known := np.flatnonzero(groups == KNOWN)):
        rows = known[_suspects(Z, hidden[known], novelty[known], rng)]
        turns[rows] = np.arange(1, len(rows) + 1) / (SUSPECT_WEIGHT * max(total, 1))
    return hidden[np.lexsort((-novelty, turns))]
