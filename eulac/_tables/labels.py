"""From a column of cells to class labels."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from .cells import counted, is_missing, one_spelling, spellings, texts
from .file import ReadOptions
from .names import fold, twins
from .notes import listed, note
from .source import is_path, read_table
from .spreadsheet import unguard
from .table import Table


def _check(spelled: list[str], sizes: Counter[str], source: str, column: str) -> None:
    if len(sizes) > max(20, sizes.total() // 2):
        raise ValueError(f"column {column!r} has a different value in most rows; is it the label?")
    for label in filter(is_missing, sizes):
        note(
            f"In {source}, {label!r} is taken as a class, of {sizes[label]:,} rows. If it marks "
            f"rows with no label, pass --unlabelled-as {label!r}."
        )
    for ways in twins(map(unguard, spelled), one_spelling)[:1]:
        label = one_spelling(ways[0])
        note(f"In {source}, the labels {listed(ways)} are taken as one class, {label!r}.")
    for ways in twins(sizes, lambda label: re.sub("[ _-]+", " ", label).rstrip("."))[:1]:
        note(f"In {source}, the labels {listed(ways)} are different classes; is one misspelled?")
    if single := [label for label, size in sizes.items() if size == 1]:
        note(f"Only one row has the label {single[0]!r}; is it misspelled?")


def read_labels(
    table: Table,
    column: str,
    keep_case: bool = False,
    unlabelled: Sequence[str] = (),
    check: bool = True,
) -> np.ndarray:
    """Each row's label as text, which is "" where the cell is empty or one of ``unlabelled``."""
    codes, spelled = spellings(table, column)
    labels = [one_spelling(unguard(text)) for text in spelled]
    if hidden := {fold(one_spelling(text)) for text in unlabelled}:
        labels = ["" if fold(label) in hidden else label for label in labels]
    if check:
        for first, second, *_ in [] if keep_case else twins(labels, fold):
            raise ValueError(
                f"{table.source} has the labels {first!r} and {second!r}. Spell them alike or, if "
                "they are different classes, pass --keep-case."
            )
        sizes = counted(codes, labels)
        del sizes[""]
        _check(spelled, sizes, table.source, column)
    return np.array(labels, object)[codes]


def read_label_list(data: Any, options: ReadOptions, name: str = "the labels") -> tuple[Table, str]:
    """A file or an array with a label for each row, and the column that holds them."""
    if not is_path(data) and np.shape(data)[1:] == (1,):
        data = np.ravel(data)
    table = read_table(data, [], options := replace(options, matrix=None), name)
    named = list(filter(None, table.columns))  # pandas and R add a row number with no name
    if not table.default_label and len(named := named or table.columns) != 1:
        raise ValueError(f"{table.source} must have one column, of labels, to be given as --label.")
    column = table.default_label or named[0]
    headed = table.origin.format == "delimited" and not table.origin.numbered
    if headed and options.header is None and column in texts(table, column):
        return read_label_list(data, replace(options, header=False))  # a header is no label
    return table, column
