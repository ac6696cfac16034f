"""Which rows are most worth labelling."""

import numpy as np

from .._kernels.distances import squared_distances
from ._numbering import KNOWN, SCATTERED

MOST_CANDIDATES, MOST_EXEMPLARS = 500, 25
SCATTERED_WEIGHT = 0.25


def typical_first(Z: np.ndarray) -> np.ndarray:
    return np.argsort(((Z - Z.mean(axis=0)) ** 2).sum(axis=1), kind="stable")


def _varied_first(Z: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Rows in an order in which each brings the others as near to a chosen row as it can."""
    pool = rng.permutation(len(Z))[:MOST_CANDIDATES]
    distances = squared_distances(Z[pool])
    nearest, chosen = np.full(len(pool), np.inf), list[int]()
    for _ in range(min(MOST_EXEMPLARS, len(pool))):
        costs = np.minimum(distances, nearest).sum(axis=1)
        costs[chosen] = np.inf
        chosen.append(int(costs.argmin()))
        nearest = np.minimum(nearest, distances[chosen[-1]])
    rest = rng.permutation(np.setdiff1d(np.arange(len(Z)), pool[chosen]))
    return np.r_[pool[chosen], rest]


def labelling_order(
    Z: np.ndarray, groups: np.ndarray, novelty: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """All rows: one of each group, then the groups' and the scattered rows in turn, then the rest.

    Turns go by the root of a group's size, so that small groups get enough rows to be learned.
    """
    turns = np.empty(len(Z))
    for number in np.unique(groups[groups != KNOWN]):
        rows = np.flatnonzero(groups == number)
        rank = np.arange(len(rows)) + (number == SCATTERED)
        weight = np.sqrt(len(rows)) * (SCATTERED_WEIGHT if number == SCATTERED else 1)
        turns[rows[_varied_first(Z[rows], rng)]] = (rank + 1e-6) / weight
    return np.lexsort((np.where(groups == KNOWN, -novelty, turns), groups == KNOWN))
