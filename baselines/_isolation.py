"""Isolation forests with no depth limit, a range check and out-of-bag scores.

Liu, Ting, Zhou. Isolation Forest. ICDM 2008. scikit-learn's has none of these three.
"""

import numpy as np

from eulac.toolkit import njit

FEATURE, CHILD = 0, 1  # a node's integer fields; the right child follows the left
CUT, LEAST, GREATEST, LENGTH = 0, 1, 2, 3  # its real fields


@njit()
def _mean_depth(rows: int) -> float:
    if rows <= 2:
        return rows - 1.0
    return 2 * (np.log(rows - 1) + 0.5772157) - 2 * (rows - 1) / rows


@njit()
def _grow(X: np.ndarray, bags: np.ndarray, seed: int) -> tuple[np.ndarray, np.ndarray]:
    np.random.seed(seed)  # noqa: NPY002 (numba's own generator, not NumPy's)
    trees, size = bags.shape
    links, values = np.full((trees, 2 * size, 2), -1, np.int32), np.zeros((trees, 2 * size, 4))
    features = np.array([j for j in range(X.shape[1]) if X[:, j].min() < X[:, j].max()], np.int64)
    for tree in range(trees):
        rows, nodes, pending = bags[tree].copy(), 1, [(0, 0, size, 0)]
        while pending:
            node, start, stop, depth = pending.pop()
            least = greatest = 0.0
            for tried in range(len(features) if stop - start > 1 else 0):
                drawn = np.random.randint(tried, len(features))  # noqa: NPY002
                features[tried], features[drawn] = features[drawn], features[tried]
                feature, least, greatest = features[tried], np.inf, -np.inf
                for row in rows[start:stop]:
                    least, greatest = min(least, X[row, feature]), max(greatest, X[row, feature])
                if least < greatest:
                    break
            if least == greatest:
                values[tree, node, LENGTH] = depth + _mean_depth(stop - start)
                continue
            cut = np.random.uniform(least, greatest)  # noqa: NPY002
            cut, middle = cut if cut < greatest else least, start
            for at in range(start, stop):
                if X[rows[at], feature] <= cut:
                    rows[at], rows[middle] = rows[middle], rows[at]
                    middle += 1
            links[tree, node] = feature, nodes
            values[tree, node] = cut, least, greatest, depth + 1.0
            pending.append((nodes, start, middle, depth + 1))
            pending.append((nodes + 1, middle, stop, depth + 1))
            nodes += 2
    return links, values


@njit()
def _path_lengths(links: np.ndarray, values: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """Trees × rows. Rows go down a tree together, which avoids unpredictable branches."""
    count = columns.shape[1]
    lengths = np.empty((len(links), count), np.float32)
    rows, nodes = np.empty(count, np.uint32), np.empty(count, np.uint32)
    for tree in range(len(links)):
        link, value, length = links[tree], values[tree], lengths[tree]
        for row in range(count):
            rows[row], nodes[row] = row, 0
        moving = count
        while moving:
            kept = 0
            for at in range(moving):
                row, node = rows[at], nodes[at]
                x = columns[np.uint32(max(link[node, FEATURE], 0)), row]
                length[row] = value[node, LENGTH]
                rows[kept], nodes[kept] = row, link[node, CHILD] + (x > value[node, CUT])
                inside = (x >= value[node, LEAST]) & (x <= value[node, GREATEST])
                kept += inside & (link[node, FEATURE] >= 0)
            moving = kept
    return lengths


class IsolationForest:
    """Scores are 2^(-mean path length / c(ψ)): larger for stranger rows."""

    def __init__(self, X: np.ndarray, trees: int, sample_share: float, rng: np.random.Generator):
        self._size = min(len(X), max(2, round(sample_share * len(X))))
        bags = rng.permuted(np.tile(np.arange(len(X)), (trees, 1)), axis=1)[:, : self._size].copy()
        self._nodes = _grow(np.ascontiguousarray(X), bags, int(rng.integers(2**31)))
        unseen = np.ones((trees, len(X)), bool)
        np.put_along_axis(unseen, bags, False, axis=1)
        unseen |= ~unseen.any(axis=0)  # a row that every tree drew has no other score
        self.out_of_bag_ = self._score(self._lengths(X).mean(axis=0, dtype=float, where=unseen))

    def _lengths(self, X: np.ndarray) -> np.ndarray:
        return _path_lengths(*self._nodes, np.ascontiguousarray(X.T))

    def _score(self, mean_length: np.ndarray) -> np.ndarray:
        return 2 ** (-mean_length / _mean_depth(max(2, self._size)))

    def __call__(self, X: np.ndarray) -> np.ndarray:
        blocks = np.array_split(X, 1 + len(X) // 2000)
        return self._score(np.hstack([self._lengths(b).mean(axis=0, dtype=float) for b in blocks]))
