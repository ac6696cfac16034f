"""The columns in which the two samples differ."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse, stats

from .._core.labels import one_hot
from .._core.rows import Rows

LEAST_ROWS = 15  # of each kind; fewer fall apart by chance
SEPARATION = 0.99  # the share of pairs of a labelled and an unlabelled row that a column orders
MOST_EXPLAINED = 0.1  # of a column's variance, by the classes, if it is to count as useless
LEAST_DIFFERENCE, MOST_NAMED = 0.25, 10


def class_moments(rows: Rows, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each class's weight, and its mean and variance in each column."""
    sizes = weights.sum(axis=0) + 1e-9
    squares = rows.multiply(rows) if sparse.issparse(rows) else rows**2
    means = (rows.T @ weights / sizes).T
    return sizes, means, np.maximum((squares.T @ weights / sizes).T - means**2, 0)


def separating_columns(rows: Rows, codes: np.ndarray) -> np.ndarray:
    """Columns such as a date or a running number, each of which alone tells the samples apart.

    Where many columns do, or several that also tell the classes apart, the classes have moved.
    """
    labelled, nothing = codes >= 0, np.empty(0, int)
    if min(labelled.sum(), (~labelled).sum()) < LEAST_ROWS:
        return nothing
    own, others = rows[labelled], rows[~labelled]
    if sparse.issparse(rows):  # such a column is filled in one sample at least
        filled = np.maximum(*(part.getnnz(axis=0) / part.shape[0] for part in (own, others)))
        suspects = np.flatnonzero(filled > 0.9)
        own, others = own[:, suspects].toarray(), others[:, suspects].toarray()
    else:
        gap = abs(own.mean(axis=0) - others.mean(axis=0))
        suspects = np.flatnonzero(gap > 0.5 * np.minimum(own.std(axis=0), others.std(axis=0)))
        own, others = own[:, suspects], others[:, suspects]
    if not len(suspects):
        return nothing
    ranks = stats.rankdata(np.vstack([own, others]), axis=0)[: len(own)]
    ordered = (ranks.mean(axis=0) - (len(own) + 1) / 2) / len(others)
    order = np.maximum(ordered, 1 - ordered)

    sizes, _, variances = class_moments(
        ranks - ranks.mean(axis=0), one_hot(codes[labelled], codes.max() + 1)
    )
    within = sizes @ variances / max(1, len(own) - len(sizes))
    useless = within >= (1 - MOST_EXPLAINED) * ranks.var(axis=0) - 1e-9
    # A file that is sorted by class makes its running number look useful.
    steps = np.diff(own, axis=0)
    running = ((steps >= 0).all(axis=0) | (steps <= 0).all(axis=0)) & (order > 1 - 1e-9)
    found = (order >= SEPARATION) & (useless | running)
    if not found.any() and (order >= SEPARATION).sum() == 1 and rows.shape[1] > 2:
        found = order > 1 - 1e-9
    few = found.sum() <= max(2, rows.shape[1] // 10) and found.sum() < rows.shape[1]
    return suspects[found] if few else nothing


def blanked(X: Rows, columns: Sequence[int] | None) -> Rows:
    """The rows with zeros in the given columns."""
    if not columns:
        return X
    kept = ~np.isin(np.arange(X.shape[1]), columns)
    return sparse.csr_matrix(X.multiply(kept)) if sparse.issparse(X) else X * kept


def differing_columns(rows: Rows, codes: np.ndarray, answers: np.ndarray) -> np.ndarray:
    """The columns whose mean or spread has changed within the classes, most changed first.

    ``answers`` holds the class given to each unlabelled row, or -1 for a new one.
    """
    classes, labelled = codes.max() + 1, codes >= 0
    sizes, means, variances = class_moments(rows[labelled], one_hot(codes[labelled], classes))
    others = class_moments(rows[~labelled], one_hot(answers[~labelled], classes))
    weights = 1 / (1 / sizes + 1 / others[0])
    if weights.sum() < 1:
        return np.empty(0, int)
    change = (others[1] - means) ** 2 + (np.sqrt(others[2]) - np.sqrt(variances)) ** 2
    variance = weights @ (variances + others[2]) / (2 * weights.sum())
    # Were nothing changed, this would be about a chi-square with 1.5 degrees for each class.
    statistic = weights @ change / (variance + 0.05 * variance.mean() + 1e-300)
    degrees = 1.5 * np.sum(weights > 0.5)
    real = statistic > stats.chi2.isf(0.01 / rows.shape[1], max(degrees, 1))
    large = statistic - degrees > LEAST_DIFFERENCE**2 * weights.sum()
    large &= statistic > 0.1 * statistic.max()
    order = np.argsort(-statistic, kind="stable")
    return order[(real & large)[order]][:MOST_NAMED]
