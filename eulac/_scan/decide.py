"""The answer. Nothing else derives a verdict, doubts, an interval, a headline or an exit code.

Whatever the evidence, these hold:

- the share lies in the interval;
- the verdict is "new_classes" exactly where the interval starts above 0;
- it is "nothing_new" only where the interval ends at ``QUIET`` or below, with no group or flag;
- there are doubts exactly where it is "inconclusive".

An audit overrules the fit, and its groups and flags with it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from scipy import stats

from .findings import (
    INCONCLUSIVE,
    NEW_CLASSES,
    NOTHING_NEW,
    AuditResult,
    ClassifierCost,
    Decision,
    Doubt,
    Drift,
    Event,
    Flags,
)
from .wording import counted, listed, percent, span

PASSED, ABOVE, CANNOT_TELL = 0, 3, 4  # exit codes
COVERAGE = 0.95
QUIET = 0.1  # an interval that reaches past this share does not say "nothing new"
LEAST_UNGROUPED = 0.01  # of the rows; any batch has a few strays
FEW_ROWS = 100
LABELS_PER_GROUP, FEWEST_LABELS, MOST_LABELS = 15, 30, 300
AUDIT_LABELS = 100

Interval = tuple[float, float]


@dataclass
class Evidence:
    """What is known of one batch, or of several together. Shares are of all its rows."""

    rows: int
    sampled_rows: int
    share: float  # of the rows called new
    interval: Interval | None  # the estimator's
    groups: int = 0
    drift: Drift = field(default_factory=Drift)
    events: list[Event] = field(default_factory=list)  # other than a new class
    doubts: list[Doubt] = field(default_factory=list)  # each leaves both answers open
    flags: Flags | None = None
    detection_limit: float | None = None
    measured: bool = True  # whether the coverage of an interval of this kind is known
    settled: bool = False  # the lower end needs no group to back it
    audit: AuditResult | None = None
    drifted: bool = False  # more than the known classes' shares has changed


def decide(
    evidence: Evidence, fail_above: float | None = None, batches: Sequence[Decision] = ()
) -> Decision:
    """With ``batches``, the evidence is of all together, and any one of them can fail the gate."""
    if evidence.audit:
        return _decide_by_audit(evidence, evidence.audit, fail_above, batches)
    verdict, doubts, interval = _verdict(evidence)
    is_measured = interval and evidence.measured and not evidence.drifted
    events = evidence.events
    if verdict == NEW_CLASSES:
        new_rows = round(evidence.share * evidence.rows)
        sentence = f"New: {counted(new_rows, 'row')}, {_where(evidence)}."
        events = [Event("new_class", sentence, rows=new_rows), *events]
    coverage = COVERAGE if is_measured else None
    limit = None if evidence.drifted else evidence.detection_limit
    return Decision(
        verdict=verdict,
        doubts=doubts,
        new_share=evidence.share,
        interval=interval,
        coverage=coverage,
        detection_limit=limit,
        headline=_headline(evidence, verdict, interval),
        certainty=_certainty(evidence, interval, coverage),
        assumption=_assumption(evidence, verdict, limit),
        next_step=_next_step(evidence, verdict),
        exit_code=_exit_code([interval, *(batch.interval for batch in batches)], fail_above),
        events=events,
        drift=evidence.drift,
        flags=_flags(evidence, interval),
        rows=evidence.rows,
    )


def _decide_by_audit(
    evidence: Evidence, audit: AuditResult, fail_above: float | None, batches: Sequence[Decision]
) -> Decision:
    (low, high), events, doubts = audit.interval, evidence.events, []
    labels, share = counted(audit.labels, "label"), percent(audit.new_share)
    if low > 0:
        verdict, headline = NEW_CLASSES, f"New classes: about {share} of the rows, by the audit"
        names, rows = list(audit.new_classes), round(audit.new_share * audit.rows)
        sentence = f"New: about {counted(rows, 'row')}, labelled {listed(names)}."
        events = [Event("new_class", sentence, names, rows), *events]
    elif high <= QUIET:
        verdict, headline = NOTHING_NEW, "Nothing new, by the audit"
    else:
        verdict, headline = INCONCLUSIVE, "Cannot tell, though the audit found no new row"
        doubts = [Doubt("few_labels", f"A new class cannot be ruled out from {labels}.")]
    ends = span(audit.interval) if low else f"at most {percent(high)}"
    ends = percent(high) if low == high else ends
    rounds = f" in {audit.rounds} rounds" * (audit.rounds > 1)
    skipped = f" It allows for {counted(audit.skipped, 'skipped row')}." * bool(audit.skipped)
    # One of several batches can still fail the gate, unless the audit leaves no room for its rows.
    lows = [(own.interval or [0])[0] for own in batches]
    sure = [
        (end, end)
        for end, own in zip(lows, batches, strict=True)
        if end * own.rows <= high * audit.rows
    ]
    return Decision(
        verdict=verdict,
        doubts=doubts,
        new_share=audit.new_share,
        interval=audit.interval,
        coverage=COVERAGE,
        detection_limit=None,
        headline=headline,
        certainty=f"Of {counted(audit.rows, 'row')}, {ends} are new ({COVERAGE:.0%} interval, from "
        f"{labels}{rounds}).{skipped}",
        assumption="That rests on the random draw alone, and holds under any drift or overlap.",
        next_step=_step_after_audit(evidence, audit, verdict),
        exit_code=_exit_code([audit.interval, *sure], fail_above),
        events=events,
        drift=evidence.drift,
        flags=_flags(evidence, audit.interval),
        rows=audit.rows,
    )


def with_cost(decision: Decision, cost: ClassifierCost) -> Decision:
    """An estimate without labels is as doubtful as the verdict, and then leads with its range."""
    (low, high), before = cost.interval, cost.labelled_accuracy
    is_open = cost.source != "audit" and (bool(decision.doubts) or decision.coverage is None)
    right = f"{low:.0%} to {high:.0%}" if is_open else f"about {cost.accuracy:.0%}"
    text = f"Your classifier is right on {right} of this batch"
    if before is not None:
        has_fallen = high < before or (cost.lost_to_new >= 0.01 and decision.verdict == NEW_CLASSES)
        has_fallen = has_fallen and round(100 * cost.accuracy) < round(100 * before)
        text += (
            f", down from {before:.0%}"
            if has_fallen
            else f", and on {before:.0%} of the labelled rows"
        )
    return replace(decision, headline=f"{decision.headline}. {text}")


def decide_applied(
    new_rows: int, rows: int, unseen: float, doubts: Sequence[Doubt], fail_above: float | None
) -> tuple[Interval, int]:
    """The interval and exit code where a stored model calls so many rows new.

    ``unseen`` is the share that it may have missed in its own batch. With doubts it may miss any.
    """
    low, high = count_interval(new_rows / rows, rows)
    interval = low, 1.0 if doubts else min(1.0, high + unseen)
    return interval, _exit_code([interval], fail_above)


def _exit_code(intervals: Sequence[Interval | None], fail_above: float | None) -> int:
    if fail_above is None:
        return PASSED
    ends = [interval or (0, 1) for interval in intervals]
    if any(low > fail_above for low, _ in ends):
        return ABOVE
    return CANNOT_TELL if any(high > max(fail_above, QUIET) for _, high in ends) else PASSED


def count_interval(share: float, rows: int) -> Interval:
    """Clopper and Pearson's, for a share that was counted among so many rows."""
    hits, tail = share * rows, (1 - COVERAGE) / 2
    low = stats.beta.ppf(tail, hits, rows - hits + 1) if share > 0 else 0
    high = stats.beta.isf(tail, hits + 1, rows - hits) if share < 1 else 1
    return float(low), float(high)


