"""What ``eulac.scan`` returns."""

import json
from collections.abc import Iterable
from dataclasses import asdict
from functools import cached_property
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from .._store import save
from .._store.model import Model
from .._tables import Table
from .._tables.address import Location, location
from .._tables.atomic import write_text
from . import destinations, difference, summary
from .answers import answer_frame, batch_index
from .auditing.drawing import next_round
from .auditing.result import labels_needed
from .findings import Findings
from .fitting import Fitted
from .to_label import blocks_to_label, worth_labelling
from .wording import counted, percent, span


class ScanResult(Findings):
    """The result of ``eulac.scan``. Each key of the command's JSON is an attribute.

    ``print`` shows the command's text, and a notebook shows a summary with the groups.

    Attributes
    ----------
    verdict : {"new_classes", "nothing_new", "inconclusive"}
        "new_classes" where ``interval`` starts above 0. "nothing_new" where it ends at 0.1 or
        below, and nothing else speaks for a new class.
    doubts : list
        Why the verdict is inconclusive. Each has a ``code`` and a ``sentence``.
    new_share : float
        The share of the unlabelled rows that are called new.
    interval : tuple of two floats
        For the share of the unlabelled rows that are of no known class.
    coverage : float or None
        0.95 where the interval's coverage was measured in such conditions, so not under drift.
    detection_limit : float or None
        The share from which a class as distinct as the known ones would be found.
    events : list
        What happened in the batch. Each has a ``kind`` and a ``sentence``.
    drift : object
        ``detected``; the known classes that ``moved``, ``vanished``, ``grew`` or ``shrank``; and
        the ``columns`` that differ most.
    groups : list
        The groups of new rows, the largest first, with ``size``, ``share``, ``nearest_class``,
        ``words``, ``columns`` and ``examples``.
    audit : object or None
        Where ``labels`` holds an audit: its number of ``labels``, and the ``new_share`` and
        ``interval`` that they give, which are then the result's too.
    labels_needed : dict
        About how many labels an audit takes for an interval of width 0.1, and of 0.05.
    classifier : object or None
        Your classifier's ``accuracy`` on the batch, its ``interval``, what is ``lost_to_new``
        classes, and which of its classes take the rows of the ``groups``.
    headline, next_step : str
        The answer in plain words.
    exit_code : int
        The command's, given ``fail_above``.
    warnings : list of str
        What was guessed, left out or found odd.
    """

    def __init__(self, found: Findings, fitted: Fitted):
        super().__init__(**vars(found))
        self.fitted = fitted

    @cached_property
    def answers(self) -> pd.DataFrame:
        """The columns that ``-o`` adds, on the batch's own index. Several batches are stacked."""
        return answer_frame(self.fitted)

    @cached_property
    def model(self) -> Model:
        """The model, whose ``predict`` and ``annotate`` take raw rows of later batches."""
        self.fitted.model.reference = difference.reference(self.fitted)
        return self.fitted.model

    def to_dict(self) -> dict[str, Any]:
        """Give what the command prints with ``--json``.

        Returns
        -------
        dict
            Of lists, strings, numbers and None.
        """
        return json.loads(json.dumps(asdict(self), allow_nan=False))

    def to_html(self, path: str | Location) -> None:
        """Write the report: one page that works offline, and holds the batch's rows.

        Parameters
        ----------
        path : str or path
            A new file, or an earlier report.

        Raises
        ------
        ValueError
            If another kind of file is there.
        """
        destinations.check_paths([location(path)], self.fitted.request.inputs)
        destinations.check_page(location(path))
        write_text(location(path), self._page(path))

    def _page(self, path: str | Location) -> str:
        from .._review.report import report

        return report(self, self.fitted, path)

    def save(self, path: str | Location) -> None:
        """Write the model, for ``eulac.load`` and ``eulac predict``.

        Parameters
        ----------
        path : str or path
            A new file, or an earlier model.

        Raises
        ------
        ValueError
            If another kind of file is there.
        """
        destinations.check_paths([location(path)], self.fitted.request.inputs)
        destinations.check_model(location(path))
        save(self.model, location(path))

    def to_label(self, count: int) -> pd.DataFrame:
        """Pick the rows that are most worth labelling.

        Parameters
        ----------
        count : int
            How many.

        Returns
        -------
        DataFrame
            The rows of ``--to-label``, on the batch's own index. Fill in the last column, and pass
            it to the next scan as ``labels``.
        """
        _check_count(count)
        fitted, rows = self.fitted, worth_labelling(self.fitted, count)
        rows = rows[np.argsort(fitted.origin[rows], kind="stable")]  # as the blocks come
        starts = np.cumsum([0, *(batch.source.rows or 0 for batch in fitted.gathered.batches)])
        positions = np.concatenate([sample.positions for sample in fitted.samples])[rows]
        positions += starts[fitted.origin[rows] - len(fitted.gathered.labelled)]
        return self._frame(blocks_to_label(fitted, rows, True), positions)

    def draw_audit(self, count: int = 100) -> pd.DataFrame:
        """Draw a random sample of the batch, whose labels settle how much of it is new.

        If this scan was given an audit, the sample is that audit's next round.

        Parameters
        ----------
        count : int, default=100
            How many rows, or all that are left.

        Returns
        -------
        DataFrame
            The rows in random order, on the batch's own index. Fill in the last column, keep
            ``audit_key``, and pass it to a scan of the same batch as ``labels``.
        """
        _check_count(count)
        drawn = next_round(self.fitted, count, True)
        return self._frame(drawn.blocks, drawn.positions)

    def _frame(self, blocks: Iterable[tuple[Table, dict]], positions: np.ndarray) -> pd.DataFrame:
        """``positions`` count through all batches."""
        frames = [
            table.cells.to_pandas(ignore_metadata=True).reindex(range(len(table))).assign(**added)
            for table, added in blocks
        ]
        return pd.concat(frames or [pd.DataFrame()]).set_axis(batch_index(self.fitted)[positions])

    def audit_size(self, width: float) -> int:
        """Say about how many labels an audit, or its next round, takes for a wanted width.

        Parameters
        ----------
        width : float
            Of the 95% interval for the new share: 0.05 is five points.

        Returns
        -------
        int
            Enough if the scan's scores are of no help. Good scores need fewer.
        """
        return labels_needed(width, self, self.fitted.gathered.audit)

    def __repr__(self) -> str:
        share = f"{percent(self.new_share)} new ({span(self.interval)})"
        told = [self.verdict, share, counted(len(self.groups), "group")]
        told += [counted(len(self.warnings), "warning")] * bool(self.warnings)
        return f"<ScanResult {', '.join(filter(None, told))}>"

    def __str__(self) -> str:
        return summary.text(self)

    def _repr_html_(self) -> str:
        return summary.html(self)


def _check_count(count: int) -> None:
    if not isinstance(count, Integral) or count < 1:
        raise ValueError(f"count must be a number of rows, not {count!r}.")
