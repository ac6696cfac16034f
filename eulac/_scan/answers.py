"""The columns that are added to a batch's rows."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from .._features import Audit
from .._store.model import Answers, Model, free_name
from .._tables import Table
from ..discovery import KNOWN
from .classifier import said
from .fitting import Fitted, call_known
from .labels import respelt
from .unusable import USABLE, unusable


def answer_rows(model: Model, block: Table, X: Any, labelled: Sequence[Table] = ()) -> Answers:
    """For rows that no fit has seen. Blank and stuck ones are never new."""
    answers = model._answers(X)
    if len(new := np.flatnonzero(answers.group != KNOWN)):
        call_known(answers, new[unusable(model.encoder, block.take(new), labelled) != USABLE])
    return answers


def answer_columns(
    model: Model, block: Table, answers: Answers, kept: str | None
) -> dict[str, np.ndarray]:
    """With ``kept``, that column has the user's own answers, to which only "new" is added."""
    columns = model._without_skipped(model._named(answers), block)
    columns["novelty"] = columns["novelty"].astype(float).round(6)
    if kept is not None:
        own = np.array(["" if v is None else str(v) for v in block.array(kept).to_pylist()], object)
        columns["prediction"] = np.where(answers.group == KNOWN, own, model.augmented_label)
    return columns


def beside(block: Table, columns: Mapping[str, Any]) -> dict[str, Any]:
    """Under names that the block does not have."""
    return {free_name(name, block.columns): values for name, values in columns.items()}


def answered_blocks(fitted: Fitted) -> Iterator[tuple[Table, dict[str, np.ndarray]]]:
    """Every row of the batches, in order. A row that has a label keeps it as its prediction."""
    batches, labelled = fitted.gathered.batches, [own.table for own in fitted.gathered.labelled]
    for number, batch in enumerate(batches):
        start, audit, own = 0, Audit(), np.flatnonzero(fitted.in_batch(number))
        for block in batch.blocks("Answering"):
            at = pd.Index(batch.sample.positions).get_indexer(start + np.arange(len(block)))
            answers = Answers(*(values[own[at]] for values in fitted.answers))
            if len(unseen := np.flatnonzero(at < 0)):
                rows = block.take(unseen)
                found = answer_rows(
                    fitted.model, rows, fitted.encoder.transform(rows, audit), labelled
                )
                for whole, part in zip(answers, found, strict=True):
                    whole[unseen] = part
            if len(unseen) or batch.returned:
                _trust(batch.labels(block, start), answers, fitted)
            columns = answer_columns(fitted.model, block, answers, fitted.request.keep_prediction)
            if fitted.request.classifier is not None:
                theirs, _ = said(fitted.request, fitted.encoder, block)
                columns["prediction"] = np.where(
                    answers.group == KNOWN, theirs, columns["prediction"]
                )
            if selection := fitted.selection:  # then only labelled rows are unseen
                columns["flagged"] = selection.flagged[own[at]] & (at >= 0)
                columns["p_value"] = np.where(at >= 0, selection.p_values[own[at]], 1.0)
            if len(batches) > 1:
                columns["batch"] = np.full(len(block), block.source, object)
            start += len(block)
            yield block, columns
        if len(batch.sample) < batch.sample.total:  # else the fit has said it all
            audit.warn()


def answer_frame(fitted: Fitted) -> pd.DataFrame:
    """On the batches' own indexes."""
    frames, first = [], fitted.gathered.batches[0].sample.table
    for _, columns in answered_blocks(fitted):
        frames.append(pd.DataFrame(beside(first, columns)))
    return pd.concat(frames).set_axis(batch_index(fitted))


def batch_index(fitted: Fitted) -> pd.Index:
    sources = [batch.source for batch in fitted.gathered.batches]
    indexes = [pd.RangeIndex(own.rows or 0) if own.index is None else own.index for own in sources]
    return indexes[0].append(indexes[1:]) if indexes[1:] else indexes[0]


def _trust(given: np.ndarray, answers: Answers, fitted: Fitted) -> None:
    if len(rows := np.flatnonzero(given != "")):
        known = fitted.model.classes_[:-1]
        labels = given[rows] if fitted.request.keep_case else respelt(np.r_[known, given[rows]], {})
        answers.best_known[rows] = pd.Index(known).get_indexer(labels[-len(rows) :])
        call_known(answers, rows)
