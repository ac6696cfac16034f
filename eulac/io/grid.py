"""From rows of text to a table: the header, and what stands around and between the rows."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, islice, pairwise
from typing import TypeAlias

import numpy as np
import pyarrow as pa

from .cells import TEXT, is_missing, is_number
from .file import File
from .limits import block_rows, check_width
from .margins import is_units_row, without_total
from .names import fold, position
from .table import Table

Record: TypeAlias = tuple[int, list[str]]  # a line number and its cells
LINES_INSPECTED, COLUMNS_INSPECTED = 50, 200
CHUNK_CELLS = 100_000  # held as Python strings at one time


@dataclass
class Layout:
    skipped: int = 0  # rows above the table proper, empty ones aside
    header: bool = True
    row_names: bool = False  # R writes no name above them
    matched: int = 0  # expected names in the header
    fit: tuple[int, ...] = ()  # for comparing ways to split the lines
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


def find_layout(rows: list[list[str]], file: File) -> Layout:
    """``rows`` are the first that are not empty."""
    if not rows:
        return Layout()
    words = {fold(name) for name in file.expect if not name.lstrip("-").isdecimal()}
    width, regular = Counter(map(len, reversed(rows))).most_common(1)[0]
    ranks = [
        (len(words and words & set(map(fold, row))), sum(map(bool, row)) > 1, len(row) == width)
        for row in rows
    ]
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
    return Layout(at, header, row_names, matched, fit)


def _has_row_names(header: list[str], rows: list[list[str]]) -> bool:
    longer = [row for row in rows if len(row) == len(header) + 1]
    distinct = len({row[0] for row in longer}) == len(longer) > len(rows) / 2
    return len(header) > 1 and distinct and any(row[-1].strip() for row in longer)


def _names(header: list[str] | None, width: int, file: File) -> list[str]:
    if header:
        return [name.strip() for name in header]
    if len(file.expect) == width > 1 and any(position(n, width) is None for n in file.expect):
        file.note(f"{file.name} has no header; its columns are taken to be the model's, in order.")
        return file.expect
    file.origin.numbered = True
    return [str(at) for at in range(width)]


def _data_rows(
    records: Iterator[Record], first: list[str], header: list[str] | None, file: File
) -> Iterator[Record]:
    """Rows of the first row's width, without empty ones and the headers of pasted-on files."""
    width = len(first)
    needed = max(at for at, cell in enumerate(first, 1) if cell.strip())
    repeated = header[-1] if header and width > 1 else None
    empty: list[int] = []  # how many, and the first's line; at the end they do not matter
    shifted: list[int] = []
    for line, row in records:
        if not (row and row[0].strip()) and not any(map(str.strip, row)):
            if len(row) > 1 or width == 1:
                empty = [empty[0] + 1, empty[1]] if empty else [1, line]
            continue
        if empty:
            shifted, empty = [shifted[0] + empty[0], shifted[1]] if shifted else empty, []
        if row[-1] == repeated and [row[0].lstrip("\ufeff"), *row[1:]] == header:
            continue
        if len(row) != width:
            if len(row) < needed or any(map(str.strip, row[width:])):
                raise ValueError(f"{file.name}, line {line}: {len(row)} fields, expected {width}.")
            row = (row + [""] * width)[:width]
        yield line, row
    if shifted:
        file.note(
            f"{file.name} has {shifted[0]} empty row(s), the first on line {shifted[1]}. They are "
            "left out, so later rows move up."
        )


def _block(rows: Iterator[Record], width: int) -> tuple[np.ndarray, list[pa.Array]]:
    """The next block's lines and columns."""
    rows, lines, chunks = islice(rows, block_rows(width)), list[int](), []
    while chunk := list(islice(rows, max(1, CHUNK_CELLS // width))):
        lines += [line for line, _ in chunk]
        chunks.append(pa.array(list(chain.from_iterable(row for _, row in chunk)), TEXT))
    if not (count := len(lines)):
        return np.array([], int), []
    order = np.arange(count * width, dtype=np.int32).reshape(count, width).T.ravel()
    cells = pa.concat_arrays(chunks).take(order)
    return np.array(lines), [cells.slice(at * count, count) for at in range(width)]


def _is_blank(column: pa.Array) -> bool:
    return not any(cell.strip() for cell in column.unique().to_pylist())


def tables(records: Iterator[Record], layout: Layout, file: File) -> Iterator[Table]:
    filled = (record for record in records if any(map(str.strip, record[1])))
    if not (top := next(islice(filled, layout.skipped, None), None)):
        return
    if layout.skipped and not layout.matched:
        file.note(f"The table in {file.name} starts on line {top[0]}; what is above is left out.")
    header = top[1] if layout.header else None
    first = [""] * layout.row_names + top[1]
    check_width(width := len(first), file.name)
    rows = _data_rows(records if header else chain([top], records), first, header, file)
    start = list(islice(rows, LINES_INSPECTED if width < 1000 else 5))
    if header and is_units_row([row[:COLUMNS_INSPECTED] for _, row in start]):
        file.note(f"{file.name}, line {start.pop(0)[0]} seems to hold units, and is left out.")
    rows = chain(start, rows)

    lines, columns = _block(rows, width)
    used = [at for at, column in enumerate(columns) if first[at].strip() or not _is_blank(column)]
    layout.kept = used if header or not used else list(range(used[-1] + 1))
    unused = set(range(width)) - set(layout.kept)
    names = _names(header and [first[at] for at in layout.kept], len(layout.kept), file)
    alone = True
    while len(lines):
        if not all(_is_blank(columns[at]) for at in unused):
            file.note(f"{file.name} has late cells in a column with no name; they are left out.")
        cells = pa.table([columns[at] for at in layout.kept], names=names)
        table = Table(cells, lines, {}, file.origin)
        if (following := next(rows, None)) is None:
            yield without_total(table, alone, file)
            return
        yield table
        lines, columns = _block(chain([following], rows), width)
        alone = False
