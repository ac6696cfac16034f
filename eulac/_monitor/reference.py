"""The rows that a batch is compared with. Their number is bounded, however long the history.

A lasting group is a class to the fit, so that even a few of its rows are recognised. But one
that was found with doubts may be a known class that has moved, and must not take that one's place.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from .._scan.gathering import Batch, Gathered
from .._scan.labels import LabelReader
from .._scan.sampling import Sample
from .._tables import Source, Table
from . import rows
from .history import History
from .rows import Stored
from .settings import Settings

LATEST_LABELS, LEAST_OF_A_CLASS = 1000, 50  # of those that came after init
GROUP_ROWS, MOST_OF_A_GROUP, LEAST_OF_A_GROUP = 1000, 80, 16
WINDOW, POOLED_ROWS = 8, 3500  # the batches whose evidence adds up, and their rows
RECALLED = "the monitor's earlier rows"

Marked = tuple[Stored, np.ndarray]  # rows, and a label or a group for each


def as_class(group: int) -> str:
    return f"<group {group}>"


@dataclass
class Reference:
    parts: list[Marked]  # rows and their labels; the labelled input first
    groups: dict[str, int]  # by their names as classes
    doubted: list[Marked] = field(default_factory=list)  # with their groups

    @property
    def labels(self) -> np.ndarray:
        return np.concatenate([labels for _, labels in self.parts])


def _latest_labels(history: History) -> Iterator[tuple[int, int, str]]:
    rng, taken, total = np.random.default_rng(0), Counter[str](), 0
    for source in sorted(history.labels, key=lambda at: (history.sources[at].added, at))[::-1]:
        given = history.labels[source]
        for position in rng.permutation(list(given)).tolist():
            if total < LATEST_LABELS or taken[given[position]] < LEAST_OF_A_CLASS:
                taken[given[position]] += 1
                total += 1
                yield source, position, given[position]


def exemplars(history: History, group: int, most: int) -> list[tuple[int, int]]:
    """Half are its first rows, which keep it from creeping, and half its latest."""
    rng, found, first_seen = np.random.default_rng(0), [], history.first_seen(group)
    members = history.members[group]
    sure = [at for at in members if at <= first_seen or group in history.present(at)]
    for batch in sorted(sure or members):
        positions = np.setdiff1d(members[batch], list(history.labels.get(batch, ())))
        found += [(batch, at) for at in rng.permutation(positions)[:most].tolist()]
    return found if len(found) <= most else found[: most // 2] + found[-(most // 2) :]


def recall(history: History, with_groups: bool = True) -> Reference:
    chosen: dict[int, dict[int, str]] = defaultdict(dict)
    for source, position, label in _latest_labels(history):
        chosen[source][position] = label
    open_ = [group for group in history.members if group not in history.names and with_groups]
    most = int(np.clip(GROUP_ROWS // max(1, len(open_)), LEAST_OF_A_GROUP, MOST_OF_A_GROUP))
    groups, doubted = {}, defaultdict[int, dict[int, int]](dict)
    for group in open_:
        for batch, position in exemplars(history, group, most):
            if history.groups[group].doubts and group not in history.muted:
                doubted[batch][position] = group
            else:
                chosen[batch][position] = as_class(group)
                groups[as_class(group)] = group
    first = rows.get(history.db, 0), history.first_labels
    return Reference([first, *_fetched(history, chosen)], groups, [*_fetched(history, doubted)])


def _fetched(history: History, chosen: Mapping[int, Mapping[int, Any]]) -> Iterator[Marked]:
    """Each table costs a scan some time, so those of one layout become one."""
    alike = defaultdict(list)
    for source, given in sorted(chosen.items()):
        stored = rows.get(history.db, source, positions := np.sort(list(given)))
        marks, table = np.array([given[at] for at in positions.tolist()], object), stored.table
        layout = str(table.cells.schema), table.origin.decimal, bool(table.vectors)
        alike[layout].append((stored, marks))
    for same in alike.values():
        table = Table.concat([stored.table for stored, _ in same])
        table = replace(table, origin=replace(table.origin, name=RECALLED))
        features = [stored.X for stored, _ in same if stored.X is not None]
        X = rows.stacked(features) if features else None
        yield Stored(table, X), np.concatenate([labels for _, labels in same])


def window(history: History, batch: int) -> list[int]:
    """The batches before this one that it is compared and pooled with, the latest first."""
    return [at for at in history.batches if at < batch][::-1][: WINDOW - 1]


def unexplained(history: History, batch: int) -> Iterator[tuple[int, np.ndarray, Stored]]:
    """A random sample of the window's rows that have no label and no group, suspect or not."""
    rng, earlier = np.random.default_rng(batch), window(history, batch)
    for number in earlier:
        is_open = history.arrays(number)["pooled"]
        taken: list[Any] = [members.get(number, []) for members in history.members.values()]
        for positions in (*taken, history.unticked[number], list(history.labels.get(number, ()))):
            is_open[positions] = False
        positions = rng.permutation(np.flatnonzero(is_open))[: POOLED_ROWS // (len(earlier) + 1)]
        if len(positions := np.sort(positions)):
            yield number, positions, rows.get(history.db, number, positions)


class Recalled(Gathered):
    """The inputs of a scan, where the labelled ones come from the database."""

    def __init__(
        self, settings: Settings, reference: Reference, source: Source, table: Table, files: Any
    ):
        self.request = settings.request([source.path, *files])
        # Rows that came later were chosen, so the labelled shares are then no forecast.
        self.request.prior_shift |= len(reference.parts) > 1
        self.labelled = [_whole(stored.table, labels) for stored, labels in reference.parts]
        unlabelled = _whole(table, np.full(len(table), "", object))
        self.batches = [Batch(source, unlabelled, LabelReader())]
        self.label, self.text, self.image = settings.label, settings.text, settings.image
        self.embedded_images = self.image if settings.vectors is None else []
        first, features = self.labelled[0].table, set(settings.features)
        self.ignore = [own for n in first.columns for own in first.leaves(n) if own not in features]
        self.columns = [*dict.fromkeys([*self.text, *self.image, *settings.features])]
        self.known = set(reference.labels) - set(reference.groups)
        self.returned, self.audit = [], None


def _whole(table: Table, labels: np.ndarray) -> Sample:
    return Sample(table, labels, np.arange(len(table)), len(table))
