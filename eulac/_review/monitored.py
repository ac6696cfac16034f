"""A monitor as the page shows it: rows, which only a scan changes, and the decisions' effect."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from .._monitor import auditing, describing, reporting
from .._monitor import rows as stored
from .._monitor.history import History
from .._scan.auditing.result import audit_result
from .._scan.columns import spaced
from .._scan.sketch import sketch
from .._tables import Table
from ..discovery import KNOWN
from . import map as row_map
from . import summary
from .rows import Rows, class_examples, legible, most_rows

SKIPPED = "?"
Keys = Callable[[int, np.ndarray, Table, list[str]], list[str]]


def places(batch: int, positions: np.ndarray, *_: Any) -> list[str]:
    return [f"{batch}-{position}" for position in positions.tolist()]


def place(key: str) -> tuple[int, int]:
    batch, _, position = key.partition("-")
    return int(batch), int(position)


def latest_round(history: History, batch: int) -> tuple[int, list[list[str]]]:
    """The last batch up to this one that has an audit, and its rounds. An `add` ends no audit."""
    drawn = ((at, auditing.rounds(history, at)) for at in history.batches[::-1] if at <= batch)
    return next(((at, rounds) for at, rounds in drawn if rounds), (batch, []))


class Edition:
    """The rows of a batch, of earlier ones, and examples of the labelled input, which is 0."""

    def __init__(self, history: History, batch: int, most: int, keys: Keys, with_earlier: bool):
        """Without ``with_earlier``, earlier batches give only their groups' rows."""
        settings, self.batch = history.settings, batch
        some = np.arange(history.sources[batch].rows)
        table = stored.get(history.db, batch, some[spaced(len(some), 200)]).table
        telling = [own.description.columns for own in history.groups.values()]
        columns, text, images, hints = (
            [*stored.frame(table, names)]
            for names in (
                describing.shown_columns(settings, telling),
                settings.text,
                settings.image,
                settings.answer_columns,
            )
        )
        self.rows = Rows(columns, text, images, hints, settings.features)
        self.positions, self.is_whole = dict[int, np.ndarray](), True
        room = most_rows(table, self.rows, most)
        audited, rounds = latest_round(history, batch)
        asked = [auditing.key_of(key).position for key in (rounds or [[]])[-1]]
        for at in (at for at in history.batches[::-1] if at <= batch):
            is_wanted, total = with_earlier or at == batch, history.sources[at].rows
            positions = np.arange(total)
            if not is_wanted or total > room:
                positions = _sample(history, at, room if is_wanted else 0, max(room, most // 100))
                positions = np.union1d(positions, asked * (at == audited)).astype(int)
                self.is_whole &= not is_wanted
            room = max(0, room - len(positions))
            if len(positions):
                self._add_batch(history, at, positions, keys)
        self._add_examples(history)

    def _add_batch(self, history: History, batch: int, positions: np.ndarray, keys: Keys) -> None:
        table, arrays = stored.get(history.db, batch, positions).table, history.arrays(batch)
        best = np.array(history.scan(batch).classes, object)[arrays["best_known"]]
        best[arrays["broken"]] = ""
        answers = _groups(history, batch)[positions], best[positions], arrays["novelty"][positions]
        named = keys(batch, positions, table, [*self.rows.columns])
        self.rows.add(table, named, *answers, np.zeros(len(table), bool))
        self.positions[batch] = positions

    def _add_examples(self, history: History) -> None:
        labels = history.first_labels
        every, codes = np.arange(len(labels)), np.unique(labels, return_inverse=True)[1]
        positions = np.union1d(
            row_map.evenly(every, codes, row_map.MOST_LABELLED), class_examples(every, codes)
        )
        table, ones = stored.get(history.db, 0, positions).table, np.ones(len(positions), int)
        self.rows.add(table, places(0, positions), KNOWN * ones, labels[positions], 0 * ones, ones)
        self.positions[0] = positions

    def numbers(self, batch: int, positions: Any) -> np.ndarray:
        """On the page, or -1 for a row that is not there."""
        start = 0
        for at, own in self.positions.items():
            if at == batch:
                return np.where(
                    np.isin(positions, own), start + np.searchsorted(own, positions), -1
                )
            start += len(own)
        return np.full(len(positions), -1)

    def content(self, history: History) -> dict[str, Any]:
        settings = history.settings
        return {
            "title": legible(history.sources[self.batch].file),
            "monitor": True,
            "batch": self.batch,
            "rows": self.rows.content() | {"whole": self.is_whole},
            "naming": {
                "known": history.scan(self.batch).known,
                "nameless": settings.augmented_label,
                "keepCase": settings.keep_case,
            },
        }

    def points(self, history: History) -> tuple[np.ndarray, np.ndarray]:
        """The map's rows, and their vectors."""
        values = (np.array(self.rows.values[kind]) for kind in ("group", "best", "labelled"))
        group, best, labelled = values
        drawn = np.sort(row_map.chosen(group, best, labelled == 1))
        encoder, parts, start = history.settings.first_encoder(), [], 0
        for batch, positions in self.positions.items():
            own = drawn[(drawn >= start) & (drawn < start + len(positions))] - start
            if len(own):
                parts.append(stored.get(history.db, batch, positions[own]).encoded(encoder))
            start += len(positions)
        return drawn, sketch(stored.stacked(parts))

    def state(self, history: History, folder: Path) -> dict[str, Any]:
        """All that a decision can change."""
        labels: list[tuple[int, str]] = []
        for batch, given in history.labels.items():
            numbers = self.numbers(batch, np.array([*given])).tolist()
            labels += [pair for pair in zip(numbers, given.values(), strict=True) if pair[0] >= 0]
        groups = [
            _groups(history, batch)[positions] if batch else np.full(len(positions), KNOWN)
            for batch, positions in self.positions.items()
        ]
        in_force = [own for own in history.decisions if not own.undone]
        log = [
            {"id": own.number, "time": own.time, "sentence": own.sentence}
            for own in in_force
            if own.kind not in ("audit", "forget")
        ]
        return {
            "summary": _summary(history, folder, self.batch),
            "group": np.concatenate(groups).tolist(),
            "labels": labels,
            "groups": legible(_decided(history)),
            "log": legible(log),
            "unscanned": bool(history.classes.keys() - history.scan(self.batch).classes),
            **self._audit(history),
        }

    def _audit(self, history: History) -> dict[str, Any]:
        batch, rounds = latest_round(history, self.batch)
        if not rounds:
            return {"audit": None, "answers": []}
        keys, given, result = rounds[-1], auditing.answers(history, batch), None
        if is_over := len(auditing.finished(history, batch)) == len(rounds):
            found = (audited := auditing.audited(history, batch)) and audit_result(audited)
            result = {"share": found.new_share, "interval": found.interval} if found else None
        positions = np.array([auditing.key_of(key).position for key in keys])
        audit = {
            "round": len(rounds),
            "keys": keys,
            "rows": self.numbers(batch, positions).tolist(),
            "result": result,
            "earlier": legible(history.sources[batch].file) if batch != self.batch else None,
        }
        answers = [(key, given.get(key) or SKIPPED) for key in keys if is_over or key in given]
        return {"audit": audit, "answers": answers}


def _sample(history: History, batch: int, count: int, most_grouped: int) -> np.ndarray:
    """The rows of groups, and random ones up to ``count`` in all."""
    rng, found = np.random.default_rng(0), history.found.items()
    grouped = np.concatenate([[], *(rows for (own, _), rows in found if own == batch)])
    grouped = rng.permutation(grouped)[:most_grouped]
    return np.append(
        grouped, rng.permutation(history.sources[batch].rows)[: max(0, count - len(grouped))]
    )


def _groups(history: History, batch: int) -> np.ndarray:
    """A named group keeps its rows here, so that they can still be read together."""
    groups = history.row_groups(batch)
    for group in history.names.keys() & history.members.keys():
        groups[history.members[group].get(batch, [])] = group
    return groups


def _decided(history: History) -> list[tuple[int, dict[str, Any]]]:
    last = {(own.kind, own.group): own.number for own in history.decisions if not own.undone}
    found: dict[int, dict[str, Any]] = {}
    for kind, key, values in (
        ("mute", "muted", dict.fromkeys(history.muted, True)),
        ("name", "name", history.names),
        ("merge", "into", history.merged),
    ):
        for group, value in values.items():
            found[group] = {key: value, "decision": last.get((kind, group))}
    return [*found.items()]


def _summary(history: History, folder: Path, batch: int) -> dict[str, Any]:
    found, status = reporting.findings(history, folder, batch, None), reporting.status(history)
    shown = [own for own in status.batches if own.batch <= batch]
    batches = [
        {"name": own.file, "events": [*dict.fromkeys(change.kind for change in own.changes)]}
        | summary.estimate(own)
        for own in shown
    ]
    order = {own.group: at for at, own in enumerate(found.groups)}
    lasting = sorted(status.groups, key=lambda own: (order.get(own.group, len(order)), -own.group))
    # A merged group stays on the page, with its way back.
    lasting += [
        replace(own, group=group, shares={})
        for own in status.groups
        for group in history.merged
        if history.root(group) == own.group
    ]
    groups = [
        summary.group(found, own, [round(own.shares.get(b.batch, 0) * b.rows) for b in shown])
        | {"isFirst": own.first_seen == batch and len(shown) > 1}
        for own in lasting
        if own.first_seen <= batch
    ]
    told = summary.summary(found, batches, groups)
    untold = legible([own.sentence for own in found.changes[reporting.HEADLINE_CHANGES :]])
    return told | {
        "events": untold + told["events"],
        "hasEvents": told["hasEvents"] or bool(untold),
    }
