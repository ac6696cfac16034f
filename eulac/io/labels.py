"""From a column of cells to class labels."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from .cells import MISSING, one_spelling, spellings, texts
from .file import ReadOptions
from .names import fold
from .notes import listed, note
from .source import read_table
from .spreadsheet import unguard
from .table import Table


def _check(
    spelled: pd.Series, labels: pd.Series, counts: np.ndarray, source: str, column: str
) -> None:
    sizes = pd.Series(counts).groupby(labels.to_numpy(), sort=False).sum().drop("", errors="ignore")
    if len(sizes) > max(20, sizes.sum() // 2):
        raise ValueError(f"column {column!r} has a different value in most rows; is it the label?")
    for label in sizes.index[[fold(label) in MISSING for label in sizes.index]]:
        note(
            f"In {source}, {label!r} is taken as a class, of {sizes[label]:,} rows. If it marks "
            f"rows with no label, pass --unlabelled-as {label!r}."
        )
    distinct = pd.DataFrame({"label": labels, "spelled": spelled.map(unguard)}).drop_duplicates()
    merged = distinct[distinct["label"].duplicated(keep=False) & (distinct["label"] != "")]
    if len(merged):
        label = merged["label"].iloc[0]
        ways = merged["spelled"][merged["label"] == label].tolist()
        note(f"In {source}, the labels {listed(ways)} are taken as one class, {label!r}.")
    bare = sizes.index.str.replace(r"[ _-]+", " ", regex=True).str.rstrip(".")
    if (alike := bare.duplicated()).any():
        ways = sizes.index[bare == bare[alike][0]].tolist()
        note(f"In {source}, the labels {listed(ways)} are different classes; is one misspelled?")
    if len(single := sizes.index[sizes == 1]):
        note(f"Only one row has the label {single[0]!r}; is it misspelled?")


def _check_case(labels: pd.Series, source: str) -> None:
    seen: dict[str, str] = {}
    for label in labels:
        if seen.setdefault(fold(label), label) != label:
            raise ValueError(
                f"{source} has the labels {seen[fold(label)]!r} and {label!r}. Spell them alike "
                "or, if they are different classes, pass --keep-case."
            )


def read_labels(
    table: Table,
    column: str,
    keep_case: bool = False,
    unlabelled: Sequence[str] = (),
    check: bool = True,
) -> np.ndarray:
    """Each row's label as text, which is "" where the cell is empty or one of ``unlabelled``."""
    codes, spelled = spellings(table, column)
    labels = one_spelling(spelled.map(unguard).astype(object))
    hidden = set(one_spelling(pd.Series(list(unlabelled), dtype=object)).map(fold))
    if hidden:
        labels = labels.mask(labels.map(fold).isin(hidden), "")
    if check:
        if not keep_case:
            _check_case(labels, table.source)
        _check(spelled, labels, np.bincount(codes, minlength=len(labels)), table.source, column)
    return labels.to_numpy(object)[codes]


def read_label_list(path: Path, options: ReadOptions) -> tuple[Table, str]:
    """A file with a label for each row of a matrix, and the column that holds them."""
    table = read_table(path, [], options := replace(options, matrix=None))
    named = [name for name in table.columns if name]  # pandas and R add a row number with no name
    if not table.default_label and len(named) != 1:
        raise ValueError(f"{path} must have one column, of labels, to be given as --label.")
    column = table.default_label or named[0]
    headed = table.origin.format == "delimited" and not table.origin.numbered
    if headed and options.header is None and column in texts(table, column):
        return read_label_list(path, replace(options, header=False))  # a header is no label
    return table, column
