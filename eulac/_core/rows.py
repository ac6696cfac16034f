"""Working through rows: blocks, subsamples and groups of equal rows."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from typing import Any, TypeAlias, TypeVar

import numpy as np
from scipy import sparse
from threadpoolctl import ThreadpoolController

Rows: TypeAlias = Any  # a 2-D array, a memory map or a CSR matrix
Block = TypeVar("Block")
Result = TypeVar("Result")

BLOCK_ROWS, CACHE_BYTES = 2048, 2**20
MOST_TWINS = 5


def block_slices(rows: int, size: int = BLOCK_ROWS) -> list[slice]:
    return [slice(start, start + size) for start in range(0, rows, size)]


def cached_slices(rows: int, others: np.ndarray) -> list[slice]:
    """Blocks of rows whose distances to ``others`` stay in the processor's cache.

    With many columns the product itself is the cost, and that wants large blocks.
    """
    size = max(CACHE_BYTES // (len(others) * others.itemsize), 2 * others.shape[1], 16)
    return block_slices(rows, min(size, BLOCK_ROWS))


@cache
def _blas() -> ThreadpoolController:
    """Apple's Accelerate does not say how many threads it may use, so there OpenMP does."""
    pools = ThreadpoolController()
    return pools.select(user_api="blas") or pools.select(user_api="openmp")


def map_blocks(
    function: Callable[[Block], Result], blocks: Sequence[Block], progress: str | None = None
) -> Iterator[Result]:
    """Apply a function on as many threads as BLAS may use, yielding results in order.

    Each thread runs a one-thread BLAS, so the exponentials are parallel too and the result does
    not depend on the number of threads.
    """
    threads = max((pool["num_threads"] for pool in _blas().info()), default=1)
    shown = blocks
    if progress:
        from tqdm.auto import tqdm  # it imports asyncio

        shown = tqdm(blocks, desc=progress, leave=False)
    if threads == 1 or len(blocks) == 1:
        yield from map(function, shown)
        return
    with _blas().limit(limits=1), ThreadPoolExecutor(threads) as pool:
        pending: deque[Future[Result]] = deque()  # bounded, as a result can be a large matrix
        for block in shown:
            pending.append(pool.submit(function, block))
            if len(pending) > threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


def subsample(codes: np.ndarray, most: int, rng: np.random.Generator) -> np.ndarray:
    """Draw about ``most`` rows, with every class and both kinds of row.

    Parameters
    ----------
    codes : ndarray of shape (rows,)
        0..K-1, or -1 on unlabelled rows.
    most : int
        The size of the sample. Two fifths go to the labelled rows, if both kinds have enough.
    rng : numpy.random.Generator
        The source of all draws.

    Returns
    -------
    ndarray
        Sorted indices.
    """
    if len(codes) <= most:
        return np.arange(len(codes))
    labelled = int((codes >= 0).sum())
    unlabelled = len(codes) - labelled
    keep_labelled = min(labelled, max(most * 2 // 5, most - unlabelled))
    counts = np.ceil(np.bincount(codes[codes >= 0]) * keep_labelled / labelled).astype(int)
    chosen = [
        rng.choice(np.flatnonzero(codes == code), count, replace=False)
        for code, count in enumerate([min(unlabelled, most - keep_labelled), *counts], -1)
    ]
    return np.sort(np.concatenate(chosen))


def row_keys(X: Rows) -> np.ndarray:
    """A number per row, which only equal rows share."""
    direction = np.random.default_rng(0).uniform(1, 2, X.shape[1])
    if sparse.issparse(X):
        return X @ direction
    # Not BLAS, whose rounding depends on a row's position.
    return np.concatenate([(X[rows] * direction).sum(axis=1) for rows in block_slices(len(X))])


def twin_groups(X: Rows) -> np.ndarray:
    """A group number per row, shared by equal rows, which must be held out together.

    A copy left in the training rows gives away its twin's label. A value that recurs often is no
    copy but a point mass of discrete data: test rows will hit it too, so its rows stay apart.

    Parameters
    ----------
    X : ndarray or sparse matrix of shape (rows, features)
        The rows.

    Returns
    -------
    ndarray of shape (rows,)
        Numbers from 0.
    """
    keys = row_keys(X)
    _, first, group, size = np.unique(
        keys, return_index=True, return_inverse=True, return_counts=True
    )
    is_copy = size[group] <= max(MOST_TWINS, min(len(keys) // 100, 20))
    return np.unique(np.where(is_copy, first[group], np.arange(len(keys))), return_inverse=True)[1]


def twin_sums(groups: np.ndarray, values: np.ndarray) -> np.ndarray:
    """For each row, the sum of ``values`` (rows × columns) over its group."""
    if groups.max() + 1 == len(groups):
        return values
    return np.column_stack([np.bincount(groups, column)[groups] for column in values.T])


def assign_folds(
    groups: np.ndarray, codes: np.ndarray, folds: int, rng: np.random.Generator
) -> np.ndarray:
    """A fold per row, stratified by code, with each group in one fold.

    Parameters
    ----------
    groups : ndarray of shape (rows,)
        Numbers from 0, as from ``twin_groups``.
    codes : ndarray of shape (rows,)
        0..K-1, or -1 on unlabelled rows.
    folds : int
        The number of folds.
    rng : numpy.random.Generator
        The source of all draws.

    Returns
    -------
    ndarray of shape (rows,)
        From 0 to ``folds`` - 1.
    """
    group_codes = codes[np.unique(groups, return_index=True)[1]]
    order = rng.permutation(len(group_codes))
    order = order[np.argsort(group_codes[order], kind="stable")]
    fold = np.empty(len(order), int)
    fold[order] = np.arange(len(order)) % folds
    return fold[groups]
