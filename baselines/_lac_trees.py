"""The trees of LACForest, grown on binned features."""

import numpy as np

from eulac.toolkit import njit

BINS = 256
LEAST_REFINED_ROWS = 10
FEATURE, CUT, CHILD, START, STOP = range(5)  # a node's fields; the right child follows the left


@njit(inline="always")
def _purity(
    labelled: float, squares: float, hidden: float, flagged: float, known_per_row: float
) -> float:
    """A side's weight times (1 - Gini). ``squares`` sums the squared labelled class counts.

    ``known_per_row`` is how many known unlabelled rows a labelled row stands for, or 0 once
    the augmented ones have been flagged.
    """
    if known_per_row == 0:
        return (squares + flagged**2) / max(labelled + flagged, 1)
    known = min(1.0, known_per_row * labelled / hidden)
    return hidden * (known**2 * squares / labelled**2 + (1 - known) ** 2)


@njit(error_model="numpy")
def _best_split(
    columns: np.ndarray,
    codes: np.ndarray,
    rows: np.ndarray,
    counts: np.ndarray,
    features: np.ndarray,
    least: tuple[float, float],
    known_per_row: float,
) -> tuple[int, int]:
    """The best feature and last bin on the left, or -1."""
    classes = len(counts) - 2
    labelled, flagged, hidden = counts[:classes].sum(), counts[classes], counts[classes:].sum()
    all_squares, best, choice = (counts[:classes] ** 2).sum(), -1.0, (-1, 0)
    heads, following = np.full(BINS, -1, np.int32), np.empty(len(rows), np.int32)
    left = np.zeros_like(counts)
    for feature in features:
        column, lowest, highest = columns[feature], BINS, 0
        for at, row in enumerate(rows):  # a linked list per bin sorts the rows in one pass
            value = int(np.int64(column[row]))
            following[at], heads[value] = heads[value], at
            lowest, highest = min(lowest, value), max(highest, value)
        left[:] = 0
        taken, squares, other_squares, previous = 0, 0, all_squares, -1
        for value in range(lowest, highest + 1):
            at, heads[value] = heads[value], -1
            if at < 0:
                continue
            left_hidden = left[classes] + left[classes + 1]
            if (
                previous >= 0
                and min(taken, labelled - taken) >= least[0]
                and min(left_hidden, hidden - left_hidden) >= least[1]
            ):
                purity = _purity(taken, squares, left_hidden, left[classes], known_per_row)
                purity += _purity(
                    labelled - taken,
                    other_squares,
                    hidden - left_hidden,
                    flagged - left[classes],
                    known_per_row,
                )
                if purity > best:
                    best, choice = purity, (feature, (previous + value - 1) // 2)
            previous = value
            while at >= 0:
                code = codes[rows[at]]
                if code < classes:
                    taken += 1
                    squares += 2 * left[code] + 1
                    other_squares -= 2 * (counts[code] - left[code]) - 1
                left[code] += 1
                at = following[at]
    return choice


@njit()
def grow(
    columns: np.ndarray,
    codes: np.ndarray,
    classes: int,
    nodes: np.ndarray,
    order: np.ndarray,
    tried: int,
    least: tuple[float, float],
    known_per_row: float,
    seed: int,
) -> tuple[np.ndarray, np.ndarray]:
    """Split the tree's leaves further; returns its nodes and each node's K + 1 shares.

    ``codes`` is K on unlabelled rows flagged as augmented and K + 1 on the others. ``order``
    keeps each node's rows between its START and STOP.
    """
    np.random.seed(seed)  # noqa: NPY002 (numba's own generator, not NumPy's)
    used, node, features = len(nodes), -1, np.arange(len(columns))
    nodes = np.concatenate((nodes, np.full((2 * len(order), 5), -1, np.int32)))
    shares = np.zeros((len(nodes), classes + 1))
    while node + 1 < used:
        node += 1
        if nodes[node, FEATURE] >= 0:
            continue
        start, stop = nodes[node, START], nodes[node, STOP]
        rows, counts = order[start:stop], np.zeros(classes + 2, np.int64)
        for row in rows:
            counts[codes[row]] += 1
        labelled, hidden = counts[:classes].sum(), counts[classes:].sum()
        if known_per_row > 0:
            augmented = max(0.0, 1 - known_per_row * labelled / hidden)
            final = labelled < 2 * least[0] or hidden < 2 * least[1]
        else:
            augmented = counts[classes] / max(hidden, 1)
            pure = np.count_nonzero(counts[:-1]) <= 1
            final = pure or len(rows) <= LEAST_REFINED_ROWS
        shares[node, :classes] = (1 - augmented) * counts[:classes] / max(labelled, 1)
        shares[node, classes] = augmented
        if final:
            continue
        for at in range(tried):
            drawn = np.random.randint(at, len(features))  # noqa: NPY002
            features[at], features[drawn] = features[drawn], features[at]
        feature, cut = _best_split(
            columns, codes, rows, counts, features[:tried], least, known_per_row
        )
        if feature < 0:
            continue
        middle = start
        for at in range(start, stop):
            if columns[feature, order[at]] <= cut:
                order[at], order[middle] = order[middle], order[at]
                middle += 1
        nodes[node, FEATURE], nodes[node, CUT], nodes[node, CHILD] = feature, cut, used
        nodes[used, START], nodes[used, STOP] = start, middle
        nodes[used + 1, START], nodes[used + 1, STOP] = middle, stop
        used += 2
    return nodes[:used].copy(), shares[:used].copy()


@njit()
def leaves(nodes: np.ndarray, columns: np.ndarray) -> np.ndarray:
    found = np.zeros(columns.shape[1], np.int64)
    for row in range(len(found)):
        node = 0
        while nodes[node, FEATURE] >= 0:
            node = nodes[node, CHILD] + (columns[nodes[node, FEATURE], row] > nodes[node, CUT])
        found[row] = node
    return found
