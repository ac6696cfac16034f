"""A batch's scan, in three steps: recall, fit with no lock held, and store in one transaction."""

import warnings
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from .._features.image_embedder import check_some_readable
from .._scan import events
from .._scan.cost import cost
from .._scan.decide import Evidence, decide
from .._scan.encoding import Encoded, encode
from .._scan.findings import NEW_CLASSES, Doubt, Drift
from .._scan.fitting import Fitted, fit
from .._scan.gathering import open_source
from .._scan.judging import evidence
from .._scan.sampling import with_progress
from .._store.database import FILE
from .._store.model import Answers
from .._tables import Source, Table
from ..discovery import KNOWN, SCATTERED
from . import changes, describing, rows, tracking
from .auditing import audited
from .history import History, dumped
from .records import Scan
from .reference import RECALLED, Marked, Recalled, Reference, recall, unexplained
from .rows import Stored
from .settings import Settings, check_size
from .tracking import NONE, Earlier, Tracked


@dataclass
class Arrival:
    """A batch in memory. One that was just read still has all its columns."""

    source: Source
    rows: Stored
    hashes: np.ndarray


def read(settings: Settings, data: Any, vectors: Any, name: str | None) -> Arrival:
    if (settings.vectors == "") != (vectors is not None):
        raise ValueError(
            "this monitor was made with a matrix beside its rows, so each batch needs --vectors."
            if vectors is None
            else "this monitor was made without a matrix beside its rows, so it takes no --vectors."
        )
    encoder, blocks, count = settings.first_encoder(), [], 0
    source = open_source(data, settings.columns, settings.reading, name or "batch", vectors)
    for block in with_progress(source, "Reading"):
        check_size(count := count + len(block), source.name)
        blocks.append(block)
    table = Table.concat(blocks)
    for column in (*settings.text, *settings.image, *settings.show, *settings.answer_columns):
        table.find(column)
    for column in encoder.image_columns_:
        check_some_readable(table, column)
    # This refuses other columns and another embedder. A fit on plain columns warns for itself.
    X = encoder.transform(table) if settings.embedded else rows.quietly_encoded(encoder, table)
    hashes = rows.hashes(rows.narrowed(table, settings, settings.columns, True), X, encoder)
    return Arrival(source, Stored(table, X if settings.embedded else None), hashes)


def reread(history: History, batch: int) -> Arrival:
    stored = rows.get(history.db, batch)
    source = Source(stored.table, name=stored.table.source)
    return Arrival(source, stored, history.arrays(batch)["hashes"])


