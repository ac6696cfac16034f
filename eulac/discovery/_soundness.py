"""Whether a community of unlabelled rows is a group at all."""

import numpy as np
from scipy import sparse, stats

from .._detect import Settings
from .._geometry.neighbours import nearest
from ._graph import between, membership
from ._prior import ClusteringPrior

CLOSEST = 5
THIN, NO_CLOSER = 3.0, 0.5


def chances(graph: sparse.csr_matrix, parts: np.ndarray, prior: ClusteringPrior) -> np.ndarray:
    """For each part, the chance that a piece of a known class would hold so few labelled rows.

    A row lies in a part if most of its links to unlabelled rows lead there, whatever its label.
    """
    hidden = prior.codes < 0
    links = graph @ membership(np.where(hidden, parts, -1), parts.max() + 1)
    inside = sparse.diags(1 / np.maximum(np.ravel(links.sum(axis=1)), 1e-12)) @ links > 0.5
    labelled, total = np.ravel(inside[~hidden].sum(axis=0)), np.ravel(inside.sum(axis=0))
    # Where the classes' shares have changed, the labelled share is that of the adjacent ones.
    contact = (
        between(graph, parts)[:, : len(prior.expected_sizes)].toarray()
        + 1e-9 * prior.expected_sizes
    )
    rates = (
        contact @ (np.bincount(prior.codes[~hidden]) / prior.expected_sizes) / contact.sum(axis=1)
    )
    return stats.binom.cdf(labelled, total, rates.clip(0, 1))


def cohesions(neighbours: np.ndarray, parts: np.ndarray) -> np.ndarray:
    """For each part, the share of its rows' closest neighbours that lie in it."""
    within = (parts[neighbours[:, :CLOSEST]] == parts[:, None]).mean(axis=1)
    return np.bincount(parts, within) / np.bincount(parts)


def thin(
    Z: np.ndarray, neighbours: np.ndarray, parts: np.ndarray, prior: ClusteringPrior
) -> np.ndarray:
    """True for the parts whose rows are far apart, and hardly closer than to the known classes."""
    gaps = np.linalg.norm(Z - Z[neighbours[:, :CLOSEST][:, -1]], axis=1)
    labelled = prior.codes >= 0
    wide = np.flatnonzero(gaps > THIN * np.quantile(gaps[labelled], 0.75))
    known = Z[labelled][nearest(Z[wide], 1, Z[labelled])[:, 0]]
    stray = wide[gaps[wide] > NO_CLOSER * np.linalg.norm(Z[wide] - known, axis=1)]
    return np.bincount(parts[stray], minlength=parts.max() + 1) > np.bincount(parts) / 2


def unsound(
    Z: np.ndarray,
    graph: sparse.csr_matrix,
    neighbours: np.ndarray,
    parts: np.ndarray,
    prior: ClusteringPrior,
    settings: Settings,
) -> np.ndarray:
    """True for the parts that are too small, too loose, or may be a piece of a known class."""
    known, chance = len(prior.expected_sizes), chances(graph, parts, prior)
    sizes, group = np.bincount(parts), np.arange(len(chance)) >= known
    solid = sizes >= settings.min_group_rows
    solid &= cohesions(neighbours, parts) >= settings.min_cohesion
    if settings.uses("thin"):
        solid &= ~thin(Z, neighbours, parts, prior)
    # The labelled rows' counts cannot vouch for a small group in a large batch, but distance can.
    called_new = np.bincount(parts, prior.new) > settings.called_new_share * sizes
    called_new &= settings.uses("called_new")
    if prior.binding:  # then all groups are called new, whether of a class or of rows that moved
        leaks = np.ravel(between(graph, parts)[:, :known].sum(axis=1))
        called_new &= (leaks <= settings.max_leak * sizes) & (chance < settings.apart_chance)
    sound = group & solid & ((chance < settings.group_chance) | called_new)
    if settings.uses("lenience"):
        # With few labels no single group is proven, but among many new rows one more is likely.
        share = sizes[sound].sum() / np.sum(prior.codes < 0)
        sound |= solid & (chance < share**2)
    return group & ~sound


def share_apart(
    Z: np.ndarray, parts: np.ndarray, prior: ClusteringPrior, settings: Settings
) -> float:
    """A lower bound on the unlabelled rows' share in groups that hardly touch a known class."""
    known, hidden = len(prior.expected_sizes), int(np.sum(prior.codes < 0))
    rows = np.flatnonzero(parts >= known)
    around = parts[nearest(Z[rows], 4 * CLOSEST, Z, rows)]
    leaks = np.bincount(parts[rows], np.mean((around >= 0) & (around < known), axis=1))
    sizes = np.bincount(parts[rows])
    apart = int(sizes[leaks <= settings.max_leak * sizes].sum())
    return float(stats.binomtest(apart, hidden).proportion_ci().low)
