"""Sorting rows into known classes, groups and scattered rows."""

import numpy as np
from scipy import sparse

from ._communities import Network
from ._graph import membership, nearest, neighbour_graph
from ._numbering import SCATTERED
from ._opinion import Opinion
from ._soundness import LEAST_SIZE, unsound
from ._valleys import joined

LEAST_NEIGHBOURS, MOST_NEIGHBOURS = 8, 30
# A scale is in volumes of a class: two classes merge if more than 1/scale of their links cross.
SCALES, USUAL_SCALE, STIFFNESS = np.geomspace(5, 40, 5), 12, 0.2
RARE, REGROUPINGS = 0.5, 2


def find_groups(
    Z: np.ndarray, opinion: Opinion, wanted: int | None, rng: np.random.Generator
) -> np.ndarray:
    """For each row a known class, K + a group, or SCATTERED."""
    known, volume = len(opinion.room), opinion.class_volume
    neighbours = nearest(Z, int(np.clip(volume / 3, LEAST_NEIGHBOURS, MOST_NEIGHBOURS)))
    graph = neighbour_graph(neighbours)
    scale = _class_scale(graph, opinion, rng)
    network = Network(graph, np.ones(len(Z)), opinion.pins, opinion.reluctance, opinion.room)
    parts = network.communities(scale * volume, rng)
    if wanted == 0:
        return _without(np.arange(parts.max() + 1) >= known, parts, graph, opinion)
    if wanted is not None:
        return _exactly(wanted, network, parts, scale * volume, rng)
    parts = joined(Z, graph, _regrouped(graph, parts, opinion, scale, rng), known)
    return _without(unsound(graph, neighbours, parts, opinion), parts, graph, opinion)


def _class_scale(graph: sparse.csr_matrix, opinion: Opinion, rng: np.random.Generator) -> float:
    """The scale at which a search without labels finds communities as large as the classes."""
    network, labelled = Network.free(graph), opinion.codes >= 0
    excess = []
    for scale in SCALES:
        parts = network.communities(scale * opinion.class_volume, rng)
        sizes = np.bincount(parts)[parts[labelled]]
        excess.append(np.log(sizes / opinion.room[opinion.codes[labelled]]).mean())
    # Classes that lie far apart are found at any scale; the usual one then decides.
    pull = np.maximum.accumulate(excess) + STIFFNESS * np.log(SCALES / USUAL_SCALE)
    return float(np.exp(np.interp(0, pull, np.log(SCALES))))


def _regrouped(
    graph: sparse.csr_matrix,
    parts: np.ndarray,
    opinion: Opinion,
    scale: float,
    rng: np.random.Generator,
) -> np.ndarray:
    """The new rows by their own volume: by the known classes', rare classes run together."""
    known, parts = len(opinion.room), parts.copy()
    rows = np.flatnonzero(parts >= known)
    for _ in range(REGROUPINGS if len(rows) else 0):
        volume = np.exp(np.log(np.bincount(parts)[parts[rows]]).mean()) / RARE
        if volume >= opinion.class_volume:
            break
        parts[rows] = known + Network.free(graph[rows][:, rows]).communities(scale * volume, rng)
    return parts


def _exactly(
    wanted: int, network: Network, parts: np.ndarray, scale: float, rng: np.random.Generator
) -> np.ndarray:
    """Search more finely until there are enough groups, and merge those that are too many."""
    known = len(network.room)
    while np.sum(np.bincount(parts)[known:] >= LEAST_SIZE) < wanted and scale > 4 * LEAST_SIZE:
        scale /= 1.2
        parts = network.communities(scale, rng)
    return network.merged(parts, known + wanted, scale)


def _without(
    dropped: np.ndarray, parts: np.ndarray, graph: sparse.csr_matrix, opinion: Opinion
) -> np.ndarray:
    """The rows of the dropped parts are scattered if they seem new, or join their neighbours."""
    rows = np.flatnonzero(dropped[parts])
    parts = np.where(dropped, SCATTERED, np.cumsum(~dropped) - 1)[parts]
    if len(rows):
        links = graph[rows] @ membership(parts)
        alone = opinion.new[rows] | (links.getnnz(axis=1) == 0)
        parts[rows] = np.where(alone, SCATTERED, np.ravel(links.argmax(axis=1)))
    return parts
