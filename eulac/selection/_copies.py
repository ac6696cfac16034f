"""Rows that occur more than once."""

import numpy as np
from scipy import sparse, stats

from .._core.rows import Rows, block_slices

BLOCK_CELLS = 2**21
LEAST_KNOWN_SHARE = 0.5
BY_CHANCE = 1e-3


def distinct_rows(X: Rows) -> tuple[np.ndarray, np.ndarray]:
    """The first row with each value, and each row's position in that list."""
    if sparse.issparse(X):
        columns, positions = np.unique(X.indices, return_inverse=True)
        terms = X.data * np.random.default_rng(0).uniform(1, 2, len(columns))[positions]
        keys = np.bincount(np.repeat(np.arange(X.shape[0]), np.diff(X.indptr)), terms, X.shape[0])
    else:  # not BLAS, whose rounding depends on a row's position
        direction = np.random.default_rng(0).uniform(1, 2, X.shape[1])
        blocks = block_slices(len(X), 1 + BLOCK_CELLS // X.shape[1])
        keys = np.concatenate([(X[rows] * direction).sum(axis=1) for rows in blocks])
    _, first, value = np.unique(keys, return_index=True, return_inverse=True)
    return first, value


def independent_labelled(X: Rows, codes: np.ndarray) -> np.ndarray:
    """The labelled rows' numbers; one for each value if they were copied, as by oversampling.

    Copies would pass for more evidence than they are. Values that recur by nature, as in discrete
    data, recur among the unlabelled rows too, and there every row must count.
    """
    labelled, value = np.flatnonzero(codes >= 0), distinct_rows(X)[1]
    everywhere = np.bincount(value)
    here = np.bincount(value[labelled], minlength=len(everywhere))
    recurs = (here > 0) & (everywhere > 1)
    sizes = everywhere[recurs]
    # By chance, a set of equal known rows is wholly labelled at most this often.
    share = len(labelled) / (len(labelled) + LEAST_KNOWN_SHARE * np.sum(codes < 0))
    chances = share**sizes / (1 - (1 - share) ** sizes)
    only_here = np.sum(here[recurs] == sizes)
    if not only_here or stats.binom.sf(only_here - 1, len(sizes), chances.mean()) > BY_CHANCE:
        return labelled
    return labelled[np.sort(np.unique(value[labelled], return_index=True)[1])]
