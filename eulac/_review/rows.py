"""The rows of a page, column by column. No cell gets there but through ``Rows.columns``."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import regex

from .._features.images import image_paths
from .._scan import wording
from .._tables import Table
from .._tables.names import fold

MOST_CHARACTERS = 30_000_000  # in all cells of a page
EXAMPLES_OF_A_CLASS = 4
# Control characters but tab and line break, and those that turn the direction of later text.
UNSEEN = regex.compile(r"[[\p{Cc}\p{Cs}\u202a-\u202e\u2066-\u2069]--[\t\n]]", regex.V1)


def legible(content: Any) -> Any:
    """Texts, also in lists and dicts, with a space for each character that cannot be shown."""
    if isinstance(content, str):
        return content if content.isprintable() else UNSEEN.sub(" ", content.replace("\r\n", "\n"))
    if isinstance(content, dict):
        return {name: legible(value) for name, value in content.items()}
    return [*map(legible, content)] if isinstance(content, list | tuple) else content


def cells(table: Table, name: str) -> list[str]:
    values = table.array(name).to_pylist() if table.has(name) else [None] * len(table)
    return ["" if value is None or value != value else legible(str(value)) for value in values]


@dataclass
class Rows:
    columns: Sequence[str]
    text: Sequence[str]
    images: Sequence[str]
    hints: Sequence[str] = ()  # columns with a classifier's answer, which an audit hides
    features: Sequence[str] = ()  # all of them, to say how many are left out

    files: list[tuple[str, str]] = field(default_factory=list)  # a name, and what its lines count
    names: dict[str, int] = field(default_factory=dict)  # a number for each class
    paths: list[Path] = field(default_factory=list)  # of the first column of images

    def __post_init__(self) -> None:
        kinds = "key", "file", "line", "group", "best", "novelty", "labelled"
        self.values: dict[str, list] = {kind: [] for kind in kinds}
        self.cells: list[list[str]] = [[] for _ in self.columns]

    def __len__(self) -> int:
        return len(self.values["line"])

    def add(
        self,
        table: Table,
        keys: Sequence[str],
        group: np.ndarray,
        best: np.ndarray,
        novelty: np.ndarray,
        labelled: np.ndarray,
    ) -> None:
        """``keys`` name the rows in decisions. ``best`` is a row's label, or else our guess."""
        if (file := (table.source, table.origin.unit)) not in self.files:
            self.files.append(file)
        values = self.values
        values["key"] += keys
        values["file"] += [self.files.index(file)] * len(table)
        values["line"] += table.lines.tolist()
        values["group"] += group.tolist()
        values["best"] += [self.names.setdefault(name, len(self.names)) for name in best]
        values["novelty"] += np.nan_to_num(novelty.astype(float)).round(2).tolist()
        values["labelled"] += labelled.astype(int).tolist()
        for name, own in zip(self.columns, self.cells, strict=True):
            found = cells(table, name)  # of a path, the folders above may be private
            own += (
                [str(Path(*Path(cell).parts[-2:])) for cell in found]
                if name in self.images
                else found
            )
        self.paths += image_paths(table, self.images[0]) if self.images else []

    def content(self) -> dict[str, Any]:
        kinds = {name: "text" for name in self.text} | {name: "image" for name in self.images}
        columns = [
            {
                "name": name,
                "title": wording.column(name),
                "kind": kinds.get(name, "value"),
                "hint": name in self.hints,
            }
            for name in self.columns
        ]
        told = legible({"columns": columns, "files": self.files, "names": [*self.names]})
        left_out = {*map(fold, self.features)} - {*map(fold, self.columns)}
        return told | self.values | {"cells": self.cells, "otherColumns": len(left_out)}


def most_rows(sample: Table, rows: Rows, most: int) -> int:
    """Texts are never cut, so a page holds fewer rows where they are long."""
    characters = sum(len(cell) + 3 for name in rows.columns for cell in cells(sample, name))
    return min(most, MOST_CHARACTERS * len(sample) // max(characters, 1))


def class_examples(labelled: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """The first few of each class, among the ``labelled`` row numbers."""
    order = labelled[np.argsort(classes[labelled], kind="stable")]
    rank = np.arange(len(order)) - np.searchsorted(classes[order], classes[order])
    return order[rank < EXAMPLES_OF_A_CLASS]
