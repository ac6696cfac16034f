"""Writing a batch's rows with the answers, and the rows for a colleague to label."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from .._core.rows import twin_groups
from .._features import Audit
from .._store.model import Answers, Model, free_name
from .._tables import RowWriter, Table
from .._tables.compression import content_ending
from .._tables.notes import note
from ..discovery import KNOWN
from .fitting import Fitted
from .labels import respelt
from .returned import KEY, has_vectors, list_columns, row_keys
from .sampling import with_progress


def answer_columns(
    model: Model, block: Table, answers: Answers, kept: str | None
) -> dict[str, np.ndarray]:
    """With ``kept``, that column has the user's own answers, to which only "new" is added."""
    columns = model._named(answers)
    columns["novelty"] = columns["novelty"].astype(float).round(6)
    if kept is not None:
        own = np.array(["" if v is None else str(v) for v in block.array(kept).to_pylist()], object)
        columns["prediction"] = np.where(answers.group == KNOWN, own, model.augmented_label)
    return columns


def write_block(writer: RowWriter, block: Table, columns: Mapping[str, Any]) -> None:
    names = {name: free_name(name, block.columns) for name in columns}
    for name in (name for name in names if names[name] != name):
        note(f"{block.source} has a column {name!r}, so the added one is {names[name]!r}.")
    writer.write(block, {names[name]: values for name, values in columns.items()})


def write_rows(fitted: Fitted, selector: Any, path: Path) -> None:
    """Every row of the batches, in order. A row that has a label keeps it as its prediction."""
    model, batches, first = fitted.model, fitted.gathered.batches, None
    with RowWriter(path) as writer:
        for number, batch in enumerate(batches):
            start, audit, own = 0, Audit(), fitted.in_batch(number)
            for block in with_progress(batch.source, "Writing"):
                answers = model._answers(model.encoder.transform(block, audit))
                given = batch.labels(block, start)
                _trust(given, answers, fitted)
                columns = answer_columns(model, block, answers, fitted.request.keep_prediction)
                if selector:  # then no batch was sampled
                    at = np.searchsorted(
                        batch.sample.positions, start + np.flatnonzero(given == "")
                    )
                    for name, values, filler in (
                        ("flagged", selector.selected_, False),
                        ("p_value", selector.p_values_, 1.0),
                    ):
                        columns[name] = np.full(len(block), filler)
                        columns[name][given == ""] = values[own][at]
                if len(batches) > 1:
                    columns["batch"] = np.full(len(block), block.source, object)
                start += len(block)
                first = block if first is None else first
                write_block(writer, _aligned(block, first), columns)
            if len(batch.sample) < batch.sample.total:  # else the fit has said it all
                audit.warn()


def _trust(given: np.ndarray, answers: Answers, fitted: Fitted) -> None:
    if len(rows := np.flatnonzero(given != "")):
        known = fitted.model.classes_[:-1]
        labels = given[rows] if fitted.request.keep_case else respelt(np.r_[known, given[rows]], {})
        answers.best_known[rows] = pd.Index(known).get_indexer(labels[-len(rows) :])
        answers.group[rows] = KNOWN


def _aligned(block: Table, first: Table) -> Table:
    """In the first batch's columns, so that several batches fit in one file."""
    if block.cells.schema == first.cells.schema:
        return block
    if extra := [name for name in block.columns if not first.has(name)]:
        note(f"The output lacks the column {extra[0]!r}, which {first.source} does not have.")
    try:
        arrays = [
            block.array(own.name).cast(own.type)
            if block.has(own.name)
            else pa.nulls(len(block), own.type)
            for own in first.cells.schema
        ]
    except pa.ArrowException as error:
        raise ValueError(
            f"{block.source} and {first.source} cannot be written into one file ({error}); scan "
            "them one at a time for -o."
        ) from None
    return replace(block, cells=pa.table(arrays, names=first.columns))


def write_to_label(fitted: Fitted, count: int, path: Path) -> int:
    """The rows most worth labelling, with an empty label. Returns their number."""
    rows = _not_yet_labelled(fitted, count)
    label, first = fitted.gathered.label or "label", None
    with RowWriter(path) as writer:
        for table, numbers in fitted.tables(rows):
            keys = {KEY: row_keys(table)} if has_vectors(table) else {}
            hidden = list_columns(table) if content_ending(path) != ".parquet" else []
            for name in filter(table.has, [label, *hidden]):
                table = table.drop(name)
            first = table if first is None else first
            group, best, _ = (values[numbers] for values in fitted.answers)
            hints = {"group": group, "best_known": fitted.model.classes_[best], **keys}
            columns = {free_name(name, [*first.columns, label]): hints[name] for name in hints}
            writer.write(_aligned(table, first), columns | {label: [None] * len(table)})
    return len(rows)


def _not_yet_labelled(fitted: Fitted, count: int) -> Sequence[int]:
    """Copies of a labelled row are not worth a second look."""
    twins = twin_groups(fitted.X)
    order = fitted.focus.rows[fitted.model.estimator.suggest(count + int(np.sum(~fitted.hidden)))]
    return order[~np.isin(twins[order], twins[~fitted.hidden])][:count]
