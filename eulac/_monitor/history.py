"""A monitor at one moment: what its scans found, as the decisions in force have changed it.

A decision only adds a line to the log, and never rewrites a scan. So any can be undone, and one
that is made during a fit is not lost.
"""

import json
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache, cached_property
from numbers import Integral
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from pydantic import TypeAdapter

from .._scan.findings import Doubt
from .._store.database import transaction, unpack_arrays
from ..discovery import KNOWN, SCATTERED
from .records import MUTED, NAMED, NEW, RECURRING, Decision, Description, GroupRecord, Scan
from .settings import Settings

Members = dict[int, np.ndarray]  # positions, by batch
adapter: Callable[[Any], TypeAdapter] = cache(TypeAdapter)


def dumped(record: Any, kind: Any = None) -> str:
    return adapter(kind or type(record)).dump_json(record).decode()


class Input(NamedTuple):
    file: str
    added: str
    rows: int
    digest: str | None


@dataclass
class Ruling:
    """What one decision says. A key that is a number names a source."""

    group: int | None = None
    into: int | None = None
    names: dict[int, str] = field(default_factory=dict)  # by group
    through: int = 0  # the last batch whose rows a name is given to
    without: dict[int, list[int]] = field(default_factory=dict)  # rows that leave the group
    labels: dict[int, dict[int, str]] = field(default_factory=dict)  # by position
    audit: dict[int, dict[str, str]] = field(default_factory=dict)  # labels by key
    brought: int | None = None  # the source of the rows that came with it
    closes: bool = False  # those rounds' other rows are skipped


@contextmanager
def opened(folder: Path, writes: bool = False) -> Iterator["History"]:
    with transaction(folder, writes) as db:
        yield History(db)


