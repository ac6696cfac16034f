"""Delimited text as people save it. Every cell is read as text, and is written back as it was."""

import csv
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import islice

from ..file import File
from ..grid import LINES_INSPECTED, Layout, Record, find_layout, tables
from ..limits import MOST_CELL_CHARACTERS
from ..table import Table
from .base import Format
from .delimited_output import writing

DELIMITERS = (",", ";", "\t", "|", " ")  # the space stands for any run of white space
HEAD_LINES, HEAD_CHARACTERS = 2000, 1_000_000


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


def _records(lines: Iterable[str], delimiter: str, file: File | None = None) -> Iterator[Record]:
    """Each row with its first line. With ``file``, the quotes are checked."""
    pending: list[str] = []

    def feed() -> Iterator[str]:
        for line in lines:
            if delimiter == " ":
                line = " ".join(line.split()) + "\n" if '"' not in line else _spaced(line)
            pending.append(line)
            yield line

    csv.field_size_limit(max(csv.field_size_limit(), MOST_CELL_CHARACTERS))
    at = 1
    try:
        for row in csv.reader(feed(), delimiter=delimiter, skipinitialspace=True):
            if file and (len(pending) > 1 or (row and row[-1].endswith("\n"))):
                _check_quotes(pending, row, delimiter, f"{file.name}, line {at}", file)
            yield at, row
            at += len(pending)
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


def _head(file: File) -> list[str]:
    head, size = [], 0
    with closing(file.lines()) as lines:  # type: ignore[type-var]
        for line in islice(filter(str.strip, lines), HEAD_LINES):
            head.append(line)
            if (size := size + len(line)) > HEAD_CHARACTERS and len(head) > 4:
                break
    return head


def _layout(head: list[str], delimiter: str, file: File) -> Layout:
    rows = (row for _, row in _records(head, delimiter) if any(map(str.strip, row)))
    return find_layout(list(islice(rows, LINES_INSPECTED)), file)


def _read(file: File) -> Iterator[Table]:
    if b"\0" in file.head[:1000] and not file.encoding.lower().startswith(("utf-16", "utf-32")):
        raise ValueError(
            f"{file.name} is in none of the formats that eulac reads. If it is text, name its "
            "encoding with --encoding."
        )
    file.origin.unit, head = "line", _head(file)
    given = {"\\t": "\t", "tab": "\t"}.get(file.options.delimiter or "", file.options.delimiter)
    if given and (len(given) != 1 or given in '"\r\n'):
        raise ValueError(f"{given!r} cannot part the cells of {file.name}; give one character.")
    layouts = {mark: _layout(head, mark, file) for mark in given or DELIMITERS}
    delimiter = max(layouts, key=lambda mark: layouts[mark].fit)
    return tables(_records(file.lines(), delimiter, file), layouts[delimiter], file)


FORMAT = Format("delimited", lambda file: True, _read, None, (".csv", ".tsv"), writing)
