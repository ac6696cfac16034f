"""Evidence that adds up: a tree-based scan statistic over the latest batches.

All rows are put into one tree that knows neither their labels nor their batches. With nothing new,
a branch holds labelled rows at the usual rate, and a group is one that holds far too few. Suspect
rows alone would not do: they gather wherever the labelled rows happen to leave a gap.
"""

import numpy as np
from scipy import sparse, stats
from scipy.sparse.csgraph import connected_components
from sklearn.cluster import ward_tree
from sklearn.neighbors import NearestNeighbors

LABELLED = -1  # in place of an age
NEIGHBOURS, LEAST_SIZE = 8, 8
SPANS = (1, 3, 8)  # the latest batches that are tested together
LEVEL = 0.005
MOST_EXPECTED = 0.25  # of the labelled rows that a piece of a known class would hold


def neighbours(Z: np.ndarray, count: int, among: np.ndarray | None = None) -> np.ndarray:
    others = Z if among is None else among
    search = NearestNeighbors(algorithm="brute").fit(others)
    count = min(count, len(others) - (among is None))
    return search.kneighbors(None if among is None else Z, count, return_distance=False)


def _tree(Z: np.ndarray) -> np.ndarray:
    """Ward's, along the links between neighbours. Each node after the rows has two children."""
    near = neighbours(Z, NEIGHBOURS)
    rows, ends = np.repeat(np.arange(len(Z)), near.shape[1]), near.ravel()
    graph = sparse.coo_matrix((np.ones(len(rows)), (rows, ends)), (len(Z),) * 2)
    firsts = np.unique(connected_components(graph, directed=False)[1], return_index=True)[1]
    bridges = sparse.coo_matrix((np.ones(len(firsts) - 1), (firsts[1:], firsts[:-1])), graph.shape)
    smoothed = (Z + Z[near].sum(axis=1)) / (1 + near.shape[1])
    return ward_tree(smoothed, connectivity=graph + bridges)[0]


def _ranges(children: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """An order of the rows in which every node is a range, and the nodes' starts and ends."""
    rows, pairs = len(children) + 1, children.tolist()
    sizes = [1] * rows
    for left, right in pairs:
        sizes.append(sizes[left] + sizes[right])
    starts = [0] * len(sizes)
    for node, (left, right) in reversed(list(enumerate(pairs, rows))):
        starts[left], starts[right] = starts[node], starts[node] + sizes[left]
    return np.argsort(starts[:rows]), np.array(starts), np.add(starts, sizes)


def gathered(Z: np.ndarray, ages: np.ndarray, classes: np.ndarray) -> list[np.ndarray]:
    """The rows of each group, the surest first.

    ``ages`` counts batches back from the latest, and ``classes`` is each row's nearest class.
    """
    if min(np.sum(ages == LABELLED), np.sum(ages != LABELLED)) < LEAST_SIZE:
        return []
    order, starts, ends = _ranges(_tree(Z))
    ages, classes, found = ages[order], classes[order], []

    def counts(marks: np.ndarray) -> np.ndarray:
        running = np.append(0, marks.cumsum())
        return running[ends] - running[starts]

    labelled = ages == LABELLED
    held = counts(labelled)
    for span in {min(span, ages.max() + 1) for span in SPANS}:
        hidden = ~labelled & (ages < span)
        sizes, total = held + counts(hidden), np.sum(labelled | hidden)
        rate = labelled.sum() / total
        nodes = np.flatnonzero(
            (sizes - held >= LEAST_SIZE) & (held <= MOST_EXPECTED * rate * sizes)
        )
        for node in nodes:
            inside = np.zeros(len(Z), bool)
            inside[starts[node] : ends[node]] = True
            own = min(rate, _rate_nearby(classes, labelled, hidden, inside, rate))
            # At most total / size branches of a size can be apart, so that many are tested.
            chance = stats.binom.cdf(held[node], sizes[node], own) * total / sizes[node]
            if chance < LEVEL and held[node] <= MOST_EXPECTED * own * sizes[node]:
                found.append((chance, -sizes[node], node, span, order[inside & hidden]))
    return _apart([rows for *_, rows in sorted(found, key=lambda own: own[:4])], len(Z))


def _rate_nearby(
    classes: np.ndarray, labelled: np.ndarray, hidden: np.ndarray, inside: np.ndarray, usual: float
) -> float:
    """The labelled share of the rest of a branch's classes, which is low where these surged."""
    length = classes.max() + 1
    held, others = (np.bincount(classes[own], None, length) for own in (labelled, hidden & ~inside))
    return float(np.mean(((held + usual) / (held + others + 1))[classes[inside & hidden]]))


def _apart(candidates: list[np.ndarray], rows: int) -> list[np.ndarray]:
    taken, groups = np.zeros(rows, bool), []
    for own in candidates:
        if not taken[own].any():
            taken[own] = True
            groups.append(own)
    return groups
