"""Delimited text as people save it. Every cell is read as text, and is written back as it was."""

import csv
import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain, islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from ..cells import TEXT, joined, matches
from ..file import File, ReadLines, split_lines
from ..grid import Batch, tables
from ..layout import LINES_INSPECTED, Layout, find_layout
from ..limits import MOST_CELL_CHARACTERS, MOST_COLUMNS
from ..table import Table
from .base import Format
from .delimited_output import writing

DELIMITERS = (",", ";", "\t", "|", " ")  # the space stands for any run of white space
UNUSED_MARK = "\x1f"
CHUNK_CHARACTERS = 1_000_000


def _check_quotes(lines: list[str], row: list[str], delimiter: str, where: str, file: File) -> None:
    """A row of several lines may be a stray quote that the next quote happened to close."""
    try:
        list(csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True))
    except csv.Error:
        raise ValueError(f"{where}: a quote opens a cell and is never closed.") from None
    if len(row) > 2 and all(line.count(delimiter) == len(row) - 1 for line in lines):
        file.note(
            f"{where}: one quoted cell runs over {len(lines)} lines that look like rows. If they "
            "are, remove the quote."
        )


@cache
def _cell_patterns(delimiter: str) -> tuple[re.Pattern[str], re.Pattern[str]]:
    """Of a cell that goes on after its closing quote, and of any cell as it is written."""
    mark, quoted = re.escape(delimiter), '"(?:[^"]|"")*+"'
    return (
        re.compile(rf"(?:^|{mark}) *{quoted}[^{mark}\r\n]"),
        re.compile(rf"(?:^|{mark}) *({quoted})?([^{mark}\r\n]*)"),
    )


def _with_own_quotes(row: list[str], line: str, delimiter: str) -> list[str]:
    """In ``"Hi" she said`` the quotes belong to the text, and ``csv`` has dropped them."""
    going_on, cell = _cell_patterns(delimiter)
    if not going_on.search(line):
        return row
    written = cell.findall(" " + line)  # so that an empty first cell is matched, and not passed
    if len(written) != len(row):  # a quote is never closed
        return row
    return [
        quoted + rest if quoted and rest.strip() else parsed
        for parsed, (quoted, rest) in zip(row, written, strict=True)
    ]


def _records(
    lines: Iterable[str], delimiter: str, at: int = 1, file: File | None = None
) -> Iterator[tuple[range, list[str]]]:
    """Each row with its lines' numbers. With ``file``, the quotes are checked."""
    pending: list[str] = []

    def feed() -> Iterator[str]:
        for line in lines:
            if delimiter == " ":
                line = " ".join(line.split()) + "\n" if '"' not in line else _spaced(line)
            pending.append(line if line.endswith(("\r", "\n")) else line + "\n")
            yield pending[-1]

    csv.field_size_limit(max(csv.field_size_limit(), MOST_CELL_CHARACTERS))
    try:
        for row in csv.reader(feed(), delimiter=delimiter, skipinitialspace=True):
            # Another library may have raised the limit of `csv`, which holds for the process.
            long = len(pending) > 1 or len(pending[0]) > MOST_CELL_CHARACTERS
            if long and max(map(len, row), default=0) > MOST_CELL_CHARACTERS:
                raise csv.Error
            if file and (len(pending) > 1 or (row and row[-1].endswith(("\r", "\n")))):
                _check_quotes(pending, row, delimiter, f"{file.name}, line {at}", file)
            if len(pending) == 1 and '"' in pending[0]:
                row = _with_own_quotes(row, pending[0], delimiter)
            yield range(at, at := at + len(pending)), row
            pending.clear()
    except csv.Error:
        if file:
            cause = "a quote that is never closed, or " if len(pending) > 1 else ""
            raise ValueError(
                f"{file.name}, line {at}: {cause}a cell above the limit of "
                f"{MOST_CELL_CHARACTERS:,} characters."
            ) from None


def _spaced(line: str) -> str:
    return line.strip().replace("\t", " ") + "\n"


def _lines(chunk: str) -> pa.Array:
    text = chunk.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\n")
    return pc.split_pattern(pa.array([text], TEXT), "\n").flatten()


