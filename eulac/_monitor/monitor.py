"""``eulac.Monitor``."""

import json
import os
import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from .._core.rows import Rows
from .._scan import destinations
from .._scan.api import Names, as_names
from .._scan.outputs import Outputs
from .._scan.request import Request
from .._scan.writing import write_blocks
from .._store import database, save
from .._store.model import Model
from .._tables import InputWarning, ReadOptions, Table
from .._tables.address import Address, is_address, location
from ..discovery import KNOWN
from . import adding, auditing, deciding, describing, exporting, labelling, reporting, rows
from .deciding import Row
from .history import opened
from .records import BatchFindings, Decision, Status
from .result import MonitorResult
from .rounds import draw_round
from .settings import learn


class Monitor:
    """Batches, lasting groups and decisions, kept in a folder: the command ``eulac monitor``.

    Each call is one transaction, so any number of threads and processes may share a folder.
    Batches count from 1, and None is the latest. A row is a batch and a position in it, from 0.
    Bad input raises ``ValueError`` and changes nothing.

    Parameters
    ----------
    folder : str or path
        Made by ``init``, or by ``eulac monitor init``.

    Attributes
    ----------
    label_column : str
        Where ``label`` looks for labels.
    text_columns, image_columns : list of str
        As given to ``init``.
    """

    def __init__(self, folder: str | os.PathLike):
        self.folder = _local(folder)
        with opened(self.folder) as history:
            settings = history.settings
        self.label_column, self.augmented_label = settings.label, settings.augmented_label
        self.text_columns, self.image_columns = settings.text, settings.image

    def __repr__(self) -> str:
        return f"Monitor({str(self.folder)!r})"

    @classmethod
    def init(
        cls,
        folder: str | os.PathLike,
        labelled: Any,
        *,
        label: Any = None,
        vectors: Any = None,
        **options: Any,
    ) -> Self:
        """Make a monitor of the known classes.

        Parameters
        ----------
        folder : str or path
            It may exist, but must hold no monitor.
        labelled, label
            As for ``eulac.scan``.
        vectors : str or array, optional
            A column of your own embeddings, or their matrix. Each batch then brings its own.
        **options
            The other options of ``eulac.scan``, but for ``labels``, ``classifier``, ``fdr``
            and ``sample``. They hold for every batch.

        Returns
        -------
        Monitor
            With no batch yet.
        """
        for name in options.keys() - {*NAMED, *READING, *PLAIN}:
            raise TypeError(f"Monitor.init() takes no option {name!r}.")
        reading = ReadOptions(**{key: options.pop(key) for key in READING if key in options})
        options |= {key: as_names(options[key]) for key in NAMED if key in options}
        options |= {key: str(options[key]) for key in PLAIN[:3] if options.get(key) is not None}
        label = str(label) if isinstance(label, int) else label
        given = [] if vectors is None else [vectors]
        return cls._made(
            folder, Request(labelled, (), label, vectors=given, reading=reading, **options)
        )

    @classmethod
    def _made(cls, folder: str | os.PathLike, request: Request) -> Self:
        database.check_free(folder := _local(folder))
        settings, sample = learn(request)
        encoder, names = settings.first_encoder(), [*settings.columns, *settings.answer_columns]
        X = encoder.transform(sample.table)
        table = rows.narrowed(sample.table, settings, names, blanks=False)
        classes, codes = np.unique(sample.labels, return_inverse=True)
        with database.creating(folder, settings.write()) as db:
            rows.put(db, 0, rows.Stored(table, X if settings.embedded else None))
            rows.put_arrays(db, 0, {"best_known": codes.astype(np.int32)})
            db.execute("INSERT INTO scans VALUES (0, ?)", [json.dumps(classes.tolist())])
        return cls(folder)

    def add(
        self,
        batch: Any,
        *,
        name: str | None = None,
        vectors: Any = None,
        fail_above: float | None = None,
        embedder: Names = (),
    ) -> MonitorResult:
        """Scan a batch, and remember it. The same rows a second time change nothing.

        Parameters
        ----------
        batch : path, DataFrame, Arrow table, array or AnnData
            Unlabelled rows, with the labelled input's columns.
        name : str, optional
            What rows in memory are called. A file has its own name.
        vectors : array or path, optional
            The batch's embeddings, if ``init`` was given a matrix.
        fail_above : float, optional
            The share that ``exit_code`` is about, in place of that given to ``init``.
        embedder : str or path, optional
            Where a copy of the monitor's embedder lies from now on.

        Returns
        -------
        MonitorResult
            A scan's result, with ``batch``, ``changes`` and the lasting ``groups``.
        """
        Request(None, fail_above=fail_above)
        given = batch, vectors, name, as_names(embedder), fail_above
        return _warned(adding.add(self.folder, *given, Outputs()))

    def scan_again(self, batch: int | None = None) -> MonitorResult:
        """Scan a stored batch with all that was decided since. Its groups keep their rows.

        Parameters
        ----------
        batch : int, optional
            Its number.

        Returns
        -------
        MonitorResult
            As from ``add``.
        """
        return _warned(adding.again(self.folder, batch, None, Outputs()))

    def status(self) -> Status:
        """Tell the monitor's history.

        Returns
        -------
        Status
            With ``batches``, ``groups``, ``classes`` and ``decisions``. It prints as tables.
        """
        with opened(self.folder) as history:
            return reporting.status(history)

    def result(self, batch: int | None = None) -> BatchFindings:
        """Give a batch's findings under the decisions in force. This fits nothing.

        Parameters
        ----------
        batch : int, optional
            Its number.

        Returns
        -------
        object
            With the keys of ``add --json`` as attributes.
        """
        with opened(self.folder) as history:
            return reporting.findings(history, self.folder, history.batch(batch), None)

    def rows(self, batch: int | None = None) -> pd.DataFrame:
        """Give a batch's text, images, shown columns and most telling features.

        Parameters
        ----------
        batch : int, optional
            Its number, or 0 for the labelled input.

        Returns
        -------
        DataFrame
            Indexed by position.
        """
        with opened(self.folder) as history:
            telling = [own.description.columns for own in history.groups.values()]
            table = rows.get(history.db, history.batch(batch, 0)).table
        return rows.frame(table, describing.shown_columns(history.settings, telling))

    def table(self, batch: int | None = None) -> Table:
        """Give all that is stored of a batch's rows.

        Parameters
        ----------
        batch : int, optional
            Its number, or 0 for the labelled input.

        Returns
        -------
        object
            Its ``cells`` are an Arrow table, in which ignored columns are empty.
        """
        with opened(self.folder) as history:
            return rows.get(history.db, history.batch(batch, 0)).table

    def features(self, batch: int | None = None, positions: Any = None) -> Rows:
        """Give rows as numbers, in one space for all batches.

        Parameters
        ----------
        batch : int, optional
            Its number, or 0 for the labelled input.
        positions : array of int, optional
            By default all.

        Returns
        -------
        array or sparse matrix
            With a row for each position.
        """
        with opened(self.folder) as history:
            stored = rows.get(history.db, history.batch(batch, 0), positions)
        return stored.encoded(history.settings.first_encoder())

    def answers(self, batch: int | None = None) -> pd.DataFrame:
        """Give each row's answer under the decisions in force.

        Parameters
        ----------
        batch : int, optional
            Its number, or 0 for the labelled input.

        Returns
        -------
        DataFrame
            By position: ``prediction``, ``novelty``, ``best_known``, ``group``, the ``label``
            that it was given or "", and its ``line`` in the file.
        """
        with opened(self.folder) as history:
            number = history.batch(batch, 0)
            lines = rows.get(history.db, number).table.lines
            if not number:
                labels = best = named = history.first_labels
                group, novelty = np.full(len(lines), KNOWN), np.zeros(len(lines))
            else:
                (group, codes, novelty), classes = reporting.answers(history, number)
                best = np.array(classes, object)[codes]
                best[history.arrays(number)["broken"]] = ""
                named = np.where(group == KNOWN, best, self.augmented_label)
                given, labels = history.labels.get(number, {}), np.full(len(lines), "", object)
                labels[list(given)] = list(given.values())
        columns = {"prediction": named, "novelty": novelty.round(6), "best_known": best}
        return pd.DataFrame(columns | {"group": group, "label": labels, "line": lines})

    def members(self, group: int) -> dict[int, np.ndarray]:
        """Give a group's rows.

        Parameters
        ----------
        group : int
            Its number.

        Returns
        -------
        dict
            Their positions, by batch.
        """
        with opened(self.folder) as history:
            return history.members[history.group(group)]

    def name(self, group: int, name: str, without: Iterable[Row] = ()) -> Decision:
        """Make a group a class from now on. Its rows become labelled ones.

        Parameters
        ----------
        group : int
            Its number.
        name : str
            Of a new class, or of a known one.
        without : list of (int, int), optional
            Rows that do not belong, and so leave the group.

        Returns
        -------
        Decision
            As logged, with its ``number``, ``time`` and ``sentence``.
        """
        with opened(self.folder, writes=True) as history:
            return deciding.name(history, group, name, without)

    def mute(self, group: int) -> Decision:
        """Keep counting a group, but leave it out of the new share and of every alarm.

        Parameters
        ----------
        group : int
            Its number.

        Returns
        -------
        Decision
            As logged.
        """
        with opened(self.folder, writes=True) as history:
            return deciding.mute(history, group, True)

    def unmute(self, group: int) -> Decision:
        """Let a muted group count as new again.

        Parameters
        ----------
        group : int
            Its number.

        Returns
        -------
        Decision
            As logged.
        """
        with opened(self.folder, writes=True) as history:
            return deciding.mute(history, group, False)

    def merge(self, group: int, into: int) -> Decision:
        """Make two groups one.

        Parameters
        ----------
        group : int
            The number that goes out of use.
        into : int
            The number that stays, with its state.

        Returns
        -------
        Decision
            As logged.
        """
        with opened(self.folder, writes=True) as history:
            return deciding.merge(history, group, into)

    def untick(self, group: int, rows: Iterable[Row]) -> Decision:
        """Take rows out of a group. They then count as of their best known class.

        Parameters
        ----------
        group : int
            Its number.
        rows : list of (int, int)
            Batches and positions.

        Returns
        -------
        Decision
            As logged.
        """
        with opened(self.folder, writes=True) as history:
            return deciding.untick(history, group, rows)

    def label(self, labels: Any, *, vectors: Any = None) -> Decision:
        """Take back labelled rows, or a round of an audit.

        Parameters
        ----------
        labels : path or DataFrame
            With the label column, and the rows' features, ``row_key`` or ``audit_key``.
        vectors : array or path, optional
            The rows' embeddings, if they have no key and ``init`` was given a matrix.

        Returns
        -------
        Decision
            As logged.
        """
        with opened(self.folder) as history:
            settings = history.settings
        returned = labelling.Returned(settings, labels, vectors)
        with opened(self.folder, writes=True) as history:
            return labelling.label(history, self.folder, returned)

    def label_rows(self, labels: Mapping[Row, str]) -> Decision:
        """Label stored rows.

        Parameters
        ----------
        labels : dict
            A class for each (batch, position).

        Returns
        -------
        Decision
            As logged.
        """
        with opened(self.folder, writes=True) as history:
            return deciding.label_rows(history, labels)

    def draw_audit(self, count: int = 100, batch: int | None = None) -> pd.DataFrame:
        """Draw a round of a batch's audit, or give the round that is being labelled.

        Parameters
        ----------
        count : int, default=100
            How many rows.
        batch : int, optional
            Its number.

        Returns
        -------
        DataFrame
            As from ``ScanResult.draw_audit``, indexed by position.
        """
        with opened(self.folder, writes=True) as history:
            return draw_round(history, self.folder, history.batch(batch), count)

    def audit_rows(self, batch: int | None = None) -> pd.DataFrame:
        """Tell how far the latest round of a batch's audit has come.

        Parameters
        ----------
        batch : int, optional
            Its number.

        Returns
        -------
        DataFrame
            In the order of labelling: ``audit_key``, ``position``, ``round``, ``label``, and
            whether the row is ``answered``. A skipped one is, with an empty label.
        """
        with opened(self.folder) as history:
            drawn = auditing.rounds(history, number := history.batch(batch))
            given = auditing.answers(history, number)
            is_over = len(auditing.finished(history, number)) == len(drawn)
        found = [
            (
                key,
                auditing.key_of(key).position,
                len(drawn),
                given.get(key, ""),
                is_over or key in given,
            )
            for key in (drawn or [[]])[-1]
        ]
        return pd.DataFrame(found, columns=["audit_key", "position", "round", "label", "answered"])

    def answer_audit(self, key: str, label: str) -> Decision:
        """Label one row of a drawn round, which counts once all its rows are answered.

        Parameters
        ----------
        key : str
            The row's ``audit_key``.
        label : str
            Its class, or "" to skip it. It replaces an earlier answer.

        Returns
        -------
        Decision
            As logged.
        """
        with opened(self.folder, writes=True) as history:
            return labelling.answer(history, key, label)

    def undo(self, decision: int | None = None) -> Decision:
        """Take back a decision. It stays in the log.

        Parameters
        ----------
        decision : int, optional
            Its number. By default the latest that is in force.

        Returns
        -------
        Decision
            The one that was undone.
        """
        with opened(self.folder, writes=True) as history:
            return deciding.undo(history, decision)

    def forget(self, batch: int) -> Decision:
        """Erase a batch's rows, their labels and all that quotes them. This cannot be undone.

        Parameters
        ----------
        batch : int
            Its number, which is not used again.

        Returns
        -------
        Decision
            As logged.
        """
        if batch is None:
            raise ValueError("name the batch to forget by its number.")
        with opened(self.folder, writes=True) as history:
            return deciding.forget(history, batch)

    def export(self) -> pd.DataFrame:
        """Give all labelled rows, to retrain on.

        Returns
        -------
        DataFrame
            The stored columns, the label, the ``batch``, and ``labelled_by``: "init", "row", or
            "group" for a row that was named with its group.
        """
        with opened(self.folder) as history:
            return exporting.frame(list(exporting.blocks(history)))

    def model(self) -> Model:
        """Fit the current model, on the labelled rows and the latest batch.

        Returns
        -------
        model
            As from ``eulac.load``. It calls the rows of groups without a name new.
        """
        return adding.model(self.folder, None)

    def _export(self, path: Path | Address | None, model: Path | Address | None) -> None:
        destinations.check_paths([*filter(None, [path, model])], [self.folder / database.FILE])
        if path and destinations.has_content(path):
            raise ValueError(f"{path} exists, and may hold corrections. Give another name.")
        if model:
            destinations.check_model(model)
            save(self.model(), location(model))
        if path:
            with opened(self.folder) as history:
                blocks = list(exporting.blocks(history))
            write_blocks(path, blocks)


NAMED = ("unlabelled_as", "text", "image", "ignore", "show", "categorical")
READING = ("encoding", "delimiter", "header", "sheet", "matrix")
PLAIN = (
    *("embedder", "image_embedder", "augmented_label", "keep_case", "prior_shift", "decimal"),
    *("keep_prediction", "confidence", "fail_above", "seed"),
)


def _local(folder: str | os.PathLike) -> Path:
    if is_address(folder):
        raise ValueError("a monitor's folder must be on a disk, as its database needs locks.")
    return Path(folder)


def _warned(result: MonitorResult) -> MonitorResult:
    for message in result.warnings:
        warnings.warn(message, InputWarning, stacklevel=3)
    return result
