"""From a fit to its findings."""

from typing import Any

import numpy as np

from ..discovery import KNOWN, SCATTERED
from ..selection import NewRowSelector
from . import describing
from .findings import (
    NEW_CLASSES,
    NOTHING_NEW,
    BatchEstimate,
    ClassCount,
    Drift,
    Estimate,
    Findings,
    Flags,
    FoundGroup,
)
from .fitting import Fitted, fit_alone
from .islands import Focus
from .sampling import stage

LEAST_UNGROUPED = 0.01  # any batch has a few strays, which are no class


def _drift(estimator: Any, names: list[str]) -> Drift:
    if not (told := getattr(estimator, "drift_", None)):
        return Drift()
    columns, separating = (
        list(dict.fromkeys(names[at] for at in told[key])) for key in ("columns", "separating")
    )
    moved, vanished = ([*map(str, told[key])] for key in ("moved", "vanished"))
    detected = bool(estimator.drift_detected_)
    return Drift(detected, moved, vanished, bool(told["shares_changed"]), columns[:20], separating)


def _estimate(
    estimator: Any, focus: Focus, rows: int, names: list[str], counted: float | None = None
) -> Estimate:
    drift = _drift(estimator, names)
    if not hasattr(estimator, "n_new_"):
        return Estimate(None, 1 - estimator.theta_, None, drift, rows)
    low, high = (1 - float(end) for end in estimator.theta_interval_[::-1])
    share, (low, high) = focus.weighed(estimator.labels_ != KNOWN, (low, high), counted)
    if estimator.n_new_ or low >= LEAST_UNGROUPED:
        return Estimate(NEW_CLASSES, share, (low, high), drift, rows)
    return Estimate(NOTHING_NEW, share, (0.0, high), drift, rows)


def _together(batches: list[BatchEstimate], pooled: Estimate) -> Estimate:
    """The batches share the labelled rows, so their errors are not taken to cancel."""
    if len(batches) == 1 or pooled.interval is None:
        return pooled
    values = [[batch.new_share, *(batch.interval or ())] for batch in batches]
    share, low, high = np.average(values, 0, [batch.rows for batch in batches]).tolist()
    is_new = any(estimate.verdict == NEW_CLASSES for estimate in (pooled, *batches))
    verdict = NEW_CLASSES if is_new else NOTHING_NEW
    return Estimate(verdict, share, (low, high), pooled.drift, pooled.rows)


def select(fitted: Fitted, fdr: float) -> NewRowSelector:
    with stage("Flagging"):
        return NewRowSelector(fdr, fitted.request.seed, unlabelled="").fit(fitted.X, fitted.y)


def judge(fitted: Fitted, selector: Any = None) -> Findings:
    finder, names = fitted.model.estimator, describing.column_names(fitted.model.encoder)
    weights, hidden, (group, best, _) = fitted.weights, fitted.hidden, fitted.answers
    found, rows = describing.groups(fitted), round(weights[hidden].sum())
    pooled = _estimate(finder, fitted.focus, rows, names, float(np.mean(group[hidden] != KNOWN)))

    def counts(codes: np.ndarray, among: np.ndarray, length: int) -> list[int]:
        return np.bincount(codes[among], weights[among], length).round().astype(int).tolist()

    batches, several = [], len(fitted.gathered.batches) > 1
    for number, batch in enumerate(fitted.gathered.batches):
        sizes = counts(group, fitted.in_batch(number) & (group >= 0), len(found))
        alone = (
            _estimate(*fit_alone(fitted, number), batch.sample.total, names) if several else pooled
        )
        batches.append(BatchEstimate(**vars(alone), file=batch.source.name, group_sizes=sizes))

    groups = []
    for own, size in zip(found, counts(group, group >= 0, len(found)), strict=True):
        typical = fitted.focus.rows[list(own.typical)]
        examples = describing.examples(fitted, typical, describing.shown_columns(fitted, [own]))
        told = str(own.nearest_class), own.spread, list(own.words), list(own.columns)
        groups.append(FoundGroup(own.number, size, size / rows, *told, examples))
    known = fitted.model.classes_[:-1]
    tallies = (counts(best, among, len(known)) for among in (~hidden, hidden & (group == KNOWN)))
    flags = selector and Flags(
        selector.fdr, int(selector.selected_.sum()), float(selector.new_share_bound_)
    )
    return Findings(
        **vars(_together(batches, pooled)),
        labelled_rows=sum(sample.total for sample in fitted.gathered.labelled),
        sampled_rows=int(hidden.sum()),
        new_rows=round(weights[group != KNOWN].sum()),
        scattered=round(weights[group == SCATTERED].sum()),
        groups=groups,
        classes=[ClassCount(*entry) for entry in zip(known, *tallies, strict=True)],
        batches=batches,
        flags=flags,
    )