def _split(chunk: str, delimiter: str) -> pa.Array:
    """The rows of text that has no quote, several times as fast as ``csv`` gives them."""
    lines = _lines(chunk)
    if delimiter == " ":
        return pc.utf8_split_whitespace(pc.utf8_trim_whitespace(lines))
    rows = pc.split_pattern(lines, delimiter)
    if " " not in chunk:
        return rows
    return pa.ListArray.from_arrays(rows.offsets, pc.ascii_ltrim(rows.values, " "))


def _split_tidy(chunk: str, delimiter: str) -> pa.Array | None:
    """By Arrow, if each line is a row of one width and has quotes only around whole cells."""
    if delimiter == " " or not delimiter.isascii():
        return None
    mark, lines = f"\\x{ord(delimiter):02x}", _lines(chunk)
    cell = f'(?:"(?:[^"]|"")*"|[^"{mark} \ufeff][^"{mark}]*|)'
    if not matches(lines, f"{cell}(?:{mark}{cell})*").all():
        return None
    names = [str(at) for at, _ in enumerate(next(_records([lines[0].as_py()], delimiter))[1])]
    if not 0 < len(names) < len(lines):
        return None
    try:
        columns = pa.csv.read_csv(
            pa.py_buffer(data := chunk.encode()),
            pa.csv.ReadOptions(use_threads=False, block_size=len(data) + 1, column_names=names),
            pa.csv.ParseOptions(delimiter=delimiter),
            pa.csv.ConvertOptions(column_types=dict.fromkeys(names, TEXT), check_utf8=False),
        ).columns
    except pa.ArrowInvalid:
        return None
    if len(columns[0]) != len(lines):  # it has passed over blank lines
        return None
    order = np.arange(len(lines) * len(names), dtype=np.int32)
    cells = joined(columns).take(order.reshape(len(names), -1).T.ravel())
    return pa.ListArray.from_arrays(np.append(order[:: len(names)], np.int32(len(order))), cells)


def _quoted(chunk: str, read: ReadLines, delimiter: str, at: int, file: File) -> tuple[Batch, int]:
    """The rows that start in the chunk, and the number of the line after them."""
    lines, starts, rows = split_lines(chunk), [], []
    for span, row in _records(chain(lines, iter(lambda: read(0), "")), delimiter, at, file):
        starts.append(span.start)
        rows.append(row)
        if span.stop >= at + len(lines):
            break
    return Batch.of(starts, rows), span.stop


def _batches(file: File, delimiter: str) -> Iterator[Batch]:
    at = 1
    with file.text() as read:
        while chunk := read(CHUNK_CHARACTERS):
            split = _split_tidy if '"' in chunk else _split
            if len(chunk) > MOST_CELL_CHARACTERS or (rows := split(chunk, delimiter)) is None:
                batch, at = _quoted(chunk, read, delimiter, at, file)
            else:
                batch = Batch(np.arange(at, at := at + len(rows)), rows)
            yield batch


def _layout(delimiter: str, file: File) -> Layout:
    rows = (row[: MOST_COLUMNS + 1] for _, row in _records(file.first_lines, delimiter))
    filled = (row for row in rows if any(map(str.strip, row)))
    return find_layout(list(islice(filled, LINES_INSPECTED)), file)


def _read(file: File) -> Iterator[Table]:
    file.origin.unit = "line"
    given = {"\\t": "\t", "tab": "\t"}.get(file.options.delimiter or "", file.options.delimiter)
    if given and (len(given) != 1 or given in '"\r\n'):
        raise ValueError(f"{given!r} cannot part the cells of {file.name}; give one character.")
    layouts = {mark: _layout(mark, file) for mark in given or DELIMITERS}
    if not given and not layouts[" "].even:  # words, and not cells
        del layouts[" "]
    delimiter = max(layouts, key=lambda mark: layouts[mark].fit)
    layout = layouts[delimiter]
    if layout.width == 1 and layout.header:  # sentences are whole, whatever marks they hold
        delimiter = UNUSED_MARK
    return tables(_batches(file, delimiter), layout, file)


FORMAT = Format("delimited", lambda file: True, _read, None, (".csv", ".tsv"), writing)