class Job:
    """One scan of one batch."""

    def __init__(self, history: History, folder: Path, arrival: Arrival, batch: int):
        self.settings, self.arrival, self.batch = history.settings, arrival, batch
        self.scans, self.first_free = history.scans, len(history.groups)
        self.reference = recall(history)
        self.gathered = recalled(self.settings, self.reference, arrival, folder)
        self.earlier = list(unexplained(history, batch))
        self.is_first_scan = batch not in history.sources
        self.settled = np.zeros(len(arrival.hashes), bool)  # rows that keep their answer
        if not self.is_first_scan:
            self.gathered.audit = audited(history, batch, self.gathered)
            own: list[Any] = [
                positions for (at, _), positions in history.found.items() if at == batch
            ]
            for positions in (*own, list(history.labels.get(batch, ()))):
                self.settled[positions] = True

    def fit(self) -> None:
        self.fitted = fit(encoded(self.settings, self.reference, self.arrival, self.gathered))

    def track(self, doubts: list[Doubt]) -> None:
        fitted, names = self.fitted, self.reference.groups
        found = evidence(fitted, fitted.pooled, fitted.hidden, doubts)
        drift = _of_classes(found.drift, names)
        told = events.events(fitted, fitted.pooled, drift, fitted.hidden)
        self.evidence = found = replace(found, drift=drift, events=told)
        self.numbers = np.array([names.get(name, NONE) for name in fitted.model.classes_[:-1]])

        # Under drift, or in copies, rows without labelled ones beside them prove nothing.
        self.pooled = fitted.usable
        for burst in fitted.pooled.bursts:
            self.pooled[burst] = False
        self.pooled = self.pooled[fitted.hidden] & (not found.drifted and not doubts)
        self.pooled &= _is_first(self.arrival.hashes)
        ages = [(own[2], np.full(len(own[1]), age)) for age, own in enumerate(self.earlier, 1)]
        unseen = (
            self._encoded(ages if self.pooled.any() else []),
            self._encoded(self.reference.doubted),
        )
        trusts_fit = found.drifted or decide(found).verdict == NEW_CLASSES
        own = fitted.answers.group
        own[np.flatnonzero(fitted.hidden)[self.settled]] = KNOWN
        self.tracked = tracking.track(
            fitted, self.numbers, self.first_free, self.pooled & ~self.settled, *unseen, trusts_fit
        )
        self.tracked.groups[: len(self.settled)][self.settled] = NONE
        self.answers = _answers(fitted, self.numbers, self.tracked)

    def _encoded(self, parts: list[Marked]) -> Earlier | None:
        if not parts:
            return None
        X = rows.stacked([stored.encoded(self.fitted.encoder) for stored, _ in parts])
        return Earlier(X, np.concatenate([marks for _, marks in parts]).astype(int))

    def store(self, history: History, told: list[str]) -> None:
        db, batch, arrival = history.db, self.batch, self.arrival
        if self.is_first_scan:
            names = [*self.settings.columns, *self.settings.answer_columns]
            table = rows.narrowed(arrival.rows.table, self.settings, names, blanks=True)
            rows.put(db, batch, Stored(table, arrival.rows.X), rows.digest(arrival.hashes))
        places = [(batch, np.arange(len(self.settled))), *(own[:2] for own in self.earlier)]
        start, older = 0, Counter[int]()
        for number, positions in places:
            groups = self.tracked.groups[start : (start := start + len(positions))]
            for group in np.unique(groups[groups != NONE]).tolist():
                new = positions[groups == group]
                older[group] += len(new) * (number != batch)
                whole = np.union1d(history.found.get((number, group), new), new).astype("<i4")
                db.execute(
                    "REPLACE INTO members VALUES (?, ?, ?)", [number, group, whole.tobytes()]
                )
        for group in self.tracked.founded:
            doubts = dumped(self._doubts(), list[Doubt])
            db.execute("INSERT INTO groups VALUES (?, ?, ?, NULL)", [group, batch, doubts])

        scan = self._scan(history, {group: older[group] for group in self.tracked.founded})
        group, best, novelty = (values[self.fitted.hidden] for values in self.answers)
        arrays = {
            "is_new": group != KNOWN,
            "best_known": (np.cumsum(self.numbers == NONE) - 1)[best].astype(np.int32),
            "novelty": novelty.astype(np.float32),
            "pooled": self.pooled,
            "broken": self.fitted.unusable[self.fitted.hidden] == "broken",
            "hashes": arrival.hashes,
        }
        if not self.is_first_scan:  # the fit knew these rows, so it says nothing of them
            before = history.arrays(batch)
            for key in ("is_new", "novelty"):
                arrays[key] = np.where(self.settled, before[key], arrays[key])
        db.execute(
            "REPLACE INTO scans VALUES (?, ?)", [batch, dumped(replace(scan, warnings=told))]
        )
        rows.put_arrays(db, batch, arrays)
        db.execute("UPDATE monitor SET scans = scans + 1")
        after = History(db)
        describing.refresh(after, after.present(batch) - after.names.keys())

    def _doubts(self) -> list[Doubt]:
        return decide(self.evidence).doubts if self.evidence.drifted else self.evidence.doubts

    def _scan(self, history: History, founded: dict[int, int]) -> Scan:
        fitted, count = self.fitted, len(self.settled)
        group, best, _ = (values[fitted.hidden] for values in self.answers)
        sizes = Counter(group[group >= 0].tolist())
        hits, tried = tracking.false_hits(fitted, self.reference.groups)
        present = {*founded, *self.tracked.joined} | {
            at
            for at in hits
            if tracking.chance_of_more(sizes[at], count, hits[at], tried) < tracking.PRESENCE
        }
        names, is_class = fitted.model.classes_[:-1], self.numbers == NONE
        answered = (group == KNOWN) & fitted.usable[fitted.hidden]
        predicted = np.bincount(best[answered], minlength=len(names))[is_class].tolist()
        classes = known = names[is_class].tolist()
        if self.is_first_scan:
            rooted = Counter(map(history.root, sizes.elements()))
            told = [*changes.of_groups(history, self.batch, count, rooted, founded)]
            counts = dict(zip(classes, predicted, strict=True))
            told += changes.of_classes(history, self.batch, counts)
        else:
            before = history.scan(self.batch)
            present, known = present | {*before.present}, before.known
            new = {at: sizes[at] for at in founded}
            told = [*before.changes, *changes.of_groups(history, self.batch, count, new, founded)]

        own = fitted.answers.group[fitted.hidden]
        self.gathered.known = set(history.first_labels)  # the classes of the user's classifier
        classifier = cost(replace(fitted, answers=self.answers), decide(self._whole(group)))
        detector = getattr(fitted.model.estimator, "detector_", None)
        return Scan(
            evidence=_beyond(self.evidence, float(np.mean((own != KNOWN) & (group >= 0)))),
            unconfirmed=bool((own >= 0).any() and np.mean(group[own >= 0] < 0) > 0.5),
            false_rates={at: hits[at] / tried for at in hits},
            present=sorted(present),
            classes=classes,
            predicted=predicted,
            known=known,
            changes=told,
            classifier=classifier,
            detector=dict(detector) if detector else None,
            embedders=fitted.encoder.embedders_,
            warnings=[],
        )

    def _whole(self, groups: np.ndarray) -> Evidence:
        """With every group as new, as a muted one is to the user's classifier."""
        share = float(np.mean(groups != KNOWN))
        low, high = np.clip(
            np.add(self.evidence.interval or (0, 1), share - self.evidence.share), 0, 1
        )
        count = len(np.unique(groups[groups >= 0]))
        return replace(self.evidence, share=share, interval=(low, high), groups=count)


