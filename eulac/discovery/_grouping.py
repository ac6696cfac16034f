"""Sorting rows into known classes, groups and scattered rows."""

from functools import cache

import numpy as np
from scipy import sparse

from .._detect import DEFAULTS, Settings
from .._geometry.neighbours import nearest
from ._communities import Network
from ._graph import between, membership, neighbour_graph
from ._numbering import SCATTERED
from ._prior import ClusteringPrior
from ._soundness import unsound
from ._valleys import joined

LEAST_NEIGHBOURS, MOST_NEIGHBOURS = 8, 30
# A scale is in volumes of a class: two classes merge if more than 1/scale of their links cross.
SCALES, USUAL_SCALE, STIFFNESS = np.geomspace(5, 40, 5), 12, 0.2
LEAST_SIZE = DEFAULTS.min_group_rows
SMALL, LEAST_PIECE = 0.75, 2 * LEAST_SIZE


def find_groups(
    Z: np.ndarray,
    prior: ClusteringPrior,
    wanted: int | None,
    settings: Settings,
    rng: np.random.Generator,
) -> np.ndarray:
    """For each row a known class, K + a group, or SCATTERED."""
    known, volume = len(prior.expected_sizes), prior.class_volume
    neighbours = nearest(Z, int(np.clip(volume / 3, LEAST_NEIGHBOURS, MOST_NEIGHBOURS)))
    graph = neighbour_graph(neighbours)
    scale = _class_scale(graph, prior, rng)
    network = Network(graph, np.ones(len(Z)), prior.pins, prior.penalty, prior.expected_sizes)
    parts = network.communities(scale * volume, rng)
    if wanted == 0:
        return _without(np.arange(parts.max() + 1) >= known, parts, graph, prior)
    if wanted is not None:
        return _exactly(wanted, network, parts, scale * volume, rng)
    if settings.uses("split"):
        parts = _split(neighbours, parts, prior, scale, rng)
    if settings.uses("valleys"):
        parts = joined(Z, graph, parts, known)
    return _without(unsound(Z, graph, neighbours, parts, prior, settings), parts, graph, prior)


def _class_scale(
    graph: sparse.csr_matrix, prior: ClusteringPrior, rng: np.random.Generator
) -> float:
    """The scale at which a search without labels finds communities as large as the classes."""
    network, labelled = Network.free(graph), prior.codes >= 0
    excess = []
    for scale in SCALES:
        parts = network.communities(scale * prior.class_volume, rng)
        sizes = np.bincount(parts)[parts[labelled]]
        excess.append(np.log(sizes / prior.expected_sizes[prior.codes[labelled]]).mean())
    # Classes that lie far apart are found at any scale; the usual one then decides.
    pull = np.maximum.accumulate(excess) + STIFFNESS * np.log(SCALES / USUAL_SCALE)
    return float(np.exp(np.interp(0, pull, np.log(SCALES))))


def _split(
    neighbours: np.ndarray,
    parts: np.ndarray,
    prior: ClusteringPrior,
    scale: float,
    rng: np.random.Generator,
) -> np.ndarray:
    """Where groups are small, search each at its own scale: at a known class's, they merge."""
    parts, sizes, known = parts.copy(), np.bincount(parts), len(prior.expected_sizes)
    if len(sizes) == known or np.median(sizes[parts[parts >= known]]) > SMALL * prior.class_volume:
        return parts
    graph_of = cache(lambda count: neighbour_graph(neighbours[:, :count]))
    small = (sizes >= 2 * LEAST_PIECE) & (sizes < SMALL * prior.class_volume)
    for part in np.flatnonzero(small & (np.arange(len(sizes)) >= known)):
        rows = np.flatnonzero(parts == part)
        graph = graph_of(min(len(rows) * 2 // 5, MOST_NEIGHBOURS))[rows][:, rows]
        pieces = Network.free(graph).communities(scale * len(rows), rng)
        volumes = np.bincount(pieces)
        apart = (volumes[pieces] >= LEAST_PIECE) & (pieces != volumes.argmax())
        parts[rows[apart]] = parts.max() + 1 + pieces[apart]
    return np.unique(parts, return_inverse=True)[1]


def _exactly(
    wanted: int, network: Network, parts: np.ndarray, scale: float, rng: np.random.Generator
) -> np.ndarray:
    """Search more finely until there are enough groups, and merge those that are too many."""
    known = len(network.expected_sizes)
    while np.sum(np.bincount(parts)[known:] >= LEAST_SIZE) < wanted and scale > 4 * LEAST_SIZE:
        scale /= 1.2
        parts = network.communities(scale, rng)
    sizes = np.bincount(parts)
    kept = (sizes >= LEAST_SIZE) | (np.arange(len(sizes)) < known)
    if kept.sum() >= known + wanted:  # crumbs can be too many to merge one by one
        links = between(network.graph, parts)[:, kept]
        into = np.flatnonzero(kept)[np.ravel(links.argmax(axis=1))]
        into = np.where(kept | (links.getnnz(axis=1) == 0), np.arange(len(sizes)), into)
        parts = np.unique(into[parts], return_inverse=True)[1]
    return network.merged(parts, known + wanted, scale)


def _without(
    dropped: np.ndarray, parts: np.ndarray, graph: sparse.csr_matrix, prior: ClusteringPrior
) -> np.ndarray:
    """The rows of the dropped parts are scattered if they seem new, or join their neighbours."""
    rows = np.flatnonzero(dropped[parts])
    parts = np.where(dropped, SCATTERED, np.cumsum(~dropped) - 1)[parts]
    if len(rows):
        links = graph[rows] @ membership(parts)
        alone = prior.new[rows] | (links.getnnz(axis=1) == 0)
        parts[rows] = np.where(alone, SCATTERED, np.ravel(links.argmax(axis=1)))
    return parts
