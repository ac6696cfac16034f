"""Encoding the gathered rows, and fitting on them."""

import sys
import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from .._core.rows import Rows, twin_groups
from .._features import Encoder
from .._store.model import Answers, Model
from .._tables import Table
from .._unbiased import EULAC
from ..discovery import KNOWN, NewClassFinder
from .gathering import Gathered
from .islands import Focus, focus
from .labels import MOST_CLASSES, check_augmented_label, respelt
from .request import Request
from .sampling import Sample, stage


@dataclass
class Fitted:
    """The fit's rows are those of ``samples`` in order: the labelled ones, then the batches."""

    request: Request
    gathered: Gathered
    samples: list[Sample]
    origin: np.ndarray  # each row's place in `samples`
    X: Rows
    y: np.ndarray  # "" on unlabelled rows
    model: Model
    focus: Focus  # the estimator's row numbers count among these rows
    answers: Answers  # on a labelled row, its own class

    @property
    def hidden(self) -> np.ndarray:
        return self.y == ""

    @property
    def weights(self) -> np.ndarray:
        """How many of its file's rows each row stands for."""
        return np.array([sample.total / len(sample) for sample in self.samples])[self.origin]

    def in_batch(self, number: int) -> np.ndarray:
        return self.origin == len(self.gathered.labelled) + number

    def tables(self, rows: Any) -> list[tuple[Table, np.ndarray]]:
        """Those rows as they were read: for each file, a table and its rows' numbers in the fit."""
        rows, starts = np.asarray(rows, int), np.cumsum([0, *map(len, self.samples)])
        parts = [rows[self.origin[rows] == at] for at in range(len(self.samples))]

        def is_whole(part: np.ndarray, sample: Sample) -> bool:
            return len(part) == len(sample) and bool(np.all(np.diff(part) > 0))

        return [
            (sample.table if is_whole(part, sample) else sample.table.take(part - start), part)
            for sample, part, start in zip(self.samples, parts, starts, strict=False)
            if len(part)
        ]


def fit(request: Request) -> Fitted:
    gathered = Gathered(request)
    samples = [*gathered.labelled, *(batch.sample for batch in gathered.batches)]
    _check_batches(request, gathered)
    if not request.keep_case:
        spellings: dict[str, str] = {}
        for sample in gathered.labelled:
            sample.labels = respelt(sample.labels, spellings)
    y = np.concatenate([sample.labels for sample in samples]).astype(object)
    classes, new = sorted(set(y) - {""}), request.augmented_label or "augmented"
    if len(classes) > MOST_CLASSES:
        raise ValueError(
            f"the labels name {len(classes):,} classes; the limit is {MOST_CLASSES:,}."
        )
    check_augmented_label(new, classes)

    encoder = _encoder(request, gathered).fit([sample.table for sample in samples])
    parts = [encoder.transform(sample.table) for sample in samples]
    X = sparse.vstack(parts, "csr") if any(map(sparse.issparse, parts)) else np.vstack(parts)
    if gathered.returned:
        kept = ~_take_returned_from_batches(gathered, X, y)
        samples = [*gathered.labelled, *(batch.sample for batch in gathered.batches)]
        X, y = X[kept], y[kept]
    with stage(f"Fitting on {len(y):,} rows"):
        estimator, seen = _estimator(request, X, y)
        model = Model(estimator, encoder, np.array([*classes, new], object))
        codes = pd.Index(classes).get_indexer(y)
        answers, hidden = Answers(np.full(len(y), KNOWN), codes, np.zeros(len(y))), codes < 0
        for whole, part in zip(answers, model._answers(X[hidden]), strict=True):
            whole[hidden] = part
    origin = np.repeat(np.arange(len(samples)), [*map(len, samples)])
    return Fitted(request, gathered, samples, origin, X, y, model, seen, answers)


def _take_returned_from_batches(gathered: Gathered, X: Rows, y: np.ndarray) -> np.ndarray:
    """A row that came back in a file of its own is no longer unlabelled. Gives those rows of X."""
    twins, start = twin_groups(X), len(gathered.labelled[0])
    returned = slice(start, start + sum(map(len, gathered.returned)))
    labels = dict(zip(twins[returned], y[returned], strict=True))
    taken, start = np.isin(twins, list(labels)) & (y == ""), int(np.sum(y != ""))
    for batch in gathered.batches:
        rows = slice(start, start := start + len(batch.sample))
        if (own := taken[rows]).all():
            raise ValueError(f"{batch.source.name} has no unlabelled rows, given --labels.")
        given = map(labels.__getitem__, twins[rows][own])
        batch.returned = dict(zip(batch.sample.positions[own], given, strict=True))
        batch.sample = batch.sample.without(own)
    return taken


def _estimator(request: Request, X: Rows, y: np.ndarray) -> tuple[Any, Focus]:
    unfitted = {"refined": NewClassFinder, "eulac": EULAC}[request.method](
        prior_shift=request.prior_shift,
        unlabelled="",
        augmented_label=request.augmented_label or "augmented",
        random_state=request.seed,
        verbose=sys.stderr.isatty(),
    )
    codes = pd.Index(sorted(set(y) - {""})).get_indexer(y)
    seen = focus(X, codes, request.seed) if request.method == "refined" else Focus.whole(codes)
    if len(seen.rows) < len(y):
        X, y = X[seen.rows], y[seen.rows]
    return unfitted.fit(X, y), seen


def fit_alone(fitted: Fitted, number: int) -> tuple[Any, Focus]:
    """An estimator that saw one batch only. Its warnings say which."""
    rows = np.flatnonzero(~fitted.hidden | fitted.in_batch(number))
    name = fitted.gathered.batches[number].source.name
    with warnings.catch_warnings(record=True) as caught, stage(f"Fitting on {name}"):
        alone = _estimator(fitted.request, fitted.X[rows], fitted.y[rows])
    for warning in caught:
        warnings.warn(f"{name}: {warning.message}", warning.category, stacklevel=1)
    return alone


def _check_batches(request: Request, gathered: Gathered) -> None:
    for sample in (batch.sample for batch in gathered.batches):
        if request.keep_prediction:
            sample.table.find(request.keep_prediction)
        if request.fdr and len(sample) < sample.total:
            raise ValueError(
                f"--fdr needs every row in memory, and {sample.table.source} has {sample.total:,}, "
                f"where the limit is {len(sample):,}. Scan it in parts, or raise --sample."
            )


def _encoder(request: Request, gathered: Gathered) -> Encoder:
    return Encoder(
        label=gathered.label,
        ignore=gathered.ignore,
        categorical=list(request.categorical),
        text=list(request.text),
        embedder=request.embedder,
        decimal=request.decimal,
        keep_case=request.keep_case,
    )
