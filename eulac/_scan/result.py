"""What ``eulac.scan`` returns."""

import json
from dataclasses import asdict
from functools import cached_property
from typing import Any

import pandas as pd

from .._store import save
from .._store.model import Model
from .._tables.address import Location, location
from .._tables.atomic import write_text
from . import destinations, difference, summary
from .answers import answer_frame
from .findings import Findings
from .fitting import Fitted
from .to_label import blocks_to_label, worth_labelling
from .wording import counted, percent, span


class ScanResult(Findings):
    """The result of :func:`eulac.scan`. Each key of the command's JSON is an attribute.

    ``print`` shows the command's text, and a notebook shows a summary with the groups.

    Parameters
    ----------
    found, fitted
        The scan's findings and its fit. Only :func:`eulac.scan` makes a result.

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
        """Write the report: one page that works offline, and holds some of the rows.

        Parameters
        ----------
        path : str or path
            A new file, or an earlier report.

        Raises
        ------
        ValueError
            If another kind of file is there.
        """
        from .._review import draw, page

        destinations.check_paths([location(path)], self.fitted.request.inputs)
        destinations.check_page(location(path))
        write_text(location(path), page(self, draw(self.fitted, self)))

    def save(self, path: str | Location) -> None:
        """Write the model, for :func:`eulac.load` and ``eulac predict``.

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
            The rows of ``--to-label``. Fill in the last column, and pass it to the next scan as
            ``labels``.
        """
        if count < 1:
            raise ValueError(f"count must be a number of rows, not {count!r}.")
        blocks = blocks_to_label(self.fitted, worth_labelling(self.fitted, count), True)
        frames = [
            table.cells.to_pandas().reindex(range(len(table))).assign(**added)
            for table, added in blocks
        ]
        return pd.concat(frames, ignore_index=True) if frames else pd.DataFrame()

    def __repr__(self) -> str:
        share = f"{percent(self.new_share)} new ({span(self.interval)})"
        told = [self.verdict, share, counted(len(self.groups), "group")]
        told += [counted(len(self.warnings), "warning")] * bool(self.warnings)
        return f"<ScanResult {', '.join(filter(None, told))}>"

    def __str__(self) -> str:
        return summary.text(self)

    def _repr_html_(self) -> str:
        return summary.html(self)
