"""Whether a batch differs from the one that a model was fitted on.

If the two are alike, a row's neighbours come from either in proportion to their sizes. A new class
or a moved one makes a neighbourhood that is nearly all from one side.
"""

import numpy as np
from scipy import sparse, stats
from sklearn.neighbors import NearestNeighbors

from .._core.rows import Rows
from ..discovery import KNOWN
from ..io.model.model import Reference
from .fitting import Fitted

MOST_ROWS, MOST_COLUMNS = Reference.MOST_ROWS, Reference.MOST_COLUMNS
NEIGHBOURHOODS = np.array([12, 24, 48, 96, 192])
CHANCE = 0.01


def sketch(X: Rows) -> np.ndarray:
    """Dense rows with nearly the same distances: wide rows' columns are summed in buckets.

    Model files hold such rows, so the buckets are a part of their format.
    """
    if X.shape[1] > MOST_COLUMNS:
        used = X.indices if sparse.issparse(X) else np.arange(X.shape[1])
        mixed = (used.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15) >> 40).astype(int)
        signs, buckets = mixed % 2 * 2 - 1, mixed // 2 % MOST_COLUMNS
        if sparse.issparse(X):
            X = sparse.csr_matrix((X.data * signs, buckets, X.indptr), (X.shape[0], MOST_COLUMNS))
        else:
            X = X @ sparse.csr_matrix((signs, (used, buckets)), (len(used), MOST_COLUMNS))
    return (X.toarray() if sparse.issparse(X) else X).astype(np.float32)


def reference(fitted: Fitted) -> Reference:
    rows = np.random.default_rng(0).permutation(np.flatnonzero(fitted.hidden))
    new_rows = int(np.sum(fitted.answers.group != KNOWN))
    return Reference(sketch(fitted.X[rows[:MOST_ROWS]]), len(rows), new_rows)


def differs(reference: np.ndarray, rows: np.ndarray) -> bool:
    """Samples from one distribution are said to differ with a probability below ``CHANCE``."""
    total = len(reference) + len(rows)
    sizes = NEIGHBOURHOODS[total > NEIGHBOURHOODS]
    if not len(sizes):
        return False
    order = np.random.default_rng(0).permutation(total)  # so that ties favour neither side
    pooled, is_later = np.vstack([reference, rows])[order], order >= len(reference)
    nearest = NearestNeighbors(n_neighbors=sizes[-1]).fit(pooled).kneighbors(pooled)[1]
    counts = is_later[nearest].cumsum(axis=1)[:, sizes - 1]
    chance = stats.hypergeom(total, len(rows), sizes)
    least = min(chance.sf(counts.max(axis=0) - 1).min(), chance.cdf(counts.min(axis=0)).min())
    return bool(least * 2 * counts.size < CHANCE)  # Bonferroni's bound over all neighbourhoods
