"""An audit's files as they come back: which rows they name, and whether they are this batch's."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..._audit import Draw, Tally
from ..._audit.keys import PREFIX, Design, Key
from ..._tables import Table
from ..._tables.cells import texts
from ..._tables.names import fold
from ..sampling import Sample
from ..wording import counted, listed
from . import population
from .names import understood

if TYPE_CHECKING:
    from ..gathering import Batch, Gathered

AUDIT_KEY = "audit_key"
ONLY_TO_TEACH = f"To use its labels only for the fit, delete its column {AUDIT_KEY!r}."


class Entry(NamedTuple):
    key: Key
    label: str
    file: str
    place: str  # in that file


@dataclass
class Audited:
    """With an entry for each row that came back. A deleted row is a skipped one."""

    designs: list[Design]  # in the order of the rounds
    keys: list[Key]
    labels: np.ndarray  # "" where the row was skipped
    is_new: np.ndarray
    picked: list[population.Picked]

    @property
    def positions(self) -> np.ndarray:
        return np.array([key.position for key in self.keys])

    def tallies(self, hits: np.ndarray) -> list[Tally]:
        """``hits`` is a mask over the entries."""
        strata, tallies = np.array([key.stratum for key in self.keys]), []
        for design in self.designs:
            own = np.array([key.design == design for key in self.keys])
            draw = Draw(design.rows, design.drawn, self.positions[own], strata[own])
            tallies.append(draw.tally(hits[own], self.labels[own] != ""))
        return tallies


def entries(table: Table, labels: np.ndarray) -> tuple[list[Entry], np.ndarray]:
    """The rows of an audit in a returned table, and a mask of the others: the hand-picked ones."""
    names = [name for name in table.columns if re.fullmatch(f"(eulac_)*{AUDIT_KEY}", fold(name))]
    for cells in (texts(table, name) for name in names):
        if not any(fold(cell).startswith(PREFIX) for cell in cells):
            continue
        found = []
        for row in np.flatnonzero(cells != ""):
            place = f"{table.source}, {table.origin.unit} {table.lines[row]}"
            if (key := Key.read(cells[row])) is None:
                raise ValueError(
                    f"{place}: the {AUDIT_KEY} has been changed. Restore it, or delete the row, "
                    "which then counts as skipped."
                )
            found.append(Entry(key, labels[row], table.source, place))
        return found, cells == ""
    return [], np.ones(len(table), bool)


def read(found: Sequence[Entry], gathered: Gathered) -> Audited:
    found, request = _merged(found), gathered.request
    designs = _rounds(found)
    picked = _located(found, gathered)
    labels = np.array([entry.label for entry in found], object)
    labels = understood(labels, gathered.known, request.keep_case)
    is_new = ~np.isin(labels, ["", *gathered.known])
    return Audited(designs, [entry.key for entry in found], labels, is_new, picked)


def _merged(found: Sequence[Entry]) -> list[Entry]:
    """Two people may have filled in copies of one file."""
    merged: dict[Key, Entry] = {}
    for entry in found:
        first = merged.setdefault(entry.key, entry)
        if first.label and entry.label and fold(first.label) != fold(entry.label):
            raise ValueError(f"{first.place} and {entry.place} give one row different labels.")
        merged[entry.key] = first if first.label else entry
    return sorted(merged.values())


def _rounds(found: Sequence[Entry]) -> list[Design]:
    """Leaving a round out, or choosing among draws, would let the labels pick the answer."""
    files = {entry.key.design: entry.file for entry in found}
    designs = sorted(files)
    for number, (before, design) in enumerate(zip([None, *designs], designs, strict=False), 1):
        if design.round > number:
            raise ValueError(
                f"{files[design]} is round {design.round} of an audit. Pass round {number} with "
                "--labels too."
            )
        if before and (design.round < number or design.follows != before.name):
            raise ValueError(
                f"{files[before]} and {files[design]} are separate audits, and only one can count. "
                f"To use the other's labels for the fit, delete its column {AUDIT_KEY!r}. "
                "A further round is drawn by --audit together with --labels."
            )
    return designs


def _located(found: Sequence[Entry], gathered: Gathered) -> list[population.Picked]:
    batches, (first, *_) = gathered.batches, found
    names = listed([batch.source.name for batch in batches])
    rows, drawn_from = int(population.members(batches).sum()), first.key.design.batch_rows
    if rows != drawn_from:
        raise ValueError(
            f"{first.file} is the audit of another batch: it was drawn from "
            f"{counted(drawn_from, 'row')}, and there are {rows:,} in {names}. {ONLY_TO_TEACH}"
        )
    picked = list(population.pick(batches, np.array([entry.key.position for entry in found])))
    checksums = set[tuple[int, int]]()
    for own, discreet in product(picked, (False, True)):
        sums = population.checksums(own.table, gathered, discreet)
        checksums.update(zip(own.positions.tolist(), sums, strict=True))
    if other := [e for e in found if (e.key.position, e.key.checksum) not in checksums]:
        raise ValueError(
            f"{other[0].file} is the audit of another batch, or {names} has been sorted or edited "
            f"since it was drawn: {len(other)} of its {counted(len(found), 'row')} are not where "
            f"they were, such as {other[0].place}. {ONLY_TO_TEACH}"
        )
    return picked


def teach(audited: Audited, nameless: str) -> list[Sample]:
    """Moves the labelled rows out of their batches. A ``nameless`` label is new, but no class."""
    given = {
        key.position: label
        for key, label in zip(audited.keys, audited.labels, strict=True)
        if label and fold(label) != fold(nameless)
    }
    samples = []
    for own in audited.picked:
        rows = own.unlabelled & np.isin(own.positions, list(given))
        if rows.any():
            labels = np.array([given[at] for at in own.positions[rows].tolist()], object)
            samples.append(
                Sample(own.table.take(rows), labels, own.own_positions[rows], len(labels))
            )
            _withdraw(own.batch, samples[-1])
    return samples


def _withdraw(batch: Batch, labelled: Sample) -> None:
    batch.returned.update(zip(labelled.positions.tolist(), labelled.labels, strict=True))
    taken = np.isin(batch.sample.positions, labelled.positions)
    if not taken.all():  # a fit needs unlabelled rows, even where the audit took them all
        total = batch.sample.total - len(labelled)
        batch.sample = batch.sample.without(taken)
        batch.sample.total = total
