"""From the user's inputs to samples of labelled and unlabelled rows."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from .._features.image_embedder import check_some_readable, named_faults
from .._features.images import faults, image_paths
from .._tables import (
    ReadOptions,
    Source,
    Table,
    is_path,
    read_label_list,
    read_labels,
    read_table,
    same_data,
)
from .._tables.address import names_file
from .._tables.notes import note
from .._tables.partitioned import Partitioned
from .auditing import reading as audits
from .cluster import connected
from .labels import STAND_INS, LabelReader, check_count, respelt, stand_ins, with_returned
from .passes import worked
from .request import Request
from .returned import KEY, KeyedLabels, has_vectors
from .sampling import (
    FEWEST_ROWS,
    MOST_ROWS,
    Reservoir,
    Sample,
    Split,
    add_block,
    sample_size,
    with_progress,
)
from .wording import counted, listed

OWN_COLUMNS = ("prediction", "novelty", "best_known", "group", "flagged", "p_value", "batch")


@dataclass
class Batch:
    source: Source
    sample: Sample  # of its unlabelled rows
    reader: LabelReader
    returned: dict[int, str] = field(default_factory=dict)  # labels of other files, by position
    holds_labelled: bool = False  # it is also the labelled file

    def blocks(self, doing: str) -> Iterator[Table]:
        """All its rows, from memory if they are there."""
        if len(self.sample) == self.source.rows:
            return self.sample.table.blocks()
        return with_progress(self.source, doing)

    def labels(self, block: Table, start: int) -> np.ndarray:
        return with_returned(self.reader(block, start), start, self.returned)


def open_source(
    data: Any,
    expect: Sequence[str],
    options: ReadOptions,
    name: str,
    vectors: Any = None,
    in_place: bool = False,
) -> Source:
    """Every input with features is opened here. ``name`` is for rows in memory.

    ``in_place`` leaves Parquet where it lies, for a cluster's workers to read.
    """
    if in_place and vectors is None and (remote := Partitioned.at(data)):
        return remote
    source = Source(data, expect, options, name=name, vectors=vectors)
    return (in_place and Partitioned.of(source)) or source


class Gathered:
    """Reads each input once, or twice where the first pass decides what its labels mean."""

    def __init__(self, request: Request):
        self.request, self.labelled = request, list[Sample]()
        self._inputs = inputs = request.batches or [request.labelled]
        first, *matrices = self._matrices()
        source, head = self._open_labelled(first)
        reader = LabelReader(self.label, request.keep_case, request.unlabelled_as)
        apart = [own for own in request.labels if not _is_among(own, [request.labelled, *inputs])]
        self._audit_entries = list[audits.Entry]()
        returned = [self._returned(data, reader, head) for data in apart]
        keyed = [labels for labels in returned if isinstance(labels, KeyedLabels)]
        is_first = [same_data(data, request.labelled) for data in inputs]
        own = self._first(source, replace(reader, keyed=keyed * any(is_first)), any(is_first))
        self.returned = self._readable(rows for rows in returned if isinstance(rows, Sample))
        self.labelled += self.returned  # they come second
        self.batches = list[Batch]()
        for at, data in enumerate(inputs):
            if own and is_first[at]:
                self.batches.append(own)
                continue
            name = f"batch {at + 1}" if len(inputs) > 1 else "batch"
            is_trusted = _is_among(data, request.labels)
            reading = replace(self._reading, subfolders=is_trusted)
            source = open_source(
                data, self.columns, reading, name, matrices[at], bool(request.scheduler)
            )
            self.batches.append(self._batch(source, replace(reader, keyed=keyed), is_trusted))
        for labels in keyed:
            labels.check()
        self.audit = audits.read(self._audit_entries, self) if self._audit_entries else None
        if self.audit:
            taught = audits.teach(self.audit, request.augmented_label or "augmented")
            self.labelled += self._readable(taught)
        self._check_batches()

    @property
    def samples(self) -> list[Sample]:
        return [*self.labelled, *(batch.sample for batch in self.batches)]

    def _open_labelled(self, matrix: Any) -> tuple[Source, Table]:
        """Its first block tells what each column is for."""
        request = self.request
        named = [
            request.label,
            *request.ignore,
            *request.categorical,
            *request.text,
            *request.image,
        ]
        expect = [name for name in named if isinstance(name, str)]
        self._reading = replace(request.reading, image=[*request.image, ReadOptions.image][0])
        in_place = bool(request.scheduler) and _is_among(request.labelled, self._inputs)
        source = open_source(request.labelled, expect, self._reading, "labelled", matrix, in_place)
        head = next(iter(source.blocks()))
        self.label = self._label_column(head)
        self.ignore = [*request.ignore, *self._own_columns(head)]
        unneeded = {"", self.label, *(head.find(name) for name in self.ignore if head.has(name))}
        self.text = [name for name in map(head.find, request.text) if name not in unneeded]
        images = [self._reading.image] if source.format == "images" else request.image
        self.image = [name for name in map(head.find, images) if name not in unneeded]
        self.embedded_images = [] if request.vectors else self.image
        if request.vectors and matrix is None:
            features = {head.find(name) for name in (*request.vectors, *request.categorical)}
            self.ignore += [name for name in head.columns if name not in features]
        self.columns = [name for name in head.columns if name not in unneeded]
        self._most = request.sample or sample_size(head, bool(request.text or self.image))
        self._most_of_a_batch = request.sample or (
            MOST_ROWS
            if request.fdr
            else max(FEWEST_ROWS, self._most // max(1, len(request.batches)))
        )
        return source, head

    def _matrices(self) -> Sequence[Any]:
        """For each input, the vectors that stand beside it, or None."""
        given, count = self.request.vectors, 1 + len(self.request.batches)
        is_column = len(given) == 1 and isinstance(given[0], str) and not names_file(given[0])
        if is_column or not given:
            return [None] * count
        if len(given) != count:
            raise ValueError(
                f"--vectors needs one column's name, or a matrix for each of the {count} inputs."
            )
        return given

    def _readable(self, labelled: Iterable[Sample]) -> list[Sample]:
        """Without the rows whose image is broken, so that those never make a class."""
        kept = []
        for sample in labelled:
            for name in self.embedded_images:
                check_some_readable(table := sample.table, name)
                if broken := faults(image_paths(table, name)):
                    images = counted(len(broken), "labelled image")
                    note(f"{images} cannot be read: {named_faults(table, name, broken)}. Skipped.")
                    sample = sample.without(np.isin(np.arange(len(sample)), [*broken]))
            kept.append(sample)
        return kept

    def _check_batches(self) -> None:
        request = self.request
        for sample in (batch.sample for batch in self.batches):
            for name in self.embedded_images:
                check_some_readable(sample.table, name)
            for name in filter(None, [request.keep_prediction, request.confidence, *request.show]):
                sample.table.find(name)
            if request.fdr and len(sample) < sample.total:
                raise ValueError(
                    f"--fdr needs every row in memory, and {sample.table.source} has "
                    f"{sample.total:,}, where the limit is {len(sample):,}. Scan it in parts, or "
                    "raise --sample."
                )

    def _own_columns(self, head: Table) -> list[str]:
        """Answers are no features: those of an earlier scan, and those of the user's classifier."""
        request, found = self.request, []
        if head.has("best_known") and head.has("group"):
            found = [name for name in OWN_COLUMNS if head.has(name) and name != self.label]
            note(f"In {head.source}, {listed(found)} are taken for a scan's output, not features.")
        named = {"--keep-prediction": request.keep_prediction, "--confidence": request.confidence}
        for option, kept in named.items():
            if kept and head.has(kept):
                if head.find(kept) == self.label:
                    raise ValueError(f"{option} and --label must name different columns.")
                found.append(kept)
        name = getattr(self.request.label, "name", None)  # as in label=frame["kind"]
        if self.label is None and not is_path(self.request.label) and head.has(str(name)):
            found.append(str(name))
        return found

    def _label_column(self, head: Table) -> str | None:
        """None where the rows' labels are listed apart."""
        name = self.request.label
        if name is not None and not isinstance(name, str):
            return None
        if name is not None and not head.has(name) and names_file(name):
            return None
        # ARFF names its columns, so there a name that it lacks is a slip.
        is_unnamed = name is None or not (head.has(name) or head.origin.format == "arff")
        if head.default_label and is_unnamed:
            return head.default_label
        if name is None:
            raise ValueError(
                f"name the class column of {head.source} with --label, or a file of its labels."
            )
        try:
            return head.find(name)
        except ValueError as error:
            raise ValueError(f"{error} The file with the labels goes first.") from None

    def _split(
        self, source: Source, reader: LabelReader, counter: LabelReader | None = None
    ) -> Split:
        seed, scheduler = self.request.seed, self.request.scheduler
        labelled = Reservoir(self._most, seed, every_class=True)
        split = Split(
            reader, labelled, Reservoir(self._most_of_a_batch, seed), counter or LabelReader()
        )
        if scheduler and isinstance(source, Partitioned):
            with connected(scheduler) as cluster:
                cluster.run("Reading", add_block, source, split)
            for reservoir in split.labelled, split.unlabelled:
                reservoir.share_origin(source.pieces[0].origin)
        else:
            deque(worked(add_block, with_progress(source, "Reading"), split), maxlen=0)
        return split

    def _first(self, source: Source, reader: LabelReader, holds_both: bool) -> Batch | None:
        request, name = self.request, source.name
        if self.label is None:
            reader = replace(reader, listed=self._listed())
        filled, empty = self._split(source, reader).samples()
        if filled and holds_both and not empty and (marks := stand_ins(set(filled.labels))):
            note(
                f"In {name}, the label {marks[0]!r} is taken to mean that a row has none. If it is "
                "a class, leave the unlabelled rows' labels empty, or use --unlabelled-as."
            )
            reader = replace(reader, no_label=[*reader.no_label, *marks])
            if reader.listed is not None:
                reader.listed = np.where(np.isin(reader.listed, marks), "", reader.listed)
            filled, empty = self._split(source, reader).samples()
        if filled is None:
            needs = "The folder with a subfolder for each class" * (source.format == "images")
            needs = needs or "The file with the labels"
            raise ValueError(f"no row of {name} has a label. {needs} goes first.")
        rows = filled.total + (empty.total if empty else 0)
        if reader.listed is not None and len(reader.listed) != rows:
            origin = request.label if is_path(request.label) else "label"
            raise ValueError(f"{origin} has {len(reader.listed)} labels for {rows} rows.")
        (filled,) = self._readable([filled])
        check_count(len(set(filled.labels)), len(filled), name)
        if self.label is not None:  # for its notes on the labels
            read_labels(filled.table, self.label, request.keep_case, reader.no_label)
        self.labelled.append(filled)
        own = reader.own(filled.table, 0) if reader.listed is None else reader.listed
        self.known = set(own if request.keep_case else respelt(own, {})) - {""}  # before --labels
        if empty and holds_both:
            return Batch(source, empty, reader, holds_labelled=True)
        if not request.batches:
            raise ValueError(
                f"every row of {name} has a label. Name a batch too, or say with --unlabelled-as "
                "which label stands for none."
            )
        if empty:
            note(
                f"{name}, {empty.table.origin.unit} {empty.table.lines[0]}: the label is empty. "
                f"Such rows ({empty.total:,}) are left out, unless the file is also the batch."
            )
        return None

    def _listed(self) -> np.ndarray:
        table, column = read_label_list(self.request.label, self.request.reading, "label")
        return read_labels(table, column, self.request.keep_case, self.request.unlabelled_as)

    def _returned(self, data: Any, reader: LabelReader, head: Table) -> Sample | KeyedLabels | None:
        """Rows with their labels, or else labels for rows of the batch. An audit's stay apart."""
        column = self.label or "label"
        # It was written by --to-label and a spreadsheet, so the other files' options do not apply.
        options = ReadOptions(matrix=self._reading.matrix, image=self._reading.image)
        table = read_table(data, [column, "best_known"], options, "labels")
        labels = replace(reader, column=table.find(column))(table, 0)
        if (labels == "").all():
            raise ValueError(f"no row of {table.source} has a label in the column {column!r}.")
        audited, hand_picked = audits.entries(table, labels)
        self._audit_entries += audited
        if not len(rows := np.flatnonzero(hand_picked & (labels != ""))):
            return None
        table, labels = table.take(rows), labels[rows]
        others = [name for name in table.columns if name != table.find(column)]
        if not (others or table.vectors):
            raise ValueError(
                f"{table.source} does not say which rows its labels are for. Give the rows' "
                "columns with them, or an identifier that the batch has."
            )
        if not has_vectors(table):
            if table.has(KEY):
                return KeyedLabels(table, KEY, labels)
            if len(others) == 1 and (has_vectors(head) or not all(map(table.has, self.columns))):
                return KeyedLabels(table, others[0], labels)
        return Sample(table, labels, rows, len(rows))

    def _batch(self, source: Source, reader: LabelReader, is_trusted: bool) -> Batch:
        """Its own labels may be a classifier's guesses, so they count only if asked for."""
        known, name = set(self.labelled[0].labels), source.name
        marks = [mark for mark in STAND_INS if mark not in known]
        own = replace(reader, column=self.label or "label", no_label=[*reader.no_label, *marks])
        reader = own if is_trusted else replace(own, column=None)
        split = self._split(source, reader, counter=replace(own, keyed=()))
        (labelled, sample), filled = split.samples(), split.counted
        self.labelled += self._readable(filter(None, [labelled]))
        if is_trusted and not filled:
            raise ValueError(f"no row of {name} has a label in the column {own.column!r}.")
        # LIBSVM's lines begin with a label whether or not it means anything.
        if filled and not is_trusted and source.format != "libsvm":
            note(
                f"The labels in {name} ({counted(filled, 'row')}) are not used, as they may be a "
                "classifier's guesses. If they are true, pass it with --labels too."
            )
        if sample is None:
            raise ValueError(f"{name} has no unlabelled rows, given --labels.")
        return Batch(source, sample, reader)


def _is_among(data: Any, inputs: Sequence[Any]) -> bool:
    return any(same_data(data, other) for other in inputs)