def recalled(settings: Settings, reference: Reference, arrival: Arrival, folder: Path) -> Recalled:
    return Recalled(settings, reference, arrival.source, arrival.rows.table, [folder / FILE])


def encoded(
    settings: Settings, reference: Reference, arrival: Arrival, gathered: Recalled
) -> Encoded:
    """Without an embedder the encoder is fitted anew, and so sees new words and categories."""
    if settings.embedded:
        parts = [*(stored.X for stored, _ in reference.parts), arrival.rows.X]
        return encode(gathered, settings.first_encoder(), parts)
    with warnings.catch_warnings():
        # A group's rows are unlike the labelled ones, which was told when they came.
        warnings.filterwarnings("ignore", f".*{RECALLED}")
        return encode(gathered)


def _is_first(hashes: np.ndarray) -> np.ndarray:
    return np.isin(np.arange(len(hashes)), np.unique(hashes, return_index=True)[1])


def _of_classes(drift: Drift, groups: dict[str, int]) -> Drift:
    """A group that comes and goes is no drift."""
    named = {kind: getattr(drift, kind) for kind in events.OF_CLASSES}
    kept: Any = {kind: [name for name in own if name not in groups] for kind, own in named.items()}
    if any(named.values()) and not any(kept.values()):
        return Drift(separating=drift.separating)
    return replace(drift, **kept)


def _beyond(found: Evidence, grouped: float) -> Evidence:
    """Less the share that the fit called new, and that is in lasting groups now."""
    low, high = (max(0.0, end - grouped) for end in found.interval or (0, 1))
    return replace(found, interval=(low, high), share=max(0.0, found.share - grouped), groups=0)


def _answers(fitted: Fitted, numbers: np.ndarray, tracked: Tracked) -> Answers:
    """With lasting numbers, and with the best class and the novelty as if no group were a class."""
    own, best, novelty = (values.copy() for values in fitted.answers)
    group, hidden = np.where(own == KNOWN, KNOWN, SCATTERED), np.flatnonzero(fitted.hidden)
    lasting = tracked.groups[: len(hidden)]
    group[hidden] = np.where(lasting == NONE, group[hidden], lasting)
    if len(redone := np.flatnonzero(numbers[best] != NONE)):
        scores = fitted.model.estimator.decision_function(fitted.X[redone])
        is_class = np.append(numbers == NONE, False)
        classes = np.where(is_class, scores, -np.inf)
        best[redone] = classes.argmax(axis=1)
        novelty[redone] = scores[:, ~is_class].max(axis=1) - classes.max(axis=1)
    return Answers(group, best, np.where(group == KNOWN, np.minimum(novelty, 0), np.abs(novelty)))
