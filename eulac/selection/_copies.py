"""Rows that occur more than once."""

import warnings

import numpy as np
from pandas.util import hash_array
from scipy import sparse, stats

from .._core.rows import Rows, block_slices

BLOCK_CELLS = 2**20
LEAST_KNOWN_SHARE = 0.5
BY_CHANCE = 1e-3


def _cell_hashes(values: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """Zero for a zero of either sign, which a sparse row may or may not store."""
    values = values + np.float64(0)
    hashes = hash_array(values.ravel()).reshape(values.shape) * (values != 0)
    return hashes * (hash_array(columns.astype(np.uint64) + 1) | 1)


def distinct_rows(X: Rows) -> tuple[np.ndarray, np.ndarray]:
    """The first row with each value, and each row's position in that list."""
    if sparse.issparse(X):
        sums = np.append(np.uint64(0), _cell_hashes(X.data, X.indices).cumsum())
        keys = np.diff(sums[X.indptr])
    else:
        columns, blocks = np.arange(X.shape[1]), block_slices(len(X), 1 + BLOCK_CELLS // X.shape[1])
        keys = np.concatenate([_cell_hashes(X[rows], columns).sum(axis=1) for rows in blocks])
    _, first, value = np.unique(keys, return_index=True, return_inverse=True)
    return first, value


def independent_labelled(X: Rows, codes: np.ndarray) -> np.ndarray:
    """The labelled rows' numbers; one for each value if they were copied, as by oversampling.

    Copies would pass for more evidence than they are. Values that recur by nature, as in discrete
    data, recur among the unlabelled rows too, and there every row must count. Telling the two
    apart looks at which rows are labelled, which the proof forbids: hence the warning.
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
    kept = labelled[np.sort(np.unique(value[labelled], return_index=True)[1])]
    warnings.warn(
        f"{len(labelled) - len(kept):,} of the {len(labelled):,} labelled rows seem to be copies, "
        "and are left out. The bound on false flags holds if the rest are drawn like the known "
        "unlabelled rows.",
        stacklevel=4,
    )
    return kept
