"""Encoding the gathered rows, and fitting on them."""

import sys
import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from .._core.rows import Rows
from .._unbiased import EULAC
from ..discovery import KNOWN, NewClassFinder
from ..io import Encoder, Table
from ..io.model.model import Answers, Model, Reference
from ..io.names import fold
from . import difference
from .gathering import Gathered
from .labels import MOST_CLASSES, check_augmented_label, respelt
from .request import Request
from .sampling import Sample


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
        return [
            (sample.table.take(part - start), part)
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
    model = Model(estimator(request).fit(X, y), encoder, np.array([*classes, new], object))

    answers, hidden = model._answers(X), y == ""
    answers.group[~hidden] = KNOWN
    answers.best_known[~hidden] = np.searchsorted(model.classes_[:-1], y[~hidden])
    kept = np.random.default_rng(0).permutation(np.flatnonzero(hidden))[: difference.MOST_ROWS]
    new_rows = int(np.sum(answers.group != KNOWN))
    model.reference = Reference(difference.sketch(X[kept]), int(hidden.sum()), new_rows)
    origin = np.repeat(np.arange(len(samples)), [*map(len, samples)])
    return Fitted(request, gathered, samples, origin, X, y, model, answers)


def estimator(request: Request) -> Any:
    return {"refined": NewClassFinder, "eulac": EULAC}[request.method](
        prior_shift=request.prior_shift,
        unlabelled="",
        augmented_label=request.augmented_label or "augmented",
        random_state=request.seed,
        verbose=sys.stderr.isatty(),
    )


def fit_alone(fitted: Fitted, number: int) -> Any:
    """An estimator that saw one batch only. Its warnings say which."""
    rows = np.flatnonzero(~fitted.hidden | fitted.in_batch(number))
    with warnings.catch_warnings(record=True) as caught:
        alone = estimator(fitted.request).fit(fitted.X[rows], fitted.y[rows])
    for warning in caught:
        name = fitted.gathered.batches[number].sample.table.source
        warnings.warn(f"{name}: {warning.message}", warning.category, stacklevel=1)
    return alone


def _check_batches(request: Request, gathered: Gathered) -> None:
    for sample in (batch.sample for batch in gathered.batches):
        if request.keep_prediction:
            sample.table.find(request.keep_prediction)
        if request.fdr and len(sample) < sample.total:
            raise ValueError(
                f"--fdr judges at most {len(sample):,} rows of a batch, and {sample.table.source} "
                f"has {sample.total:,}. Scan it in parts, or without --fdr."
            )


def _encoder(request: Request, gathered: Gathered) -> Encoder:
    ignore, kept = list(request.ignore), request.keep_prediction
    if kept and gathered.labelled[0].table.has(kept):
        if fold(kept) == fold(gathered.label):
            raise ValueError("--keep-prediction and --label must name different columns.")
        ignore.append(kept)
    return Encoder(
        label=gathered.label,
        ignore=ignore,
        categorical=list(request.categorical),
        text=list(request.text),
        embedder=request.embedder,
        decimal=request.decimal,
        keep_case=request.keep_case,
    )