class History:
    """Rows and answers are read on demand, so they need the transaction to be still open."""

    def __init__(self, db: sqlite3.Connection):
        self.db = db
        settings, self.revision, self.scans = db.execute("SELECT * FROM monitor").fetchone()
        self.settings = Settings.read(settings)
        query = "SELECT number, file, added, rows, digest, forgotten FROM sources ORDER BY number"
        sources = db.execute(query).fetchall()
        self.sources = {own[0]: Input(*own[1:5]) for own in sources if not own[5]}
        self.batches = [number for number in self.sources if number > 0]
        self.first_number, self.last_number = sources[0][0], sources[-1][0]
        self.groups = {
            number: GroupRecord(
                first_seen,
                adapter(list[Doubt]).validate_json(doubts),
                adapter(Description).validate_json(description or "{}"),
            )
            for number, first_seen, doubts, description in db.execute("SELECT * FROM groups")
        }
        self._scans = dict[int, Scan]()
        self.decisions, self.rulings = list[Decision](), list[Ruling]()
        self.merged, self.muted = dict[int, int](), set[int]()
        self.names, self._through = dict[int, str](), dict[int, int]()
        for *told, document, undone in db.execute("SELECT * FROM decisions ORDER BY number"):
            ruling = adapter(Ruling).validate_json(document)
            name = ruling.names.get(ruling.group)
            self.decisions.append(Decision(*told, undone, ruling.group, name))  # type: ignore[call-arg]
            if not undone:
                self._apply(self.decisions[-1].kind, ruling)

    def _apply(self, kind: str, ruling: Ruling) -> None:
        self.rulings.append(ruling)
        self.names |= ruling.names
        self._through |= dict.fromkeys(ruling.names, ruling.through)
        if ruling.group is None:
            return
        if kind == "mute":
            self.muted.add(ruling.group)
        elif kind == "unmute":
            self.muted.discard(ruling.group)
        elif ruling.into is not None:
            self.merged[ruling.group] = ruling.into

    def root(self, group: int) -> int:
        """The number that a group goes by, after any merges."""
        while group in self.merged:
            group = self.merged[group]
        return group

    def group(self, number: Any) -> int:
        if not isinstance(number, Integral) or int(number) not in self.groups:
            known = (
                f"the groups are 0 to {len(self.groups) - 1}" if self.groups else "none was found"
            )
            raise ValueError(f"there is no group {number!r}: {known}.")
        return self.root(int(number))

    def batch(self, number: Any, least: int = 1) -> int:
        """None is the latest, and 0 the labelled input."""
        if number is None and not self.batches:
            raise ValueError("the monitor has no batch yet. Add one with `eulac monitor add`.")
        if number is None:
            return self.batches[-1]
        if not isinstance(number, Integral) or not least <= int(number) <= self.last_number:
            raise ValueError(f"there is no batch {number!r}; `eulac monitor status` lists them.")
        if int(number) not in self.sources:
            raise ValueError(f"batch {number} has been forgotten.")
        return int(number)

    def first_seen(self, group: int) -> int:
        return min(own.first_seen for at, own in self.groups.items() if self.root(at) == group)

    def state(self, group: int, batch: int) -> str:
        if group in self.names:
            return NAMED
        if group in self.muted:
            return MUTED
        return NEW if self.first_seen(group) == batch else RECURRING

    @cached_property
    def found(self) -> dict[tuple[int, int], np.ndarray]:
        """The positions that the scans gave, by batch and group."""
        query = "SELECT * FROM members ORDER BY source"
        return {(b, g): np.frombuffer(blob, "<i4") for b, g, blob in self.db.execute(query)}

    @cached_property
    def unticked(self) -> dict[int, list[int]]:
        rows = defaultdict[int, list[int]](list)
        for ruling in self.rulings:
            for batch, positions in ruling.without.items():
                rows[batch] += positions
        return rows

    @cached_property
    def members(self) -> dict[int, Members]:
        """Of each group that has not been merged away."""
        members: dict[int, Members] = {at: {} for at in self.groups if at not in self.merged}
        for (batch, group), positions in self.found.items():
            own = members[self.root(group)]
            if len(positions := np.setdiff1d(positions, self.unticked[batch])):
                own[batch] = np.union1d(own.get(batch, positions), positions)
        return members

    @cached_property
    def labels(self) -> dict[int, dict[int, str]]:
        """All that came after ``init``, by source and position. A row's own beats its group's."""
        labels: dict[int, dict[int, str]] = defaultdict(dict)
        for group, name in self.names.items():
            for batch, positions in self.members.get(group, {}).items():
                if batch <= self._through[group]:
                    labels[batch] |= dict.fromkeys(positions.tolist(), name)
        for ruling in self.rulings:
            for source, given in ruling.labels.items():
                labels[source] |= given
        kept = {at: {row: name for row, name in own.items() if name} for at, own in labels.items()}
        return {source: own for source, own in kept.items() if own and source in self.sources}

    @cached_property
    def first_labels(self) -> np.ndarray:
        (names,) = self.db.execute("SELECT document FROM scans WHERE source = 0").fetchone()
        return np.array(json.loads(names), object)[self.arrays(0)["best_known"]]

    @cached_property
    def classes(self) -> dict[str, int]:
        """With their labelled rows."""
        counts = Counter(self.first_labels)
        for given in self.labels.values():
            counts.update(given.values())
        return dict(sorted(counts.items()))

    def scan(self, batch: int) -> Scan:
        if batch not in self._scans:
            query = "SELECT document FROM scans WHERE source = ?"
            self._scans[batch] = adapter(Scan).validate_json(
                self.db.execute(query, [batch]).fetchone()[0]
            )
        return self._scans[batch]

    def arrays(self, source: int) -> dict[str, np.ndarray]:
        query = "SELECT arrays FROM answers WHERE source = ?"
        return unpack_arrays(self.db.execute(query, [source]).fetchone()[0])

    def row_groups(self, batch: int) -> np.ndarray:
        """Each row's lasting group, ``SCATTERED`` or ``KNOWN``."""
        groups = np.where(self.arrays(batch)["is_new"], SCATTERED, KNOWN)
        groups[self.unticked[batch]] = KNOWN
        for group, members in self.members.items():
            groups[members.get(batch, [])] = KNOWN if group in self.names else group
        groups[list(self.labels.get(batch, ()))] = KNOWN
        return groups

    def present(self, batch: int) -> set[int]:
        return {self.root(group) for group in self.scan(batch).present}
