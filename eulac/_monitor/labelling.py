"""Labels that come back in a file: which stored rows they are for, or else rows of their own."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from .._scan.auditing import population
from .._scan.auditing.reading import ONLY_TO_TEACH, Entry, entries
from .._scan.labels import LabelReader
from .._scan.returned import KEY, KeyedLabels, has_vectors
from .._scan.wording import counted
from .._tables import ReadOptions, Source, Table
from .._tables.names import fold
from . import auditing, deciding, rows, scanning
from .history import History, Ruling
from .records import Decision
from .reference import Reference
from .rows import Stored
from .settings import Settings, check_size


class Returned:
    """A file of labels, read and embedded before any lock is taken."""

    def __init__(self, settings: Settings, data: Any, vectors: Any):
        # A spreadsheet may have saved it, so the options of the other files do not apply.
        options = ReadOptions(matrix=settings.reading.matrix, image=settings.reading.image)
        table = Source(data, [settings.label], options, name="labels", vectors=vectors).read()
        check_size(len(table), table.source)
        column = table.find(settings.label)
        labels = LabelReader(column, settings.keep_case, settings.unlabelled_as)(table, 0)
        if (labels == "").all():
            raise ValueError(f"no row of {table.source} has a label in the column {column!r}.")
        self.name, (self.audit, hand_picked) = table.source, entries(table, labels)
        picked = np.flatnonzero(hand_picked & (labels != ""))
        self.table, self.labels = table.take(picked), labels[picked]
        # A report's file holds the rows that its reader chose, and one of --to-label has hints.
        self.are_typical = table.has("best_known") or not table.has(KEY)
        self.key: str | None = None
        if not len(picked):
            return
        others = [name for name in table.columns if name != column]
        if table.has(KEY) and not has_vectors(table):
            self.key = KEY
        elif len(others) == 1 and not table.vectors and fold(others[0]) in map(fold, settings.show):
            self.key = others[0]
        else:
            encoder = settings.first_encoder()
            X = encoder.transform(self.table)
            narrow = rows.narrowed(self.table, settings, settings.columns, blanks=False)
            self.rows = Stored(narrow, X if settings.embedded else None)
            self.hashes = rows.hashes(narrow, X, encoder)


def label(history: History, folder: Path, returned: Returned) -> Decision:
    ruling, told = Ruling(closes=True, through=history.last_number), []
    by_design = defaultdict(list)
    for entry in returned.audit:
        by_design[entry.key.design].append(entry)
    for design in sorted(by_design):
        batch = _audited_batch(history, folder, by_design[design], ruling)
        given = [entry for entry in by_design[design] if entry.label]
        _answer(history, ruling, batch, {str(entry.key): entry.label for entry in given})
        told.append(f"Round {design.round} of the audit of batch {batch} is back.")
    if len(returned.labels):
        labels = deciding.spelt(history, returned.labels)
        labels[[fold(own) == fold(history.settings.augmented_label) for own in labels]] = ""
        (_by_key if returned.key else _by_content)(history, returned, labels, ruling)
    if not _is_news(history, ruling):
        raise ValueError(f"the monitor has all the labels of {returned.name} already.")
    ruling.names = deciding.agreed_names(history, ruling, returned.are_typical)
    told += [
        f"Group {at} is the class {name}, as its labels agree." for at, name in ruling.names.items()
    ]
    sentence = " ".join([f"{returned.name}: {deciding.labels_sentence(history, ruling)}", *told])
    return deciding.log(history, "label", sentence, ruling)


def answer(history: History, text: str, label: str) -> Decision:
    key, ruling = str(auditing.key_of(text)), Ruling()
    for batch in reversed(history.batches):
        if any(key in keys for keys in auditing.rounds(history, batch)):
            _answer(history, ruling, batch, {key: label})
            given = ruling.audit[batch][key] or "skipped"
            return deciding.log(history, "audit", f"Audit of batch {batch}: {given}.", ruling)
    raise ValueError("that audit_key is of no round that this monitor has drawn.")


def _answer(history: History, ruling: Ruling, batch: int, given: dict[str, str]) -> None:
    labels = auditing.as_meant(history, deciding.spelt(history, given.values()))
    nameless = fold(history.settings.augmented_label)
    for key, label in zip(given, labels, strict=True):
        ruling.audit.setdefault(batch, {})[key] = label
        position = auditing.key_of(key).position
        ruling.labels.setdefault(batch, {})[position] = "" if fold(label) == nameless else label


def _is_news(history: History, ruling: Ruling) -> bool:
    for batch, given in ruling.audit.items():
        counting = {key for keys in auditing.finished(history, batch) for key in keys}
        if not (
            given.items() <= auditing.answers(history, batch).items() and given.keys() <= counting
        ):
            return True
    return any(
        history.labels.get(source, {}).get(at, "") != label
        for source, own in ruling.labels.items()
        for at, label in own.items()
    )


def _audited_batch(history: History, folder: Path, found: list[Entry], ruling: Ruling) -> int:
    """The batch that a round was drawn from, here or by a page. The round is stored for it."""
    design, file = found[0].key.design, found[0].file
    sized = [at for at in history.batches[::-1] if history.sources[at].rows == design.batch_rows]
    batch = next((at for at in sized if _holds(history, folder, at, found)), None)
    if batch is None:
        raise ValueError(f"{file} is the audit of no batch in this monitor. {ONLY_TO_TEACH}")
    drawn, keys = auditing.rounds(history, batch), [str(entry.key) for entry in found]
    designs = [auditing.key_of(own[0]).design for own in drawn]
    if design in designs:
        if not {*keys} <= {*(own := drawn[design.round - 1])}:
            auditing.keep_round(history, batch, [*dict.fromkeys([*own, *keys])])
        return batch
    if design.round > len(designs) + 1:
        raise ValueError(
            f"{file} is round {design.round} of an audit. Give the earlier rounds first."
        )
    answered = {*auditing.answers(history, batch), *ruling.audit.get(batch, ())}
    is_rival = any(answered & {*own} for own in drawn[design.round - 1 :])
    if is_rival or (design.round > 1 and design.follows != designs[design.round - 2].name):
        raise ValueError(
            f"batch {batch} has another audit than {file}, and only one can count. {ONLY_TO_TEACH}"
        )
    auditing.keep_round(history, batch, keys)
    return batch


def _holds(history: History, folder: Path, batch: int, found: list[Entry]) -> bool:
    if any(str(found[0].key) in keys for keys in auditing.rounds(history, batch)):
        return True
    labelled = rows.get(history.db, 0, np.arange(1)), history.first_labels[:1]
    arrival = scanning.reread(history, batch)
    gathered = scanning.recalled(history.settings, Reference([labelled], {}), arrival, folder)
    table = arrival.rows.table.take([entry.key.position for entry in found])
    given = [entry.key.checksum for entry in found]
    return any(population.checksums(table, gathered, own) == given for own in (False, True))


def _by_key(history: History, returned: Returned, labels: np.ndarray, ruling: Ruling) -> None:
    keyed = KeyedLabels(returned.table, returned.key or KEY, labels)
    for batch in history.batches:
        table: Table = rows.get(history.db, batch).table
        table = replace(table, origin=replace(table.origin, name=f"batch {batch}"))
        keyed.fill(table, given := np.full(len(table), "", object))
        for at in np.flatnonzero(given != "").tolist():
            ruling.labels.setdefault(batch, {})[at] = given[at]
    try:
        keyed.check()
    except ValueError as error:
        cause = str(error).replace(
            " These labels come without features, so name their batch too.", ""
        )
        raise ValueError(cause) from None


def _by_content(history: History, returned: Returned, labels: np.ndarray, ruling: Ruling) -> None:
    """A label goes to the latest batch that has such a row, and there to each of its copies."""
    waiting = pd.Series(labels, returned.hashes)[labels != ""]
    if (rivals := waiting.groupby(level=0).nunique() > 1).any():
        lines = returned.table.lines[returned.hashes == rivals.idxmax()]
        raise ValueError(
            f"{returned.name}, {returned.table.origin.unit} {lines[0]}: "
            f"{counted(len(lines), 'equal row')} have different labels."
        )
    waiting = waiting[~waiting.index.duplicated()]
    for source in sorted(history.sources.keys() - {0}, reverse=True):
        hashes = history.arrays(source)["hashes"]
        for at in np.flatnonzero(np.isin(hashes, waiting.index)).tolist():
            ruling.labels.setdefault(source, {})[at] = waiting[hashes[at]]
        waiting = waiting[~np.isin(waiting.index, hashes)]
    if len(loose := np.flatnonzero(np.isin(returned.hashes, waiting.index))):
        source, X = history.first_number - 1, returned.rows.X
        own = Stored(returned.rows.table.take(loose), None if X is None else X[loose])
        rows.put(history.db, source, own)
        rows.put_arrays(history.db, source, {"hashes": returned.hashes[loose]})
        ruling.labels[source] = dict(enumerate(labels[loose]))
        ruling.brought = source
