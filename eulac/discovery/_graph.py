"""The graph in which communities are sought."""

import numpy as np
from scipy import sparse

BALANCING_ROUNDS = 3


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
