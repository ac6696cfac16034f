"""Batches that hold both kinds of row."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from torch.utils.data import Sampler


def mixed_batches(kinds: list[np.ndarray], batch_size: int, rng: np.random.Generator) -> np.ndarray:
    """One epoch, as batches × rows: the largest kind once through, the others repeated."""
    each = min(batch_size // len(kinds), max(map(len, kinds)))
    needed = -(-max(map(len, kinds)) // each) * each
    shuffled = (
        np.concatenate([rng.permutation(rows) for _ in range(-(-needed // len(rows)))])
        for rows in kinds
    )
    return np.hstack([rows[:needed].reshape(-1, each) for rows in shuffled])


class MixedBatchSampler(Sampler[list[int]]):
    """A ``batch_sampler`` for ``DataLoader``: half labelled rows, half unlabelled (y = -1).

    An epoch goes once through the larger kind and repeats the smaller.

    Parameters
    ----------
    y : array-like of shape (rows,)
        The data set's labels, with -1 on unlabelled rows.
    batch_size : int, default=256
        Rows a batch, at least 2.
    random_state : int or None, default=None
        Seeds the order, which changes with each epoch.

    Examples
    --------
    >>> y = np.array([0, 1, -1, -1, -1, -1])
    >>> [int(np.sum(y[rows] == -1)) for rows in MixedBatchSampler(y, batch_size=4)]
    [2, 2]
    """

    def __init__(self, y: Any, batch_size: int = 256, random_state: int | None = None):
        y = np.asarray(y)
        self._kinds = [np.flatnonzero(y != -1), np.flatnonzero(y == -1)]
        if not all(map(len, self._kinds)):
            raise ValueError("y must have labelled rows and unlabelled ones, marked -1.")
        if batch_size < 2:
            raise ValueError(f"batch_size must be at least 2; got {batch_size}.")
        self._batch_size, self._rng = batch_size, np.random.default_rng(random_state)

    def __iter__(self) -> Iterator[list[int]]:
        return iter(mixed_batches(self._kinds, self._batch_size, self._rng).tolist())

    def __len__(self) -> int:
        return -(-max(map(len, self._kinds)) // (self._batch_size // 2))
