"""A batch's answer and the monitor's status, from the stored scans and the decisions in force."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from .._scan.auditing.result import audit_result, prices
from .._scan.decide import count_interval, decide, with_cost
from .._scan.findings import NEW_CLASSES, BatchDecision, ClassCount, Decision, Doubt
from .._scan.wording import listed
from .._store.model import Answers
from ..discovery import KNOWN, SCATTERED
from .auditing import audited
from .history import History
from .records import BatchFindings, BatchStatus, Change, ClassStatus, LastingGroup, Status

UNCONFIRMED = Doubt(
    "unconfirmed_group",
    "Some rows may form a group, but that is not sure yet. Later batches add to the evidence.",
)
HEADLINE_CHANGES = 3


def answers(history: History, batch: int) -> tuple[Answers, list[str]]:
    """And the classes that ``best_known`` counts among."""
    arrays, fitted = history.arrays(batch), history.scan(batch).classes
    classes = sorted({*fitted, *history.classes})
    codes = {name: at for at, name in enumerate(classes)}
    best = np.array([codes[name] for name in fitted])[arrays["best_known"]]
    given = history.labels.get(batch, {})
    best[list(given)] = [codes[name] for name in given.values()]
    group, novelty = history.row_groups(batch), arrays["novelty"].astype(float)
    novelty = np.where(group == KNOWN, np.minimum(novelty, 0), np.maximum(novelty, 1e-6))
    return Answers(group, best, novelty), classes


def _changes(history: History, batch: int) -> list[Change]:
    settled = {*history.muted, *history.names, *history.merged}
    return [own for own in history.scan(batch).changes if own.group not in settled]


def _decision(history: History, batch: int, groups: np.ndarray, gate: float | None) -> Decision:
    scan, rows = history.scan(batch), len(groups)
    counted = (groups != KNOWN) & ~np.isin(groups, list(history.muted))
    sure = history.present(batch) & set(groups[counted].tolist())
    low, high = scan.evidence.interval or (0, 1)
    if not np.any(groups == SCATTERED) and scan.evidence.share:
        low = 0  # the rows behind it have been labelled since
    in_sure = float(np.mean(np.isin(groups, list(sure))))
    by_chance = sum(scan.false_rates.get(group, 0) for group in sure)
    low += count_interval(max(in_sure - by_chance, in_sure / 2), rows)[0]
    high = min(1.0, max(low, high + float(np.mean(counted & (groups >= 0)))))
    # One group that was found beyond doubt settles that something is new.
    doubts = [own for group in sorted(sure) for own in history.groups[group].doubts]
    if not sure:
        doubts = scan.evidence.doubts or [UNCONFIRMED] * scan.unconfirmed
    elif not all(history.groups[group].doubts for group in sure):
        doubts = []
    audit = audited(history, batch)
    evidence = replace(
        scan.evidence,
        share=float(counted.mean()),
        interval=(low, high),
        groups=len(sure),
        doubts=list(dict.fromkeys(doubts)),
        audit=audit_result(audit) if audit else None,
    )
    decision = decide(evidence, gate)
    changes = _changes(history, batch)
    told = [own.sentence.removesuffix(".") for own in changes[:HEADLINE_CHANGES]]
    told += [f"And {len(changes) - len(told)} more changes"] * (len(changes) > len(told))
    if not told and sure and decision.verdict == NEW_CLASSES and not audit:
        told = ["No change since the batch before"]
    elif told and not sure:  # "Nothing new" would belie the change
        decision.headline = decision.headline.replace("Nothing new", "No new class")
    decision.headline = ". ".join([*told, decision.headline])
    decision.next_step = _next_step(decision, sorted(sure), bool(audit), bool(changes))
    return with_cost(decision, scan.classifier) if scan.classifier else decision


def _next_step(decision: Decision, groups: list[int], is_audited: bool, changed: bool) -> str:
    if groups and (decision.verdict == NEW_CLASSES or is_audited):
        which = f"group{'s' * (len(groups) > 1)} {listed([*map(str, groups)])}"
        them = "each" if groups[1:] else "it"
        return f"Read the examples of {which}, then name, merge or mute {them}."
    if changed and not decision.doubts:
        return "Check whether you expected the change."
    step = decision.next_step.replace("keep --labels, and add", "add the batch again with")
    return step.replace("--labels", "`eulac monitor label`").replace("Scan the", "Add the")


def _group(history: History, group: int, batch: int, size: int) -> LastingGroup:
    members = history.members[group]
    shares = {at: len(members.get(at, ())) / history.sources[at].rows for at in history.batches}
    return LastingGroup(
        group=group,
        size=size,
        share=size / history.sources[batch].rows,
        **vars(history.groups[group].description),
        first_seen=history.first_seen(group),
        state=history.state(group, batch),
        name=history.names.get(group),
        beyond_chance=group in history.present(batch),
        shares=shares,
        total=sum(map(len, members.values())),
    )


def findings(history: History, folder: Path, batch: int, gate: float | None) -> BatchFindings:
    (group, best, _), classes = answers(history, batch)
    scan, audit = history.scan(batch), audited(history, batch)
    gate = history.settings.fail_above if gate is None else gate
    decision = _decision(history, batch, group, gate)
    numbers, sizes = np.unique(group[group >= 0], return_counts=True)
    groups = [_group(history, int(at), batch, int(n)) for at, n in zip(numbers, sizes, strict=True)]
    groups.sort(key=lambda own: (own.state == "muted", own.state != "new", -own.size))
    answered = (group == KNOWN) & ~history.arrays(batch)["broken"]
    predicted = np.bincount(best[answered], minlength=len(classes)).tolist()
    file = history.sources[batch].file
    return BatchFindings(
        **vars(decision),
        labelled_rows=sum(history.classes.values()),
        sampled_rows=len(group),
        new_rows=int(np.sum((group != KNOWN) & ~np.isin(group, list(history.muted)))),
        scattered=int(np.sum(group == SCATTERED)),
        groups=[*groups],
        classes=[
            ClassCount(name, history.classes.get(name, 0), count)
            for name, count in zip(classes, predicted, strict=True)
        ],
        batches=[BatchDecision(**vars(decision), file=file, group_sizes=[g.size for g in groups])],
        audit=audit_result(audit) if audit else None,
        labels_needed=prices(decision, audit) if audit or decision.doubts else {},
        classifier=scan.classifier,
        detector=scan.detector,
        embedders=scan.embedders,
        warnings=scan.warnings,
        batch=batch,
        folder=str(folder),
        changes=_changes(history, batch),
    )


def status(history: History) -> Status:
    batches = []
    for batch in history.batches:
        own, changes = history.sources[batch], _changes(history, batch)
        found = _decision(history, batch, history.row_groups(batch), None)
        told = found.verdict, found.new_share, found.interval, found.headline
        batches.append(BatchStatus(batch, own.file, own.added, own.rows, *told, changes))
    groups = [
        _group(history, group, history.batches[-1], len(members.get(history.batches[-1], ())))
        for group, members in history.members.items()
        if members
    ]
    classes = [ClassStatus(*entry) for entry in history.classes.items()]
    return Status(batches, groups, classes, history.decisions, history.revision)
