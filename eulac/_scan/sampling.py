"""A random sample of bounded size from rows that pass by in blocks."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import sparse
from tqdm import tqdm

from .._tables import Source, Table
from .._tables.table import Origin
from .labels import LabelReader, check_count
from .passes import Columns, random_keys

MOST_ROWS, MOST_WIDE_ROWS, FEWEST_ROWS = 100_000, 20_000, 2000
NARROW_CELLS, MOST_CELLS = 5 * 10**6, 5 * 10**7
LEAST_OF_A_CLASS = 10
STAGE_LISTENER = ContextVar[Callable[[str], None] | None]("stage listener", default=None)


def with_progress(source: Source, doing: str) -> Iterator[Table]:
    """The blocks, with a bar on stderr if that is a terminal."""
    with tqdm(
        desc=doing, total=source.rows, unit=" rows", unit_scale=True, leave=False, disable=None
    ) as bar:
        for block in source.blocks():
            yield block
            bar.update(len(block))


def stage(doing: str) -> tqdm:
    """A context that says on a terminal what takes the time."""
    if listener := STAGE_LISTENER.get():
        listener(doing)
    return tqdm(desc=doing, bar_format="{desc}...", leave=False, disable=None)


def sample_size(block: Table, has_text: bool) -> int:
    """How many such rows a fit can take in its stride."""
    width = len(block.columns) + sum(
        part.values.nnz / len(block) if sparse.issparse(part.values) else part.values.shape[1]
        for part in block.vectors.values()
    )
    rows = np.clip(0 if has_text else NARROW_CELLS / max(width, 1), MOST_WIDE_ROWS, MOST_ROWS)
    return int(max(FEWEST_ROWS, min(rows, MOST_CELLS / max(width, 1))))


@dataclass
class Sample:
    table: Table
    labels: np.ndarray  # "" where there is none
    positions: np.ndarray  # in the file, from 0
    total: int  # of the rows that it stands for
    weights: np.ndarray | None = None  # how many each row stands for, where that is not the same

    def __len__(self) -> int:
        return len(self.labels)

    def without(self, rows: np.ndarray) -> "Sample":
        """``rows`` is a mask."""
        kept, total = ~rows, self.total - int(rows.sum())
        weights = None if self.weights is None else self.weights[kept]
        table = self.table.take(kept)
        return Sample(table, self.labels[kept], self.positions[kept], total, weights)


class Reservoir:
    """Keeps the ``most`` rows with the smallest random keys, in the file's order.

    With ``every_class``, each label also keeps its first few, however rare it is.
    """

    def __init__(self, most: int, seed: int, every_class: bool = False):
        self.most, self.every_class, self.total = most, every_class, 0
        self._seed, self._cut = seed, 1.0
        self._tables, self._notes = list[Table](), list[pd.DataFrame]()
        self._sizes = Counter[str]()

    def add(self, block: Table, labels: np.ndarray, start: int, offered: np.ndarray) -> None:
        if not (count := int(np.count_nonzero(offered))):
            return
        self.total += count
        keys = random_keys(self._seed, start, len(block))
        rows = np.flatnonzero(offered if self.every_class else offered & (keys <= self._cut))
        if self.every_class:
            self._sizes.update(labels[rows])
        if len(rows):
            notes = {"key": keys[rows], "label": labels[rows], "position": start + rows}
            self._keep(
                [block if len(rows) == len(block) else block.take(rows)], [pd.DataFrame(notes)]
            )

    def blank(self) -> "Reservoir":
        """For later rows. It passes over those that could no longer be kept."""
        later = Reservoir(self.most, self._seed, self.every_class)
        later._cut = self._cut
        return later

    def merge(self, later: "Reservoir") -> None:
        self.total += later.total
        self._sizes.update(later._sizes)
        self._keep(later._tables, later._notes)

    def share_origin(self, origin: Origin) -> None:
        """In place of the workers' copies, so that what the sample shows holds for all rows."""
        self._tables = [replace(table, origin=origin) for table in self._tables]

    def _keep(self, tables: list[Table], notes: list[pd.DataFrame]) -> None:
        self._tables += tables
        self._notes += notes
        if sum(map(len, self._notes)) > 1.5 * self.most:
            self._thin()

    def _thin(self) -> None:
        table, notes = Table.concat(self._tables), pd.concat(self._notes, ignore_index=True)
        if len(notes) > self.most:
            self._cut = np.partition(notes["key"].to_numpy(), self.most - 1)[self.most - 1]
            kept = notes["key"] <= self._cut
            if self.every_class:
                check_count(notes["label"].nunique(), len(notes), table.source)
                kept |= notes.groupby("label")["key"].rank() <= LEAST_OF_A_CLASS
            table, notes = table.take(kept.to_numpy()), notes[kept]
        self._tables, self._notes = [table], [notes]

    def sample(self) -> Sample | None:
        if not self.total:
            return None
        self._thin()
        labels, positions = (self._notes[0][name].to_numpy() for name in ("label", "position"))
        kept = Counter(labels)
        weights = (
            np.array([self._sizes[own] / kept[own] for own in labels]) if self._sizes else None
        )
        return Sample(self._tables[0], labels, positions, self.total, weights)


@dataclass
class Split:
    """Samples of the rows with a label, and of those without."""

    reader: LabelReader
    labelled: Reservoir
    unlabelled: Reservoir
    counter: LabelReader  # of labels that may go unused
    counted: int = 0

    def samples(self) -> tuple[Sample | None, Sample | None]:
        return self.labelled.sample(), self.unlabelled.sample()

    def blank(self) -> "Split":
        return Split(self.reader, self.labelled.blank(), self.unlabelled.blank(), self.counter)

    def merge(self, later: "Split") -> None:
        self.labelled.merge(later.labelled)
        self.unlabelled.merge(later.unlabelled)
        self.counted += later.counted
        for own, copy in zip(self.reader.keyed, later.reader.keyed, strict=True):
            own.merge(copy)


def add_block(block: Table, start: int, split: Split) -> Columns:
    if not split.counter.finds_none(block):
        split.counted += int(np.sum(split.counter(block, start) != ""))
    if split.reader.finds_none(block):  # comparing strings would cost as much as the reading
        labels = np.broadcast_to(np.array("", object), len(block))
        filled = np.zeros(len(block), bool)
    else:
        filled = (labels := split.reader(block, start)) != ""
    split.labelled.add(block, labels, start, filled)
    split.unlabelled.add(block, labels, start, ~filled)
    return {}
