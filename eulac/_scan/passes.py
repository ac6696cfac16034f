"""A pass over all rows: some work on each block, and a tally of what it met."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, Protocol, Self, TypeAlias

import numpy as np

from .._tables import Table

Columns: TypeAlias = dict[str, np.ndarray]
Work: TypeAlias = Callable[[Table, int, Any], Columns]  # of a block, its position and the tally


class Tally(Protocol):
    """Counted in pieces and merged in their order, it is the same as counted whole."""

    def blank(self) -> Self: ...

    def merge(self, later: Self) -> None: ...


def worked(
    work: Work, blocks: Iterable[Table], tally: Tally, start: int = 0
) -> Iterator[tuple[Table, Columns]]:
    for block in blocks:
        yield block, work(block, start, tally)
        start += len(block)


def random_keys(seed: int, start: int, rows: int) -> np.ndarray:
    """A row's key follows from its position alone, whoever reads the row."""
    return np.random.Generator(np.random.PCG64(seed).advance(start)).random(rows)
