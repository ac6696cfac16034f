"""Whether a batch differs from the one that a model was fitted on.

If the two are alike, a row's neighbours come from either in proportion to their sizes. A new class
or a moved one makes a neighbourhood that is nearly all from one side.
"""

import numpy as np
from scipy import sparse, stats

from .._core.rows import Rows
from .._kernels.distances import squared_distances
from ..io.model.model import Reference

MOST_ROWS, MOST_COLUMNS = Reference.MOST_ROWS, Reference.MOST_COLUMNS
NEIGHBOURHOODS = np.array([12, 24, 48, 96, 192])
CHANCE = 0.01


def sketch(X: Rows) -> np.ndarray:
    """Dense rows with nearly the same distances: wide rows' columns are summed in buckets."""
    if X.shape[1] <= MOST_COLUMNS:
        return (X.toarray() if sparse.issparse(X) else X).astype(np.float32)
    X = sparse.coo_matrix(X)
    mixed = (X.col.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(40)).astype(int)
    entries = X.data * (mixed % 2 * 2 - 1), (X.row, mixed // 2 % MOST_COLUMNS)
    return sparse.coo_matrix(entries, (X.shape[0], MOST_COLUMNS)).toarray().astype(np.float32)


def differs(reference: np.ndarray, rows: np.ndarray) -> bool:
    """Samples from one distribution are said to differ with a probability below ``CHANCE``."""
    total = len(reference) + len(rows)
    sizes = NEIGHBOURHOODS[total > NEIGHBOURHOODS]
    if not len(sizes):
        return False
    order = np.random.default_rng(0).permutation(total)  # so that ties favour neither side
    pooled, is_later = np.vstack([reference, rows])[order], order >= len(reference)
    nearest = np.argsort(squared_distances(pooled), axis=1, kind="stable")[:, : sizes[-1]]
    counts = is_later[nearest].cumsum(axis=1)[:, sizes - 1]
    chance = stats.hypergeom(total, len(rows), sizes)
    least = min(chance.sf(counts.max(axis=0) - 1).min(), chance.cdf(counts.min(axis=0)).min())
    return bool(least * 2 * counts.size < CHANCE)  # Bonferroni's bound over all neighbourhoods
