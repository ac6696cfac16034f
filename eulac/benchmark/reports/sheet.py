"""A table before it is set: for reading, with its failures, or for a paper, without them."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace

import pandas as pd

from ..._tables.markup import Table
from .latex import latex
from .settings import View


class Missing(str):
    """A cell with no value. Its text says why."""


NO_VALUE = Missing("n/a")


@dataclass(frozen=True)
class Note:
    text: str
    about: Collection[str] = ()  # it is dropped when all of these rows and columns are


@dataclass(frozen=True)
class Sheet:
    numbers: pd.DataFrame
    caption: str
    header: list[str]
    body: list[list[str]]
    footer: list[list[str]] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    stubs: int = 1  # the columns that hold names
    across: str = "Method"  # what the other columns are

    def _without(self, is_dead: Callable[[str], bool]) -> tuple["Sheet", list[str]]:
        """Less the rows and columns in which every cell is dead, and their names."""
        rows = [row for row in self.body if not all(map(is_dead, row[self.stubs :]))]
        # An unavailable data set says nothing of whether a method has the metric.
        scored = [row for row in rows if not all(isinstance(c, Missing) for c in row[self.stubs :])]
        keep = [
            at < self.stubs or not all(is_dead(row[at]) for row in scored or rows)
            for at in range(len(self.header))
        ]
        if not rows:
            return self, []
        firsts = {row[0] for row in rows}  # a data set that goes whole is named once
        lost = (
            row[: self.stubs if row[0] in firsts else 1] for row in self.body if row not in rows
        )
        dropped = list(dict.fromkeys(map(", ".join, lost)))
        dropped += [name for name, kept in zip(self.header, keep, strict=True) if not kept]
        header, *lines = (
            [cell for cell, kept in zip(row, keep, strict=True) if kept]
            for row in (self.header, *rows, *self.footer)
        )
        names = {*header, *(name for row in rows for name in row[: self.stubs])}
        notes = [note for note in self.notes if not note.about or names & set(note.about)]
        body, footer = lines[: len(rows)], lines[len(rows) :]
        return replace(self, header=header, body=body, footer=footer, notes=notes), dropped

    def _set(self, view: View, last_notes: list[str]) -> Table:
        notes = [*([self.caption] if view.caption else []), *(note.text for note in self.notes)]
        notes += [view.note] if view.note else []
        table = Table(view.caption or self.caption, self.header, self.body, self.footer)
        if view.transpose:
            columns = zip(self.header, *self.body, *self.footer, strict=True)
            header, *body = map(list, columns)
            corner = self.across if self.stubs == 1 else header[0]
            table = Table(table.caption, [corner, *header[1:]], body)
        return replace(table, notes=[*notes, *last_notes])

    def table(self, view: View) -> Table:
        sheet, dropped = self._without(lambda cell: cell is NO_VALUE)
        left_out = [f"Left out, as they have no value: {'; '.join(dropped)}."] if dropped else []
        return sheet._set(view, [*left_out, *self.failures])

    def latex(self, view: View) -> str:
        sheet, dropped = self._without(lambda cell: isinstance(cell, Missing))
        body, footer = (
            [["–" if isinstance(cell, Missing) else cell for cell in row] for row in rows]
            for rows in (sheet.body, sheet.footer)
        )
        gaps = ["A dash stands for no result."] if body != sheet.body else []
        gaps += [f"Left out, with no result: {'; '.join(dropped)}."] if dropped else []
        return latex(
            replace(sheet, body=body, footer=footer)._set(view, gaps),
            label=view.label or f"tab:{view.name}",
            stubs=1 if view.transpose else self.stubs,
            wide=view.wide,
            inches=view.width,
        )
