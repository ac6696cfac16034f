"""Whether a community of unlabelled rows is a group at all."""

import numpy as np
from scipy import sparse, stats

from ._graph import membership
from ._opinion import Opinion

LEAST_SIZE, LEAST_COHESION, CLOSEST = 8, 0.4, 5
PROOF, HINT = 1e-5, 0.05


def chances(graph: sparse.csr_matrix, parts: np.ndarray, opinion: Opinion) -> np.ndarray:
    """For each part, the chance that a piece of a known class would hold so few labelled rows.

    A row lies in a part if most of its links to unlabelled rows lead there, whatever its label.
    """
    hidden = opinion.codes < 0
    links = graph @ membership(np.where(hidden, parts, -1), parts.max() + 1)
    inside = sparse.diags(1 / np.maximum(np.ravel(links.sum(axis=1)), 1e-12)) @ links > 0.5
    labelled, total = np.ravel(inside[~hidden].sum(axis=0)), np.ravel(inside.sum(axis=0))
    return stats.binom.cdf(labelled, total, np.sum(~hidden) / opinion.room.sum())


def cohesions(neighbours: np.ndarray, parts: np.ndarray) -> np.ndarray:
    """For each part, the share of its rows' closest neighbours that lie in it."""
    within = (parts[neighbours[:, :CLOSEST]] == parts[:, None]).mean(axis=1)
    return np.bincount(parts, within) / np.bincount(parts)


def unsound(
    graph: sparse.csr_matrix, neighbours: np.ndarray, parts: np.ndarray, opinion: Opinion
) -> np.ndarray:
    """True for the parts that are too small, too loose, or may be a piece of a known class."""
    known, chance = len(opinion.room), chances(graph, parts, opinion)
    solid = (np.bincount(parts) >= LEAST_SIZE) & (cohesions(neighbours, parts) >= LEAST_COHESION)
    established = opinion.established or np.any((solid & (chance < PROOF))[known:])
    sound = solid & (chance < (HINT if established else PROOF))
    return ~sound & (np.arange(len(sound)) >= known)
