"""Where a table starts among the first rows of a file, and whether it has a header."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise

from .cells import is_missing, is_number
from .file import File
from .names import fold, position

LINES_INSPECTED, COLUMNS_INSPECTED = 50, 200


@dataclass
class Layout:
    skipped: int = 0  # rows above the table proper, empty ones aside
    width: int = 0  # of its first row
    header: bool = True
    row_names: bool = False  # R writes no name above them
    matched: int = 0  # expected names in the header
    fit: tuple[int, ...] = ()  # for comparing ways to split the lines
    even: bool = True  # most rows are as wide as the first
    kept: list[int] = field(default_factory=list)  # the columns that `tables` found in use


def _is_header(first: list[str], rows: list[list[str]], expect: list[str]) -> bool:
    """For a first row that has none of the expected words."""
    positions = [name for name in expect if position(name, len(first)) is not None]
    all_there = expect and set(expect) <= set(first) and len(set(first)) == len(first)
    if all_there and (len(expect) > 1 or not positions):
        return True
    columns = list(zip(*(row[:COLUMNS_INSPECTED] for row in rows or [first]), strict=False))
    above = [
        cell
        for cell, column in zip(first, columns, strict=False)
        if 2 * sum(map(is_number, column)) > sum(not is_missing(c) for c in column) > 0
        and not is_missing(cell)
    ]
    if not above:
        return not positions
    if len(above) > 2 and all(cell.strip().isdecimal() for cell in above):  # pandas' 0, 1, 2
        return all(int(b) - int(a) == 1 for a, b in pairwise(above))
    return 2 * sum(map(is_number, above)) <= len(above)


def _rank(row: list[str], words: set[str], width: int) -> tuple[int, bool, bool]:
    """As a header. A lone name is one, though a sentence below it may hold that word too."""
    matched, filled = len(words and words & set(map(fold, row))), sum(map(bool, row))
    alone = matched == filled == 1
    return matched, alone or filled > 1, alone or len(row) == width


def find_layout(rows: list[list[str]], file: File) -> Layout:
    """``rows`` are the first that are not empty."""
    if not rows:
        return Layout()
    words = {fold(name) for name in file.expect if not name.lstrip("-").isdecimal()}
    width, regular = Counter(map(len, reversed(rows))).most_common(1)[0]
    ranks = [_rank(row, words, width) for row in rows]
    at = ranks.index(max(ranks))
    if not ranks[at][0] and at and len(rows[at - 1]) == width - 1 > 1:
        at -= _has_row_names(rows[at - 1], rows[at:]) and not any(map(is_number, rows[at - 1]))
    matched, first, below = ranks[at][0], rows[at], rows[at + 1 :]
    header = file.options.header
    if header is None:
        header = bool(matched) or _is_header(first, below, file.expect)
    row_names = header and _has_row_names(first, below)
    # A column of sentences falls apart at its commas and spaces, unlike the row above it.
    fitting = sum(len(row) == len(first) or not any(row[len(first) :]) for row in below)
    whole = row_names or 2 * fitting >= len(below)
    fit = (matched, whole, len(first) > 1 and width > 1, fitting if len(first) == 1 else regular)
    even = 2 * sum(len(row) == len(first) + row_names for row in below) >= len(below)
    return Layout(at, len(first), header, row_names, matched, fit, even)


def _has_row_names(header: list[str], rows: list[list[str]]) -> bool:
    longer = [row for row in rows if len(row) == len(header) + 1]
    distinct = len({row[0] for row in longer}) == len(longer) > len(rows) / 2
    return len(header) > 1 and distinct and any(row[-1].strip() for row in longer)
