"""Which rows have a label, and what it is."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from .._tables import Table, read_labels
from .._tables.names import fold
from .returned import KeyedLabels

MOST_CLASSES = 2000
# What people write for "no label". Each is a class where the labelled rows show it to be one.
STAND_INS = ("NA", "N/A", "#N/A", "NaN", "<NA>", "null", "None", "?", "-", "-1")


@dataclass
class LabelReader:
    """Gives a block's labels, with "" where a row has none."""

    column: str | None = None
    keep_case: bool = False
    no_label: Sequence[str] = ()
    keyed: Sequence[KeyedLabels] = ()
    listed: np.ndarray | None = None  # by position in the file

    def __call__(self, block: Table, start: int) -> np.ndarray:
        labels = self.own(block, start)
        for returned in self.keyed:
            returned.fill(block, labels)
        return labels

    def own(self, block: Table, start: int) -> np.ndarray:
        """Without those that came back in other files."""
        labels = np.full(len(block), "", object)
        if self.listed is not None:
            own = self.listed[start : start + len(block)]
            labels[: len(own)] = own
        elif self.column is not None and block.has(self.column):
            labels = read_labels(block, self.column, self.keep_case, self.no_label, check=False)
        return labels

    def finds_none(self, block: Table) -> bool:
        """Whether that is known without a look at the rows."""
        has_column = self.column is not None and block.has(self.column)
        return self.listed is None and not (has_column or self.keyed)


def with_returned(labels: np.ndarray, start: int, returned: dict[int, str]) -> np.ndarray:
    """A block's labels, and those that came back for positions in its file."""
    for position, label in returned.items():
        if start <= position < start + len(labels):
            labels[position - start] = label
    return labels


def stand_ins(among: Iterable[str]) -> list[str]:
    return sorted({label for label in among if fold(label) in map(fold, STAND_INS)})


def check_count(classes: int, rows: int, source: str) -> None:
    if classes > max(20, rows // 2):
        raise ValueError(f"{source} has a different label in most rows; is --label right?")
    if classes > MOST_CLASSES:
        raise ValueError(f"{source} has more than {MOST_CLASSES:,} classes, which is the limit.")


def respelt(labels: np.ndarray, spellings: dict[str, str]) -> np.ndarray:
    """Labels typed by hand, each in the spelling that was met first. Adds to ``spellings``."""
    changes = {label: spellings.setdefault(fold(label), label) for label in dict.fromkeys(labels)}
    return np.array([changes[label] for label in labels], object)


def check_augmented_label(name: str, classes: Iterable[str]) -> None:
    if not name.strip() or fold(name) in map(fold, classes):
        cause = "a known class" if name.strip() else "empty"
        raise ValueError(f"{name!r} is {cause}; give new rows another name with --augmented-label.")