def _verdict(evidence: Evidence) -> tuple[str | None, list[Doubt], Interval | None]:
    if evidence.interval is None:
        return None, [], None
    # The estimator and the count of rows are two estimates, and each has an error of its own.
    by_count = count_interval(evidence.share, evidence.sampled_rows)
    low, high = min(evidence.interval[0], by_count[0]), max(evidence.interval[1], by_count[1])
    doubts = [*evidence.doubts] or [*_other_explanations(evidence)]
    if low > 0 and not doubts:
        return NEW_CLASSES, [], (low, high)
    doubts = doubts or [*_unconfirmed_signs(evidence)]
    if high > QUIET and not evidence.doubts:
        doubts.append(_why_wide(evidence, high))
    # By the other explanation nothing is new, and the interval must hold that too.
    return INCONCLUSIVE if doubts else NOTHING_NEW, doubts, (0.0, high)


def _other_explanations(evidence: Evidence) -> Iterator[Doubt]:
    """Of an estimator's interval that starts above 0."""
    if not (evidence.interval or [0])[0] > 0:
        return
    if not evidence.share:
        yield Doubt(
            "no_rows",
            "The batch differs from the labelled rows, but no row stands out: a new class may "
            "overlap the known ones, or these have changed.",
        )
    elif not (evidence.groups or evidence.settled) and evidence.share < LEAST_UNGROUPED:
        yield Doubt(
            "strays",
            "A few rows are unlike the known classes, but form no group: they may be outliers, "
            "or the first rows of a new class.",
        )


def _unconfirmed_signs(evidence: Evidence) -> Iterator[Doubt]:
    """Beside an interval that starts at 0."""
    if evidence.groups:
        yield Doubt(
            "unconfirmed_group",
            f"The rows in {counted(evidence.groups, 'group')} may be of a new class, or a variety "
            "of a known one that the labelled rows lack.",
        )
    elif (flags := evidence.flags) and (flags.flagged or flags.new_share_bound):
        yield Doubt("flags", "The test for flags finds signs of new rows, and the fit does not.")


