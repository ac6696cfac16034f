"""Taking rows down a table of trees."""

import numpy as np

from .._core.jit import njit


@njit(nogil=True)
def descend(
    rows: np.ndarray,
    roots: np.ndarray,
    columns: np.ndarray,
    thresholds: np.ndarray,
    children: np.ndarray,
) -> np.ndarray:
    leaves = np.empty((len(rows), len(roots)), np.int32)
    for tree, root in enumerate(roots):
        for row in range(len(rows)):
            node = root
            while children[node, 0] >= 0:
                node = children[node, int(rows[row, columns[node]] > thresholds[node])]
            leaves[row, tree] = node
    return leaves
