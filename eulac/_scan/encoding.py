"""From the gathered rows to one matrix."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from .._core.rows import Rows, twin_groups
from .._features import Encoder
from .._tables import Table
from .._tables.notes import listed, note
from .gathering import Gathered
from .labels import MOST_CLASSES, check_augmented_label, respelt
from .request import Request
from .sampling import Sample
from .suspects import check_probabilities, clocks
from .unusable import USABLE, unusable


@dataclass
class Encoded:
    """The rows are those of ``samples`` in order: the labelled ones, then the batches."""

    request: Request
    gathered: Gathered
    encoder: Encoder
    X: Rows
    y: np.ndarray  # "" on unlabelled rows
    unusable: np.ndarray  # "blank" or "stuck" on the unlabelled rows that no fit sees, else ""

    @property
    def samples(self) -> list[Sample]:
        return self.gathered.samples

    @property
    def origin(self) -> np.ndarray:
        """Each row's place in ``samples``."""
        return np.repeat(np.arange(len(self.samples)), [*map(len, self.samples)])

    @property
    def hidden(self) -> np.ndarray:
        return self.y == ""

    @property
    def usable(self) -> np.ndarray:
        return self.unusable == USABLE

    @property
    def weights(self) -> np.ndarray:
        """How many of its file's rows each row stands for."""
        return np.concatenate(
            [
                np.full(len(own), own.total / len(own)) if own.weights is None else own.weights
                for own in self.samples
            ]
        )

    def in_batch(self, number: int) -> np.ndarray:
        return self.origin == len(self.gathered.labelled) + number

    def tables(self, rows: Any) -> list[tuple[Table, np.ndarray]]:
        """Those rows as they were read: for each file, a table and its rows' numbers in X."""
        rows, starts = np.asarray(rows, int), np.cumsum([0, *map(len, self.samples)])
        origin = self.origin[rows]
        parts = [rows[origin == at] for at in range(len(self.samples))]

        def is_whole(part: np.ndarray, sample: Sample) -> bool:
            return len(part) == len(sample) and bool(np.all(np.diff(part) > 0))

        return [
            (sample.table if is_whole(part, sample) else sample.table.take(part - start), part)
            for sample, part, start in zip(self.samples, parts, starts, strict=False)
            if len(part)
        ]


def encode(
    gathered: Gathered, encoder: Encoder | None = None, parts: list[Rows] | None = None
) -> Encoded:
    """A given ``encoder`` is fitted already. ``parts`` is what it has made of each sample."""
    request = gathered.request
    y = _labels(gathered)
    if encoder is None:
        encoder, kinds = _fitted_encoder(gathered)
    else:
        kinds = _unusable(gathered, encoder)
    parts = parts or [encoder.transform(sample.table) for sample in gathered.samples]
    X = sparse.vstack(parts, "csr") if any(map(sparse.issparse, parts)) else np.vstack(parts)
    kept = ~_take_returned_from_batches(gathered, X, y) if gathered.returned else slice(None)
    return Encoded(request, gathered, encoder, X[kept], y[kept], np.concatenate(kinds)[kept])


def _labels(gathered: Gathered) -> np.ndarray:
    if not gathered.request.keep_case:
        spellings: dict[str, str] = {}
        for sample in gathered.labelled:
            sample.labels = respelt(sample.labels, spellings)
    y = np.concatenate([sample.labels for sample in gathered.samples]).astype(object)
    if len(classes := set(y) - {""}) > MOST_CLASSES:
        raise ValueError(
            f"the labels name {len(classes):,} classes; the limit is {MOST_CLASSES:,}."
        )
    check_augmented_label(gathered.request.augmented_label or "augmented", classes)
    return y


def _fitted_encoder(gathered: Gathered) -> tuple[Encoder, list[np.ndarray]]:
    """A first fit tells what the columns hold, and so which rows and columns to leave out."""
    request, tables = gathered.request, [sample.table for sample in gathered.samples]
    first_batch, labels = len(gathered.labelled), [sample.labels for sample in gathered.samples]
    encoder = Encoder(
        label=gathered.label,
        ignore=gathered.ignore,
        categorical=list(request.categorical),
        text=[] if request.vectors else list(request.text),
        image=gathered.embedded_images,
        embedder=request.embedder,
        image_embedder=request.image_embedder,
        decimal=request.decimal,
        keep_case=request.keep_case,
    )
    with warnings.catch_warnings(record=True) as caught:
        kinds = _unusable(gathered, encoder.fit(tables, np.concatenate(labels)))
    if has_unusable := any((own != USABLE).any() for own in kinds):
        tables = [table.take(own == USABLE) for table, own in zip(tables, kinds, strict=True)]
        labels = [given[own == USABLE] for given, own in zip(labels, kinds, strict=True)]
    if timed := clocks(encoder, tables[0], gathered.labelled[0].labels, tables[first_batch:]):
        note(
            f"Column {listed(timed)} is left out: it seems to be a clock or a counter, which "
            "tells when a row was made and not its class. Say so with --ignore."
        )
        encoder.set_params(ignore=[*gathered.ignore, *timed])
    if has_unusable or timed:
        encoder.fit(tables, np.concatenate(labels))
    else:
        for warning in caught:
            warnings.warn(warning.message, stacklevel=1)
    check_probabilities(encoder, tables[0], gathered.labelled[0].labels)
    return encoder, kinds


def _unusable(gathered: Gathered, encoder: Encoder) -> list[np.ndarray]:
    labelled = [sample.table for sample in gathered.labelled]
    kinds = [np.full(len(table), USABLE) for table in labelled]
    for batch in gathered.batches:
        kinds.append(unusable(encoder, batch.sample.table, labelled))
        if (kinds[-1] != USABLE).all():
            raise ValueError(
                f"every unlabelled row of {batch.source.name} is blank, or stuck at one "
                "value. Is it the right file, and are the columns filled?"
            )
    return kinds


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
        batch.returned |= dict(zip(batch.sample.positions[own], given, strict=True))
        batch.sample = batch.sample.without(own)
    return taken
