"""Fitting a table to a paper's page with no type under 7 pt: its size, folds, panels and pages.

Widths are estimated for Computer Modern, which is wider than the Times that most venues use.
"""

import math
import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np

from ..._tables.markup import Bold, Table

POINTS_AN_INCH, PAGE_HEIGHT, LEADING = 72.27, 620, 1.2
# Best first: the size in points, and whether a cell's spread goes on a line of its own.
STYLES = [(9, False), (8, False), (9, True), (8, True), (7, False), (7, True)]
WIDENING = {9: 1.03, 8: 1.07, 7: 1.14}  # the smaller sizes are cut wider
EMS = {
    **dict.fromkeys(".,:;'il[]", 0.28),
    **dict.fromkeys(" ()-fjrstI", 0.39),
    **dict.fromkeys("0123456789acegoz/–*•◦†‡§", 0.5),
    **dict.fromkeys("bdhknpquvxyS", 0.56),
    **dict.fromkeys("mw%±", 0.83),
    **dict.fromkeys("MW", 1.03),
}
OTHER_EM, BOLDER = 0.75, 1.15
LEAST_GAP, USUAL_GAP, LONGEST_NAME = 5, 12, 28  # points between columns; characters a line
CELL = re.compile(r"(.*?)(?: (± [\d.]+)|, (\d+/\d+))?([*§]*(?: [•◦])?)", re.S)


class Cell(NamedTuple):
    lines: list[str]
    marks: str = ""  # they hang in the gap to the right, so that digits line up


@dataclass(frozen=True)
class Panel:
    """One tabular."""

    header: list[Cell]
    body: list[list[Cell]]
    footer: list[list[Cell]]
    gap: float  # between columns, in points
    stubs: int  # the columns of names; of two, the first parts the rows into runs

    def height(self, size: int) -> float:
        rows = self.header, *self.body, *self.footer
        heights = [max(len(cell.lines) for cell in row) for row in rows]
        runs = sum(a[0] != b[0] for a, b in pairwise(self.body + self.footer)) * (self.stubs > 1)
        return size * LEADING * sum(heights) + 3 * sum(n > 1 for n in heights) + 5 * runs + 28


@dataclass(frozen=True)
class Layout:
    size: int
    pages: list[list[Panel]]  # each is a float


def _points(text: str, size: int) -> float:
    ems = sum(EMS.get(character, OTHER_EM) for character in text)
    return ems * size * WIDENING[size] * (BOLDER if isinstance(text, Bold) else 1)


def _value(text: str, fold: bool) -> Cell:
    match = CELL.fullmatch(text)
    assert match
    value, spread, marks = match[1], match[2] or match[3], match[4]
    lines = [value, spread] if fold and spread else [text.removesuffix(marks)]
    return Cell([Bold(line) if isinstance(text, Bold) else line for line in lines], marks.strip())


def _name(text: str, characters: int) -> Cell:
    """Broken after its commas, if it must be broken, and then between words."""
    width = min(max([characters, *map(len, text.split())]), LONGEST_NAME)
    parts = re.split(r"(?<=,) ", text) if len(text) > width else [text]
    lines = [line for part in parts for line in textwrap.wrap(part, width, break_on_hyphens=False)]
    return Cell(lines or [""])


def _rows(table: Table, stubs: int, fold: bool, heading: int) -> list[list[Cell]]:
    """The header first. A heading's lines are as long as ``heading``, or as its column."""
    name = LONGEST_NAME // 2 if fold and heading < LONGEST_NAME else LONGEST_NAME
    rows = [
        [_name(text, name) for text in row[:stubs]] + [_value(text, fold) for text in row[stubs:]]
        for row in (*table.body, *table.footer)
    ]
    room = [
        max(heading, *(len(line) for cell in column for line in cell.lines))
        for column in zip(*rows, strict=True)
    ]
    return [[*map(_name, table.header, room)], *rows]


def _panels(
    rows: list[list[Cell]], footer: int, stubs: int, size: int, line: float
) -> Iterator[Panel]:
    """The fewest that fit the line, with equally many columns. Each repeats the names."""
    columns = list(zip(*rows, strict=True))
    widths = np.array([max(_points(t, size) for c in each for t in c.lines) for each in columns])
    least = max(LEAST_GAP, *(2 + _points(cell.marks, size) for row in rows for cell in row))
    for count in range(1, len(columns) - stubs + 1):
        parts = [
            [*range(stubs), *part] for part in np.array_split(range(stubs, len(columns)), count)
        ]
        gap = min((line - widths[part].sum()) / len(part) for part in parts)
        if gap >= least:
            break
    for part in parts:
        header, *rest = ([row[at] for at in part] for row in rows)
        end = len(rest) - footer
        yield Panel(header, rest[:end], rest[end:], max(least, min(gap, USUAL_GAP)), stubs)


def _pages(panels: list[Panel], size: int, room: float) -> list[list[Panel]]:
    pages: list[list[Panel]] = [[]]
    for panel in panels:
        count = min(math.ceil(panel.height(size) / room), len(panel.body))
        count += count > 1 and panel.height(size) / count > 0.9 * room  # each repeats the header
        step = math.ceil(len(panel.body) / count)
        for first in range(0, len(panel.body), step):
            footer = panel.footer if first + step >= len(panel.body) else []
            piece = replace(panel, body=panel.body[first : first + step], footer=footer)
            if pages[-1] and sum(each.height(size) for each in [*pages[-1], piece]) > room:
                pages.append([])
            pages[-1].append(piece)
    return pages


def lay_out(table: Table, stubs: int, inches: float) -> Layout:
    """The best style among those that need the fewest pages and panels."""
    table = replace(table, body=table.body or [[""] * len(table.header)])
    line = inches * POINTS_AN_INCH
    prose = [_points(table.caption, 9) * 1.3, *(_points(note, 8) for note in table.notes)]
    room = max(PAGE_HEIGHT / 3, PAGE_HEIGHT - 10 * sum(math.ceil(w / line) for w in prose))
    layouts = []
    for (size, fold), heading in product(STYLES, (LONGEST_NAME, 10, 0)):
        rows = _rows(table, stubs, fold, heading)
        panels = list(_panels(rows, len(table.footer), stubs, size, line))
        layouts.append(Layout(size, _pages(panels, size, room)))
    return min(layouts, key=lambda each: (len(each.pages), sum(map(len, each.pages))))
