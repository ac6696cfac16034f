"""From the user's files to samples of labelled and unlabelled rows."""

from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from .._tables import ReadOptions, Source, Table, read_label_list, read_labels, read_table
from .._tables.notes import note
from .labels import STAND_INS, LabelReader, check_count, stand_ins
from .request import Request
from .returned import KEY, KeyedLabels, has_vectors
from .sampling import FEWEST_ROWS, MOST_ROWS, Reservoir, Sample, sample_size, with_progress
from .wording import counted, listed

MOSTLY = 0.9  # a batch with more labels than this carries an answer key, not a colleague's work
OWN_COLUMNS = ("prediction", "novelty", "best_known", "group", "flagged", "p_value", "batch")


@dataclass
class Batch:
    source: Source
    sample: Sample  # of its unlabelled rows
    reader: LabelReader
    returned: dict[int, str] = field(default_factory=dict)  # labels of other files, by position

    def labels(self, block: Table, start: int) -> np.ndarray:
        labels = self.reader(block, start)
        for position, label in self.returned.items():
            if start <= position < start + len(block):
                labels[position - start] = label
        return labels


class Gathered:
    """Reads each file once, or twice where the first pass decides what its labels mean."""

    def __init__(self, request: Request):
        self.request, self.labelled = request, list[Sample]()
        named = [request.label, *request.ignore, *request.categorical, *request.text]
        source = Source(request.labelled, [n for n in named if n is not None], request.reading)
        head = next(iter(source.blocks()))
        self.label = self._label_column(head)
        self.ignore = [*request.ignore, *self._own_columns(head)]
        unneeded = {"", self.label, *(head.find(name) for name in self.ignore if head.has(name))}
        self._columns = [name for name in head.columns if name not in unneeded]
        paths = request.batches or [request.labelled]
        self._most = request.sample or sample_size(head, bool(request.text))
        self._most_of_a_batch = request.sample or (
            MOST_ROWS if request.fdr else max(FEWEST_ROWS, self._most // len(paths))
        )

        reader = LabelReader(self.label, request.keep_case, request.unlabelled_as)
        returned = [self._returned(path, reader, head) for path in request.labels]
        keyed = [labels for labels in returned if isinstance(labels, KeyedLabels)]
        is_first = [path.resolve() == request.labelled.resolve() for path in paths]
        own = self._first(source, replace(reader, keyed=keyed * any(is_first)), any(is_first))
        self.returned = [rows for rows in returned if isinstance(rows, Sample)]
        self.labelled += self.returned  # they come second
        self.batches = [
            own if own and first else self._batch(path, replace(reader, keyed=keyed))
            for path, first in zip(paths, is_first, strict=True)
        ]
        for labels in keyed:
            labels.check()

    def _own_columns(self, head: Table) -> list[str]:
        """Answers are no features: those of an earlier scan, and those of the user's classifier."""
        kept, found = self.request.keep_prediction, []
        if head.has("best_known") and head.has("group"):
            found = [name for name in OWN_COLUMNS if head.has(name) and name != self.label]
            note(f"In {head.source}, {listed(found)} are taken for a scan's output, not features.")
        if kept and head.has(kept):
            if head.find(kept) == self.label:
                raise ValueError("--keep-prediction and --label must name different columns.")
            found.append(kept)
        return found

    def _label_column(self, head: Table) -> str | None:
        """None where --label names a file that lists the rows' labels."""
        name = self.request.label
        if name is not None and not head.has(name) and Path(name).is_file():
            return None
        if head.default_label and (name is None or not head.has(name)):
            return head.default_label
        if name is None:
            raise ValueError(
                f"name the class column of {head.source} with --label, or a file of its labels."
            )
        try:
            return head.find(name)
        except ValueError as error:
            raise ValueError(f"{error} The file with the labels goes first.") from None

    def _split(self, source: Source, reader: LabelReader) -> tuple[Sample | None, Sample | None]:
        """The rows with a label, and those without."""
        filled = Reservoir(self._most, self.request.seed, every_class=True)
        empty, start = Reservoir(self._most_of_a_batch, self.request.seed), 0
        for block in with_progress(source, "Reading"):
            labels = reader(block, start)
            filled.add(block, labels, start, labels != "")
            empty.add(block, labels, start, labels == "")
            start += len(block)
        return filled.sample(), empty.sample()

    def _first(self, source: Source, reader: LabelReader, holds_both: bool) -> Batch | None:
        request, name = self.request, str(self.request.labelled)
        if self.label is None:
            reader = replace(reader, listed=self._listed(Path(str(request.label))))
        filled, empty = self._split(source, reader)
        if filled and holds_both and not empty and (marks := stand_ins(set(filled.labels))):
            note(
                f"In {name}, the label {marks[0]!r} is taken to mean that a row has none. If it is "
                "a class, leave the unlabelled rows' labels empty, or use --unlabelled-as."
            )
            reader = replace(reader, no_label=[*reader.no_label, *marks])
            if reader.listed is not None:
                reader.listed = np.where(np.isin(reader.listed, marks), "", reader.listed)
            filled, empty = self._split(source, reader)
        if filled is None:
            raise ValueError(f"no row of {name} has a label. The file with the labels goes first.")
        rows = filled.total + (empty.total if empty else 0)
        if reader.listed is not None and len(reader.listed) != rows:
            raise ValueError(f"{request.label} has {len(reader.listed)} labels for {rows} rows.")
        check_count(len(set(filled.labels)), len(filled), name)
        if self.label is not None:  # for its notes on the labels
            read_labels(filled.table, self.label, request.keep_case, reader.no_label)
        self.labelled.append(filled)
        if empty and holds_both:
            return Batch(source, empty, reader)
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

    def _listed(self, path: Path) -> np.ndarray:
        table, column = read_label_list(path, self.request.reading)
        return read_labels(table, column, self.request.keep_case, self.request.unlabelled_as)

    def _returned(self, path: Path, reader: LabelReader, head: Table) -> Sample | KeyedLabels:
        """Rows with their labels, or else labels for rows of the batch."""
        column = self.label or "label"
        # It was written by --to-label and a spreadsheet, so the other files' options do not apply.
        options = ReadOptions(matrix=self.request.reading.matrix)
        table = read_table(path, [column, "best_known"], options)
        labels = replace(reader, column=table.find(column))(table, 0)
        if not len(rows := np.flatnonzero(labels != "")):
            raise ValueError(f"no row of {path} has a label in the column {column!r}.")
        table, labels = table.take(rows), labels[rows]
        others = [name for name in table.columns if name != table.find(column)]
        if not has_vectors(table):
            if table.has(KEY):
                return KeyedLabels(path, table, KEY, labels)
            if len(others) == 1 and (has_vectors(head) or not all(map(table.has, self._columns))):
                return KeyedLabels(path, table, others[0], labels)
        return Sample(table, labels, rows, len(rows))

    def _batch(self, path: Path, reader: LabelReader) -> Batch:
        source = Source(path, self._columns, self.request.reading)
        known = set(self.labelled[0].labels)
        marks = [mark for mark in STAND_INS if mark not in known]
        reader = replace(reader, column=self.label or "label", no_label=[*reader.no_label, *marks])
        everything, start, filled = Reservoir(self._most_of_a_batch, self.request.seed), 0, 0
        for block in with_progress(source, "Reading"):
            filled += int(np.sum(replace(reader, keyed=())(block, start) != ""))
            everything.add(block, np.full(len(block), "", object), start, np.ones(len(block), bool))
            start += len(block)
        # LIBSVM's lines begin with a label whether or not it means anything.
        if filled > MOSTLY * start or source.format == "libsvm":
            if source.format != "libsvm":
                note(
                    f"The labels in {path} are not used, as {filled / start:.0%} of its rows have "
                    "one. To change that, see --labels and --unlabelled-as."
                )
            reader, filled = replace(reader, column=None), 0
        sample = everything.sample()
        if filled or reader.keyed:
            labelled, sample = self._split(source, reader)
            self.labelled += filter(None, [labelled])
        if filled:
            note(f"{path} has {counted(filled, 'row')} with a label, used as labelled.")
        if sample is None:
            raise ValueError(f"{path} has no unlabelled rows.")
        return Batch(source, sample, reader)
