"""What ``Monitor.add`` returns: a scan's result, with the lasting groups."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from .._scan.fitting import Fitted
from .._scan.gathering import Gathered
from .._scan.result import ScanResult
from .._store.model import Answers, Model
from . import reporting, summary
from .auditing import audited
from .history import History
from .records import BatchFindings


class MonitorResult(BatchFindings, ScanResult):
    """A ``eulac.ScanResult`` whose ``groups`` have their lasting numbers.

    Attributes
    ----------
    batch : int
        The batch's number, from 1.
    changes : list
        What is different from the batches before. Each has a ``kind`` and a ``sentence``.
    repeated : bool
        Whether these rows had been added already, so that nothing was stored.
    """

    def __init__(self, found: BatchFindings, fitted: Fitted, refit: Callable[[], Model]):
        vars(self).update(vars(found))
        self.fitted, self._refit = fitted, refit

    @cached_property
    def model(self) -> Model:
        """The model of the labelled rows and this batch, which takes a fit of its own."""
        return self._refit()

    def _page(self, path: Any) -> str:
        from .._review.monitor_report import monitor_report

        return monitor_report(self, path)

    __repr__ = ScanResult.__repr__

    def __str__(self) -> str:
        return summary.text(self)


def as_stored(
    history: History, batch: int, fitted: Fitted, known: Answers, order: Any = slice(None)
) -> Fitted:
    """With the stored answers, in ``order``. Those in ``known`` count for the labelled rows."""
    own, classes = reporting.answers(history, batch)
    best = pd.Index(classes).get_indexer(fitted.model.classes_[known.best_known]).clip(0)
    answers = Answers(known.group.copy(), best, known.novelty.copy())
    for whole, part in zip(answers, own, strict=True):
        whole[fitted.hidden] = part[order]
    names = np.array([*classes, history.settings.augmented_label], object)
    fitted.gathered.known = set(history.scan(batch).known)
    fitted.gathered.audit = audited(history, batch, fitted.gathered)
    return replace(fitted, model=replace(fitted.model, classes_=names), answers=answers)


def unfitted(history: History, batch: int, gathered: Gathered) -> Fitted:
    """Enough to draw an audit from the stored answers. It has no estimator and no features."""
    y = np.concatenate([sample.labels for sample in gathered.samples])
    encoder, names = history.settings.first_encoder(), np.array([""], object)
    zeros = Answers(np.zeros(len(y), int), np.zeros(len(y), int), np.zeros(len(y)))
    encoded = gathered.request, gathered, encoder, np.empty((len(y), 0)), y, np.full(len(y), "")
    fitted = Fitted(*encoded, Model(None, encoder, names), None, [], zeros, None)  # type: ignore[arg-type]
    return as_stored(history, batch, fitted, zeros)
