"""Whether a community of unlabelled rows is a group at all."""

import numpy as np
from scipy import sparse, stats

from ._graph import between, membership, nearest
from ._opinion import Opinion

LEAST_SIZE, LEAST_COHESION, CLOSEST = 8, 0.4, 5
PROOF, LENIENCE = 1e-5, 2
THIN, NO_CLOSER = 3.0, 0.5


def chances(graph: sparse.csr_matrix, parts: np.ndarray, opinion: Opinion) -> np.ndarray:
    """For each part, the chance that a piece of a known class would hold so few labelled rows.

    A row lies in a part if most of its links to unlabelled rows lead there, whatever its label.
    """
    hidden = opinion.codes < 0
    links = graph @ membership(np.where(hidden, parts, -1), parts.max() + 1)
    inside = sparse.diags(1 / np.maximum(np.ravel(links.sum(axis=1)), 1e-12)) @ links > 0.5
    labelled, total = np.ravel(inside[~hidden].sum(axis=0)), np.ravel(inside.sum(axis=0))
    # Where the classes' shares have changed, the labelled share is that of the adjacent ones.
    contact = between(graph, parts)[:, : len(opinion.room)].toarray() + 1e-9 * opinion.room
    rates = contact @ (np.bincount(opinion.codes[~hidden]) / opinion.room) / contact.sum(axis=1)
    return stats.binom.cdf(labelled, total, rates.clip(0, 1))


def cohesions(neighbours: np.ndarray, parts: np.ndarray) -> np.ndarray:
    """For each part, the share of its rows' closest neighbours that lie in it."""
    within = (parts[neighbours[:, :CLOSEST]] == parts[:, None]).mean(axis=1)
    return np.bincount(parts, within) / np.bincount(parts)


def thin(Z: np.ndarray, neighbours: np.ndarray, parts: np.ndarray, opinion: Opinion) -> np.ndarray:
    """True for the parts whose rows are far apart, and hardly closer than to the known classes."""
    gaps = np.linalg.norm(Z - Z[neighbours[:, :CLOSEST][:, -1]], axis=1)
    labelled = opinion.codes >= 0
    wide = np.flatnonzero(gaps > THIN * np.quantile(gaps[labelled], 0.75))
    known = Z[labelled][nearest(Z[wide], 1, Z[labelled])[:, 0]]
    stray = wide[gaps[wide] > NO_CLOSER * np.linalg.norm(Z[wide] - known, axis=1)]
    return np.bincount(parts[stray], minlength=parts.max() + 1) > np.bincount(parts) / 2


def unsound(
    Z: np.ndarray,
    graph: sparse.csr_matrix,
    neighbours: np.ndarray,
    parts: np.ndarray,
    opinion: Opinion,
) -> np.ndarray:
    """True for the parts that are too small, too loose, or may be a piece of a known class."""
    known, chance = len(opinion.room), chances(graph, parts, opinion)
    sizes, group = np.bincount(parts), np.arange(len(chance)) >= known
    solid = (sizes >= LEAST_SIZE) & (cohesions(neighbours, parts) >= LEAST_COHESION)
    solid &= ~thin(Z, neighbours, parts, opinion)
    # The more rows are surely new, the less proof one more group needs.
    proven = sizes[group & solid & (chance < PROOF)].sum() / np.sum(opinion.codes < 0)
    return group & ~(solid & (chance < max(PROOF, max(proven, opinion.least_new) ** LENIENCE)))
