"""The columns that are added to a batch's rows."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from .._features import Audit
from .._store.model import Answers, Model
from .._tables import Table
from .._tables.address import Location
from ..discovery import KNOWN
from . import destinations
from .classifier import said
from .cluster import connected
from .fitting import Fitted, call_known
from .gathering import Batch
from .labels import respelt, with_returned
from .parts import writing_parts
from .passes import Columns, worked
from .request import Request
from .unusable import USABLE, unusable
from .writing import beside, write_blocks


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


class Answerer:
    """For the blocks of one batch. It holds no input but the labelled sample, so it can travel."""

    def __init__(self, fitted: Fitted, number: int):
        batches, request = fitted.gathered.batches, fitted.request
        batch, own = batches[number], np.flatnonzero(fitted.in_batch(number))
        self.model, self.labelled = fitted.model, [rows.table for rows in fitted.gathered.labelled]
        self.reader, self.returned = batch.reader, batch.returned
        self.positions, self.is_named = pd.Index(batch.sample.positions), len(batches) > 1
        self.answers = Answers(*(values[own] for values in fitted.answers))
        self.flags = (flags := fitted.selection) and (flags.flagged[own], flags.p_values[own])
        self.request = Request(
            None,
            keep_case=request.keep_case,
            keep_prediction=request.keep_prediction,
            classifier=request.classifier,
        )

    def __call__(self, block: Table, start: int, audit: Audit) -> Columns:
        """A row that has a label keeps it as its prediction."""
        model, at = self.model, self.positions.get_indexer(start + np.arange(len(block)))
        answers = Answers(*(values[at] for values in self.answers))
        if len(unseen := np.flatnonzero(at < 0)):
            rows = block if len(unseen) == len(block) else block.take(unseen)
            found = answer_rows(model, rows, model.encoder.transform(rows, audit), self.labelled)
            for whole, part in zip(answers, found, strict=True):
                whole[unseen] = part
        if len(unseen) or self.returned:
            self._trust(with_returned(self.reader(block, start), start, self.returned), answers)
        columns = answer_columns(model, block, answers, self.request.keep_prediction)
        if self.request.classifier is not None:
            theirs, _ = said(self.request, model.encoder, block)
            columns["prediction"] = np.where(answers.group == KNOWN, theirs, columns["prediction"])
        if self.flags:  # then only labelled rows are unseen
            columns["flagged"] = self.flags[0][at] & (at >= 0)
            columns["p_value"] = np.where(at >= 0, self.flags[1][at], 1.0)
        if self.is_named:
            columns["batch"] = np.full(len(block), block.source, object)
        return columns

    def _trust(self, given: np.ndarray, answers: Answers) -> None:
        if len(rows := np.flatnonzero(given != "")):
            known, labels = self.model.classes_[:-1], given[rows]
            labels = labels if self.request.keep_case else respelt(np.r_[known, labels], {})
            answers.best_known[rows] = pd.Index(known).get_indexer(labels[-len(rows) :])
            call_known(answers, rows)


def _passes(fitted: Fitted) -> Iterator[tuple[Batch, Answerer, Audit]]:
    for number, batch in enumerate(fitted.gathered.batches):
        yield batch, Answerer(fitted, number), (audit := Audit())
        if len(batch.sample) < batch.sample.total:  # else the fit has said it all
            audit.warn()


def answered_blocks(fitted: Fitted) -> Iterator[tuple[Table, Columns]]:
    """Every row of the batches, in order, on this machine."""
    for batch, answerer, audit in _passes(fitted):
        yield from worked(answerer, batch.blocks("Answering"), audit)


def answered_columns(fitted: Fitted) -> Iterator[Columns]:
    """The same without the rows, so that a cluster can do the work."""
    if not fitted.request.scheduler:
        yield from (columns for _, columns in answered_blocks(fitted))
        return
    with connected(fitted.request.scheduler) as cluster:
        for batch, answerer, audit in _passes(fitted):
            yield from cluster.run("Answering", answerer, batch.source, audit)


def write_answers(path: Location, fitted: Fitted) -> None:
    gathered, scheduler = fitted.gathered, fitted.request.scheduler
    sources, label = [batch.source for batch in gathered.batches], gathered.label or "label"
    if not scheduler:
        destinations.check_rows(path, sources, label)
        write_blocks(path, answered_blocks(fitted))
        return
    first = gathered.batches[0].sample.table.take([0])
    with writing_parts(path, sources, label) as parts, connected(scheduler) as cluster:
        for batch, answerer, audit in _passes(fitted):
            cluster.run("Answering", answerer, batch.source, audit, parts, first)


def answer_frame(fitted: Fitted) -> pd.DataFrame:
    """On the batches' own indexes."""
    first = fitted.gathered.batches[0].sample.table
    frames = [pd.DataFrame(beside(first, columns)) for columns in answered_columns(fitted)]
    return pd.concat(frames).set_axis(batch_index(fitted))


def batch_index(fitted: Fitted) -> pd.Index:
    sources = [batch.source for batch in fitted.gathered.batches]
    indexes = [pd.RangeIndex(own.rows or 0) if own.index is None else own.index for own in sources]
    return indexes[0].append(indexes[1:]) if indexes[1:] else indexes[0]
