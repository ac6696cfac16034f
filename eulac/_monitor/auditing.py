"""A batch's audit: the rounds that were drawn, and the answers so far."""

import json
from collections.abc import Iterable

import numpy as np

from .._audit.keys import Key
from .._scan.auditing import population
from .._scan.auditing.names import understood
from .._scan.auditing.reading import Audited
from .._scan.gathering import Gathered
from .history import History


def key_of(text: str) -> Key:
    if (key := Key.read(str(text))) is None:
        raise ValueError(f"{text!r} is no audit_key.")
    return key


def rounds(history: History, batch: int) -> list[list[str]]:
    """Each round's keys, in the order in which its rows are to be labelled."""
    query = "SELECT keys FROM audits WHERE source = ? ORDER BY round"
    return [json.loads(keys) for (keys,) in history.db.execute(query, [batch])]


def keep_round(history: History, batch: int, keys: Iterable[str]) -> None:
    keys = list(keys)
    number = key_of(keys[0]).design.round
    history.db.execute("REPLACE INTO audits VALUES (?, ?, ?)", [batch, number, json.dumps(keys)])


def answers(history: History, batch: int) -> dict[str, str]:
    """By key, with "" for a skipped row."""
    return {k: v for own in history.rulings for k, v in own.audit.get(batch, {}).items()}


def finished(history: History, batch: int) -> list[list[str]]:
    """The rounds that count: those up to the first that is still being labelled."""
    given, done = answers(history, batch), []
    closed = {key for own in history.rulings if own.closes for key in own.audit.get(batch, ())}
    for keys in rounds(history, batch) if given else ():
        if not (closed & {*keys} or given.keys() >= {*keys}):
            break
        done.append(keys)
    return done


def audited(history: History, batch: int, gathered: Gathered | None = None) -> Audited | None:
    """The rows of a muted group do not count as new."""
    if not (texts := [key for keys in finished(history, batch) for key in keys]):
        return None
    given, known = answers(history, batch), history.scan(batch).known
    pairs = sorted((key_of(text), given.get(text, "")) for text in texts)
    keys, labels = [key for key, _ in pairs], np.array([label for _, label in pairs], object)
    if not (labels != "").any():
        return None
    positions = np.array([key.position for key in keys])
    is_new = ~np.isin(labels, ["", *known])
    for group in history.muted & history.members.keys():
        is_new &= ~np.isin(positions, history.members[group].get(batch, []))
    picked = list(population.pick(gathered.batches, positions)) if gathered else []
    return Audited(sorted({key.design for key in keys}), keys, labels, is_new, picked)


def as_meant(history: History, labels: np.ndarray) -> np.ndarray:
    return understood(labels, history.classes, history.settings.keep_case)
