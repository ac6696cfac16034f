"""Nearest neighbours, and the graph that they form."""

import numpy as np
from scipy import sparse

from .._core.jit import njit
from .._core.rows import block_slices, map_blocks

BLOCK_DISTANCES = 2**21  # a block's distances stay in the processor's cache
BALANCING_ROUNDS = 3


@njit(nogil=True)
def _least(values: np.ndarray, count: int) -> np.ndarray:
    """The positions of each row's least values, in rising order of value."""
    found = np.zeros((len(values), count), np.int32)
    for row in range(len(values)):
        kept = np.full(count, np.inf, values.dtype)
        worst = kept[-1]
        for column in range(values.shape[1]):
            value = values[row, column]
            if value < worst:
                at = count - 1
                while at and kept[at - 1] > value:
                    kept[at], found[row, at] = kept[at - 1], found[row, at - 1]
                    at -= 1
                kept[at], found[row, at] = value, column
                worst = kept[-1]
    return found


def nearest(Z: np.ndarray, count: int, others: np.ndarray | None = None) -> np.ndarray:
    """Each row's nearest ``others``, the nearest first; by default its nearest other rows of Z."""
    targets = Z if others is None else others
    factor = np.vstack([-2 * targets.T, (targets**2).sum(axis=1)])
    count = min(count, len(targets) - (others is None))

    def search(rows: slice) -> np.ndarray:
        distances = np.column_stack([Z[rows], np.ones(len(Z[rows]), Z.dtype)]) @ factor
        if others is None:
            np.fill_diagonal(distances[:, rows], np.inf)
        return _least(distances, count)

    blocks = block_slices(len(Z), max(64, BLOCK_DISTANCES // len(targets)))
    return np.vstack([np.empty((0, count), np.int32), *map_blocks(search, blocks)])


def neighbour_graph(neighbours: np.ndarray) -> sparse.csr_matrix:
    """Symmetric weights that sum to about 1 for each row. Near and mutual links weigh more."""
    rows, count = neighbours.shape
    weights = np.tile(np.arange(1, count + 1) ** -0.5, rows)
    wanted = sparse.csr_matrix(
        (weights, neighbours.flatten(), np.arange(rows + 1) * count), (rows, rows)
    )
    graph = wanted + wanted.T + wanted.multiply(wanted.T).sqrt()
    for _ in range(BALANCING_ROUNDS):  # so that a row in everyone's neighbourhood is no bridge
        scale = sparse.diags(np.ravel(graph.sum(axis=1)) ** -0.5)
        graph = scale @ graph @ scale
    return sparse.csr_matrix(graph)


def membership(parts: np.ndarray, count: int | None = None) -> sparse.csr_matrix:
    """Rows × parts, with a 1 at each row's part. A negative part is none."""
    rows = np.flatnonzero(parts >= 0)
    shape = len(parts), parts.max() + 1 if count is None else count
    return sparse.csr_matrix((np.ones(len(rows), np.float32), (rows, parts[rows])), shape)


def between(graph: sparse.csr_matrix, parts: np.ndarray) -> sparse.csr_matrix:
    """The graph whose nodes are the parts."""
    member = membership(parts)
    return sparse.csr_matrix(member.T @ graph @ member)
