"""Checking and logging what the user decides, and taking it back."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

import numpy as np

from .._scan.auditing.names import as_known
from .._scan.labels import MOST_CLASSES, respelt
from .._scan.wording import counted
from .._tables.cells import one_spelling
from .._tables.names import fold
from . import describing
from .history import History, Ruling, adapter, dumped
from .records import Decision
from .rows import now

Row = tuple[int, int]  # a batch and a position in it
LEAST_LABELS, AGREEMENT = 3, 0.8  # for a group's labelled rows to name it


def log(history: History, kind: str, sentence: str, ruling: Ruling) -> Decision:
    query = "INSERT INTO decisions VALUES (NULL, ?, ?, ?, ?, NULL)"
    history.db.execute(query, [now(), kind, sentence, dumped(ruling)])
    after = History(history.db)
    if len(after.classes) > MOST_CLASSES:
        raise ValueError(f"that would make more than {MOST_CLASSES:,} classes, which is the limit.")
    if kind in ("merge", "untick"):
        describing.refresh(after, [after.root(ruling.group or 0)])
    return after.decisions[-1]


def spelt(history: History, labels: Iterable[object]) -> np.ndarray:
    """A known class's name in that class's spelling, and a new one in one spelling."""
    names = np.array([one_spelling(str(label).strip()) for label in labels], object)
    keep_case = history.settings.keep_case
    return as_known(names if keep_case else respelt(names, {}), history.classes, keep_case)


def _class_names(history: History, labels: Iterable[object]) -> np.ndarray:
    labels = list(labels)
    if None in labels or "" in (names := spelt(history, labels)):
        raise ValueError("a class needs a name.")
    if fold(new := history.settings.augmented_label) in map(fold, names):
        raise ValueError(f"{new!r} is what new rows are called, so it cannot name a class.")
    return names


def _open_group(history: History, number: int) -> int:
    if (group := history.group(number)) in history.names:
        raise ValueError(
            f"group {number} has become the class {history.names[group]!r}. Undo that first; "
            "`eulac monitor status` lists the decisions."
        )
    if not history.members[group]:
        raise ValueError(f"group {number} has no rows left.")
    return group


def _by_batch(history: History, group: int, rows: Iterable[Row]) -> dict[int, list[int]]:
    found = defaultdict(list)
    for batch, position in rows:
        found[int(batch)].append(int(position))
    for batch, positions in found.items():
        for other in np.setdiff1d(positions, history.members[group].get(batch, [])):
            raise ValueError(f"position {other} of batch {batch} is not in group {group}.")
    return {batch: sorted({*positions}) for batch, positions in found.items()}


def name(history: History, number: int, label: object, without: Iterable[Row]) -> Decision:
    group, (label,) = _open_group(history, number), _class_names(history, [label])
    left = _by_batch(history, group, without)
    rows = sum(map(len, history.members[group].values())) - sum(map(len, left.values()))
    if not rows:
        raise ValueError(f"that leaves no row of group {group} to name.")
    kind = "known" if label in history.classes else "new"
    sentence = f"Group {group} is the {kind} class {label}, with {counted(rows, 'row')}."
    ruling = Ruling(group, names={group: str(label)}, through=history.last_number, without=left)
    return log(history, "name", sentence, ruling)


def mute(history: History, number: int, muted: bool) -> Decision:
    if ((group := _open_group(history, number)) in history.muted) == muted:
        raise ValueError(f"group {group} is {'muted already' if muted else 'not muted'}.")
    told = "muted: it is still counted, and raises no alarm" if muted else "no longer muted"
    return log(history, "mute" if muted else "unmute", f"Group {group} is {told}.", Ruling(group))


def merge(history: History, number: int, other: int) -> Decision:
    if (group := _open_group(history, number)) == (into := _open_group(history, other)):
        raise ValueError(f"groups {number} and {other} are one group already.")
    return log(history, "merge", f"Group {group} is a part of group {into}.", Ruling(group, into))


def untick(history: History, number: int, rows: Iterable[Row]) -> Decision:
    if not (left := _by_batch(history, group := _open_group(history, number), rows)):
        raise ValueError("name at least one row.")
    sentence = f"{counted(sum(map(len, left.values())), 'row')} left group {group}."
    return log(history, "untick", sentence, Ruling(group, without=left))


def label_rows(history: History, labels: Mapping[Row, object]) -> Decision:
    if not labels:
        raise ValueError("name at least one row.")
    ruling = Ruling()
    for (batch, at), label in zip(labels, _class_names(history, labels.values()), strict=True):
        if not 0 <= at < history.sources[history.batch(batch)].rows:
            raise ValueError(f"batch {batch} has no row at position {at}.")
        ruling.labels.setdefault(int(batch), {})[int(at)] = label
    return log(history, "label", labels_sentence(history, ruling), ruling)


def labels_sentence(history: History, ruling: Ruling) -> str:
    given = [label for own in ruling.labels.values() for label in own.values() if label]
    new = sorted({*given} - history.classes.keys())
    text = f"{counted(len(given), 'row')} labelled"
    return text + (f", with {counted(len(new), 'new class', 'es')}." if new else ".")


def agreed_names(history: History, ruling: Ruling, are_typical: bool) -> dict[int, str]:
    """The open groups whose labelled rows agree. Left open, each would be a class's rival.

    Rows that are not typical may be a group's few mistakes, so they must be most of a batch's.
    """
    names = {}
    for group in history.members.keys() - history.names.keys() - history.muted:
        votes, is_touched = Counter[str](), False
        for batch, positions in history.members[group].items():
            new = ruling.labels.get(batch, {})
            given = history.labels.get(batch, {}) | new
            own = positions[np.isin(positions, list(given))].tolist()
            votes.update(filter(None, map(given.get, own)))
            is_enough = are_typical or 2 * len(own) > len(positions)
            is_touched |= is_enough and not new.keys().isdisjoint(own)
        for label, count in votes.most_common(1) if is_touched else ():
            if count >= max(LEAST_LABELS, AGREEMENT * votes.total()):
                names[group] = label
    return names


def undo(history: History, number: int | None) -> Decision:
    in_force = [own for own in history.decisions if not own.undone]
    if number is None and not in_force:
        raise ValueError("there is no decision to undo.")
    found = [own for own in history.decisions if own.number == number]
    if number is not None and not found:
        raise ValueError(f"there is no decision {number!r}; `eulac monitor status` lists them.")
    if (decision := (found or in_force)[-1]).undone:
        raise ValueError(f"decision {number} is undone already.")
    if decision.kind == "forget":
        raise ValueError(
            f"decision {decision.number} cannot be undone, as the rows are gone. Add the batch "
            "again, or give the number of an earlier decision."
        )
    db, decision.undone = history.db, now()
    db.execute("UPDATE decisions SET undone = ? WHERE number = ?", [now(), decision.number])
    query = "SELECT document FROM decisions WHERE number = ?"
    ruling = adapter(Ruling).validate_json(db.execute(query, [decision.number]).fetchone()[0])
    if ruling.brought and ruling.brought not in History(db).labels:
        _erase(history, ruling.brought)
    after = History(db)
    touched = [ruling.group, ruling.into, *ruling.names]
    describing.refresh(after, {after.root(at) for at in touched if at is not None})
    return decision


def _erase(history: History, source: int) -> None:
    for table in ("chunks", "scans", "answers", "members", "audits"):
        history.db.execute(f"DELETE FROM {table} WHERE source = ?", [source])
    query = "UPDATE sources SET digest = NULL, origin = NULL, forgotten = ? WHERE number = ?"
    history.db.execute(query, [now(), source])
    history.db.execute("UPDATE monitor SET scans = scans + 1")


def forget(history: History, number: int) -> Decision:
    batch, db = history.batch(number), history.db
    touched = {group for at, group in history.found if at == batch}
    touched |= {own for group in touched for own in _merged_into(history, group)}
    _erase(history, batch)
    for at, document in db.execute("SELECT number, document FROM decisions").fetchall():
        ruling = adapter(Ruling).validate_json(document)
        for rows in (ruling.without, ruling.labels, ruling.audit):
            rows.pop(batch, None)
        db.execute("UPDATE decisions SET document = ? WHERE number = ?", [dumped(ruling), at])
    describing.refresh(History(db), touched)  # they quote its rows
    own = history.sources[batch]
    sentence = f"Batch {batch} is forgotten: {counted(own.rows, 'row')} of {own.file}."
    return log(history, "forget", sentence, Ruling())


def _merged_into(history: History, group: int) -> list[int]:
    return (
        [into, *_merged_into(history, into)]
        if (into := history.merged.get(group)) is not None
        else []
    )
