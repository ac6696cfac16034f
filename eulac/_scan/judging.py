"""From a fit to its findings: the evidence is collected here, and ``decide`` weighs it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ..discovery import KNOWN, SCATTERED
from . import describing, events
from .auditing.result import audit_result, prices
from .columns import feature_names
from .cost import cost
from .decide import Evidence, decide, with_cost
from .findings import BatchDecision, ClassCount, Decision, Doubt, Drift, Findings, Flags, FoundGroup
from .fitting import Fit, Fitted
from .unusable import BROKEN

LEAST_OF_A_GROUP = 5  # rows in one batch, for a group of all batches to count as found in it
MOSTLY_UNUSABLE = Doubt(
    "unusable_rows", "Most rows are blank, stuck or broken, and may be of any class."
)


def judge(fitted: Fitted, doubts: Sequence[Doubt] = ()) -> Findings:
    """``doubts`` are those that the inputs raised."""
    weights, hidden, (group, best, _) = fitted.weights, fitted.hidden, fitted.answers
    fail_above, batches = fitted.request.fail_above, fitted.gathered.batches

    def counts(codes: np.ndarray, among: np.ndarray, length: int) -> list[int]:
        return np.bincount(codes[among], weights[among], length).round().astype(int).tolist()

    whole = evidence(fitted, fitted.pooled, hidden, doubts)
    parts: list[Decision] = []
    if len(batches) > 1:
        parts = [
            decide(evidence(fitted, alone, fitted.in_batch(number), doubts), fail_above)
            for number, alone in enumerate(fitted.alone)
        ]
        whole = _together(whole, parts)
    audited = fitted.gathered.audit
    whole = replace(whole, audit=audit_result(audited) if audited else None)
    decision = decide(whole, fail_above, parts)
    if classifier := cost(fitted, decision):
        decision = with_cost(decision, classifier)

    found = describing.groups(fitted)
    groups = []
    for own, size in zip(found, counts(group, group >= 0, len(found)), strict=True):
        typical = fitted.focus.rows[list(own.typical)]
        examples = describing.examples(fitted, typical, describing.shown_columns(fitted, [own]))
        told = str(own.nearest_class), own.spread, list(own.words), list(own.columns)
        groups.append(FoundGroup(own.number, size, size / decision.rows, *told, examples))
    known = fitted.model.classes_[:-1]
    answered = hidden & (group == KNOWN) & (fitted.unusable != BROKEN)
    tallies = (counts(best, among, len(known)) for among in (~hidden, answered))
    detector = getattr(fitted.model.estimator, "detector_", None)
    return Findings(
        **vars(decision),
        labelled_rows=sum(sample.total for sample in fitted.gathered.labelled),
        sampled_rows=whole.sampled_rows,
        new_rows=round(weights[group != KNOWN].sum()),
        scattered=round(weights[group == SCATTERED].sum()),
        groups=groups,
        classes=[ClassCount(*entry) for entry in zip(known, *tallies, strict=True)],
        batches=[
            BatchDecision(
                **vars(own),
                file=batch.source.name,
                group_sizes=counts(group, fitted.in_batch(number) & (group >= 0), len(found)),
            )
            for number, (batch, own) in enumerate(zip(batches, parts or [decision], strict=True))
        ],
        audit=whole.audit,
        labels_needed=prices(decision, audited) if audited or decision.doubts else {},
        classifier=classifier,
        detector=dict(detector) if detector else None,
        embedders=fitted.encoder.embedders_,
    )


def evidence(fitted: Fitted, fit: Fit, among: np.ndarray, doubts: Sequence[Doubt] = ()) -> Evidence:
    """What ``fit`` says of the unlabelled rows that ``among`` marks."""
    estimator, weights, group = fit.estimator, fitted.weights[among], fitted.answers.group[among]
    drift = events.drift(estimator, feature_names(fitted.encoder))
    usable = float(np.average(fitted.usable[among], weights=weights))
    found = Evidence(
        rows=round(weights.sum()),
        sampled_rows=len(weights),
        share=float(np.average(group != KNOWN, weights=weights)),
        interval=None,
        drift=drift,
        drifted=_has_drifted(estimator, drift),
        events=events.events(fitted, fit, drift, among),
        flags=_flags(fitted, usable) if fit is fitted.pooled else None,
    )
    if not hasattr(estimator, "n_new_"):
        return replace(found, share=usable * (1 - float(estimator.theta_)))
    ends = 1 - np.array(estimator.theta_interval_[::-1], float)
    low, high = usable * fit.focus.weighed(estimator.labels_ != KNOWN, ends)
    doubts = [*doubts, *(Doubt(*doubt) for doubt in estimator.doubts_)]
    if usable < 0.5:
        high, doubts = high + 1 - usable, [*doubts, MOSTLY_UNUSABLE]
    shared = int(np.sum(np.bincount(group[group >= 0]) >= LEAST_OF_A_GROUP))
    limit = estimator.detection_limit_
    return replace(
        found,
        interval=(float(low), min(1.0, float(high))),
        groups=estimator.n_new_ if fit is fitted.pooled else shared or estimator.n_new_,
        doubts=doubts,
        detection_limit=None if limit is None else float(limit),
        measured=not fit.focus.on_island.any(),
    )


def _has_drifted(estimator: Any, drift: Drift) -> bool:
    if not drift.detected:
        return False
    explained = drift.shares_changed or drift.vanished or drift.separating
    is_apart = tuple(estimator.theta_interval_) == (0, 1)
    return estimator.detector_.name == "drift" or is_apart or not explained


def _flags(fitted: Fitted, usable: float) -> Flags | None:
    if fitted.selection is None:
        return None
    selector = fitted.selection.selector
    bound = None if selector.new_share_bound_ is None else usable * selector.new_share_bound_
    return Flags(float(selector.fdr), int(selector.selected_.sum()), bound is not None, bound)


def _together(pooled: Evidence, batches: list[Decision]) -> Evidence:
    """The batches share the labelled rows, so their errors are not taken to cancel."""
    if pooled.interval is None:
        return pooled
    ends = [batch.interval or () for batch in batches]
    low, high = np.average(ends, 0, [batch.rows for batch in batches]).tolist()
    measured = all(batch.coverage for batch in batches)
    if low > 0:  # one batch is sure, whatever leaves the others open
        low = low if pooled.doubts else max(low, pooled.interval[0])
        return replace(pooled, interval=(low, high), doubts=[], measured=measured, settled=True)
    open_ = [doubt for batch in batches for doubt in batch.doubts]
    is_new = pooled.interval[0] > 0 and pooled.groups  # only together are its rows enough
    doubts = pooled.doubts or ([] if is_new else list(dict.fromkeys(open_)))
    return replace(pooled, interval=(pooled.interval[0], high), doubts=doubts, measured=measured)
