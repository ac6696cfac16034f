"""A column of categories, one-hot encoded."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal

import numpy as np

from .._tables.cells import category, counted, one_spelling, spellings
from .._tables.names import fold, twins
from .._tables.notes import listed, note
from .._tables.spreadsheet import unguard
from .._tables.table import Table
from .audit import Suspicion
from .part import Part, Reading
from .suspicions import check_categories

MOST_CATEGORIES = 100
WEIGHT = 0.3  # two categories then lie about as far apart as two typical scaled numbers

UNSEEN = Suspicion(
    "In column {column} of {source}, {share} of the rows have a value that the model does not "
    "know, such as {detail}, so they may be called new. Is it spelled differently?",
    above=0.05,
)
EMPTY = Suspicion("In column {column} of {source}, {share} of the rows have no value.", above=0.3)


def _level(text: str, keep_case: bool) -> str:
    return category(one_spelling(text), keep_case)


def _levels(table: Table, name: str, keep_case: bool) -> tuple[np.ndarray, list[str]]:
    """A code for each row, and each code's category."""
    codes, spelled = spellings(table, name)
    return codes, [_level(text, keep_case) for text in spelled]


class Categories(Part):
    kind: Literal["categories"] = "categories"
    name: str
    levels: list[str]
    weight: float = WEIGHT
    keep_case: bool = False
    others: float = 0  # the fitted rows' share of values too rare to count
    gaps: float = 0

    def columns(self) -> list[str]:
        return [self.name]

    def features(self) -> list[tuple[str, str]]:
        return [(self.name, f"{self.name}={level}") for level in self.levels]

    def spelled(self, tables: Sequence[Table]) -> np.ndarray:
        """Each row's category in the spelling that is met first, or "" if it does not count."""
        known, first, parts = set(self.levels), dict[str, str](), []
        for table in tables:
            codes, written = spellings(table, self.name)
            levels = [unguard(_level(text, self.keep_case)) for text in written]
            shown = [
                first.setdefault(level, text) if level and level in known else ""
                for level, text in zip(levels, written, strict=True)
            ]
            parts.append(np.array(shown, object)[codes])
        return np.concatenate(parts)

    def transform(self, table: Table, reading: Reading) -> np.ndarray:
        codes, levels = _levels(table, self.name, self.keep_case)
        known = {level: at for at, level in enumerate(self.levels)}
        places = np.array([known.get(v, known.get(unguard(v), -1)) for v in levels], int)
        counts, empty = np.bincount(codes, minlength=len(levels)), np.array(levels, object) == ""
        reading.audit.count(EMPTY, self.name, counts[empty].sum(), usual=self.gaps)
        if (unseen := counts * ((places < 0) & ~empty)).any():
            example = repr(levels[unseen.argmax()][:40])
            reading.audit.count(UNSEEN, self.name, unseen.sum(), example, self.others)
        values = np.zeros((len(table), len(self.levels)))
        rows = np.flatnonzero(places[codes] >= 0)
        values[rows, places[codes[rows]]] = self.weight
        return values


def count_levels(table: Table, name: str, keep_case: bool) -> Counter[str]:
    codes, levels = _levels(table, name, keep_case)
    return counted(codes, list(map(unguard, levels)))


def is_free_text(counts: Counter[str]) -> bool:
    return len(counts) > max(10, 0.3 * counts.total())


def _note_case(tables: Sequence[Table], name: str, keep_case: bool) -> None:
    ways = twins((level for table in tables for level in _levels(table, name, True)[1]), fold)
    if keep_case and ways:
        note(f"In column {name!r}, {listed(ways[0])} are different values, as --keep-case asks.")
    elif short := [way for way in ways if len(way[0]) <= 2]:  # where the case may be the point
        note(f"In column {name!r}, {listed(short[0])} are one value, unless you pass --keep-case.")


def learn_categories(
    tables: Sequence[Table], name: str, declared: bool, keep_case: bool
) -> Categories | None:
    parts = [count_levels(table, name, keep_case) for table in tables]
    counts = sum(parts, Counter[str]())
    if not declared and is_free_text(counts):
        raise ValueError(
            f"column {name!r} has {len(counts)} different texts, so it seems to identify rows or "
            "to be free text. Leave it out with --ignore, or keep it with --text or --categorical."
        )
    met = set[str]()
    for table, part in zip(tables[1:], parts[1:], strict=True):
        column = f"{name!r} of {table.source}" if parts[2:] else repr(name)
        check_categories(column, parts[0], part, met)
        met.update(part)
    _note_case(tables, name, keep_case)
    kept = dict(counts.most_common(MOST_CATEGORIES))
    if len(kept) < len(counts):
        # Among so many, a value of one row costs the fit a column and tells it nothing.
        if not (kept := {level: rows for level, rows in kept.items() if rows > 1}):
            note(f"Column {name!r} is left out: no two rows have the same value.")
            return None
        note(f"Of the {len(counts):,} values in column {name!r}, the {len(kept)} commonest count.")
    return Categories(
        name=name,
        levels=sorted(kept),
        keep_case=keep_case,
        others=max(1 - sum(part[level] for level in kept) / part.total() for part in parts),
        gaps=parts[0][""] / parts[0].total(),
    )