def _why_wide(evidence: Evidence, high: float) -> Doubt:
    if evidence.drifted:
        return Doubt(
            "drift",
            "Known classes have changed, and that cannot be told from a new class here. Check "
            "that both inputs have the same units and preprocessing.",
        )
    copies = sum(event.rows or 0 for event in evidence.events if event.kind == "copies")
    if high - QUIET <= copies / evidence.rows <= high:
        return Doubt(
            "copies",
            "The copies may be of an unusual row of a known class, or of a new one. Look at one.",
        )
    if evidence.sampled_rows < FEW_ROWS:
        rows = counted(evidence.sampled_rows, "row")
        return Doubt("few_rows", f"A new class cannot be ruled out from {rows}.")
    return Doubt(
        "overlap",
        "A new class could hide among the known ones: they overlap, or have few labelled rows.",
    )


def _flags(evidence: Evidence, interval: Interval | None) -> Flags | None:
    if (flags := evidence.flags) is None:
        return None
    is_refuted = interval is not None and (flags.new_share_bound or 0) > interval[1]
    if flags.guaranteed and not (evidence.drifted or evidence.doubts or is_refuted):
        return flags
    return replace(flags, guaranteed=False, new_share_bound=None)


def _where(evidence: Evidence) -> str:
    return f"in {counted(evidence.groups, 'group')}" if evidence.groups else "in no clear group"


def _headline(evidence: Evidence, verdict: str | None, interval: Interval | None) -> str:
    share = percent(evidence.share)
    if interval is None:
        return f"About {share} of the rows are new"
    if verdict == NEW_CLASSES:
        return f"New classes: about {share} of the rows, {_where(evidence)}"
    if verdict == INCONCLUSIVE and evidence.groups:
        return f"Cannot tell: about {share} of the rows, {_where(evidence)}, may be new"
    if verdict == INCONCLUSIVE:
        return "Cannot tell whether anything is new"
    return "Nothing new, but known classes have changed" if evidence.drifted else "Nothing new"


def _certainty(evidence: Evidence, interval: Interval | None, coverage: float | None) -> str:
    rows = counted(evidence.rows, "row")
    if interval is None:
        text = f"The batch has {rows}. This method gives no interval."
    else:
        ends = span(interval) if interval[0] else f"at most {percent(interval[1])}"
        kind = f"{coverage:.0%} interval" if coverage else "a rough range"
        text = f"Of {rows}, {ends} are new ({kind})."
    if evidence.sampled_rows < evidence.rows:
        text += f" Counts are estimated from a random sample of {evidence.sampled_rows:,}."
    return text


def _assumption(evidence: Evidence, verdict: str | None, detection_limit: float | None) -> str:
    if verdict is None:
        return ""
    if evidence.drifted:
        return "That assumes that each known class moved by less than the gap to the next."
    text = "That assumes unchanged known classes, and new ones as distinct as they are."
    if detection_limit is None or verdict == NEW_CLASSES:
        return text
    if detection_limit >= 1:
        return f"{text} A class as distinct as yours might not be found at any size."
    limit = f"{detection_limit:.0%}" if detection_limit >= 0.02 else percent(detection_limit)
    return f"{text} A class as distinct as yours would be found from about {limit}."


def _next_step(evidence: Evidence, verdict: str | None) -> str:
    kinds = {event.kind for event in evidence.events}
    count = max(FEWEST_LABELS, min(MOST_LABELS, LABELS_PER_GROUP * evidence.groups))
    label = f"have some rows labelled (--to-label {count}), and pass them back with --labels"
    if verdict == NEW_CLASSES and evidence.groups:
        return f"Read each group's examples, {label}. That scan knows the groups as classes."
    if verdict == NEW_CLASSES:
        return f"To learn what the new rows are, {label}."
    if verdict != NOTHING_NEW:
        return (
            f"To settle it, have a random sample labelled (--audit {AUDIT_LABELS}), and pass it "
            "back with --labels."
        )
    if evidence.drifted:
        return f"Check your classifier on this batch. To bring it up to date, {label}."
    if kinds & {"blank", "stuck", "broken", "copies"}:
        return "No class needs labels. Find out where the blank or repeated rows come from."
    if kinds:
        return "No class needs labels. Check whether you expected the change in the shares."
    return "Nothing to do. Scan the next batch when it comes."


def _step_after_audit(evidence: Evidence, audit: AuditResult, verdict: str) -> str:
    further = f"draw a further round: keep --labels, and add --audit {AUDIT_LABELS}"
    if verdict == INCONCLUSIVE:
        return f"To settle it, {'label the skipped rows, or ' * bool(audit.skipped)}{further}."
    if evidence.groups:
        return (
            f"The audit has not named the rows in {counted(evidence.groups, 'group')}. Read the "
            f"examples, and have some labelled (--to-label {FEWEST_LABELS})."
        )
    if verdict == NEW_CLASSES:
        return "Add the audit's rows to the labelled ones, and retrain your classifier."
    if evidence.drifted:
        return "Known classes have changed: add the audit's rows to the labelled ones, and retrain."
    return _next_step(evidence, verdict)
