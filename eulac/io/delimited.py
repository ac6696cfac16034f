"""Delimited text as people save it. Every cell is read as text; ``cells`` interprets them."""

import csv
import io
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

import pandas as pd

DELIMITERS = (",", ";", "\t", "|", " ")  # the space stands for any run of white space
LINES_INSPECTED = 50


def fold(name: object) -> str:
    """The form in which column names and categories are compared."""
    return " ".join(unicodedata.normalize("NFKC", str(name)).split()).casefold()


def _records(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """The rows that are not empty, each with its line number."""
    lines = io.StringIO(text, newline="")
    if delimiter == " ":
        numbered: Iterator[tuple[int, list[str]]] = enumerate(map(str.split, lines), 1)
    else:
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
        numbered = ((reader.line_num, row) for row in reader)
    return ((line, row) for line, row in numbered if any(map(str.strip, row)))


def _layout(text: str, delimiter: str, names: set[str]) -> tuple[tuple[int, ...], int]:
    """How well a delimiter fits, and the number of rows above the table proper."""
    try:
        rows = [row for _, row in islice(_records(text, delimiter), LINES_INSPECTED)]
    except csv.Error:  # a stray quote swallowed the file, so this is not its delimiter
        rows = []
    if not rows:
        return (), 0
    width, regular = Counter(map(len, reversed(rows))).most_common(1)[0]
    ranks = [
        (len(names & set(map(fold, row))), sum(map(bool, row)) > 1, len(row) == width)
        for row in rows
    ]
    first = ranks.index(max(ranks))
    return (ranks[first][0], width > 1, regular), first


def read_delimited(
    content: bytes, source: str, names: Sequence[str] = (), delimiter: str | None = None
) -> pd.DataFrame:
    """The table, indexed by line number.

    ``names`` are columns that the caller expects. They locate the header below any title. With
    none, the file has no header and its columns are numbered.
    """
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise ValueError(
            f"{source} is not UTF-8 text ({error.reason}); save it as UTF-8."
        ) from None
    wanted, head = set(map(fold, names)), text[:2_000_000]
    layouts = {mark: _layout(head, mark, wanted) for mark in delimiter or DELIMITERS}
    delimiter = max(layouts, key=lambda mark: layouts[mark][0])
    try:
        records = dict(islice(_records(text, delimiter), layouts[delimiter][1], None))
    except csv.Error as error:
        raise ValueError(f"{source} has an unclosed quote: {error}.") from None
    header = records.pop(next(iter(records))) if names and records else None
    rows = {line: row for line, row in records.items() if row != header}  # pasted-together files
    if not rows:
        raise ValueError(f"{source} has no rows of data.")

    first = header or next(iter(rows.values()))
    width, needed = len(first), max(at for at, cell in enumerate(first, 1) if cell.strip())
    for line, row in rows.items():
        if len(row) != width:
            if len(row) < needed or any(map(str.strip, row[width:])):
                raise ValueError(f"{source}, line {line}: {len(row)} fields, expected {width}.")
            rows[line] = (row + [""] * width)[:width]
    frame = pd.DataFrame(list(rows.values()), index=list(rows), dtype=object)
    frame = frame[[at for at in frame if first[at].strip() or frame[at].str.strip().any()]]
    if header:
        frame.columns = [header[at].strip() for at in frame]
    return frame


def find_column(frame: pd.DataFrame, name: str | int, source: str) -> str | int:
    """The frame's own spelling of a column that is given by name or by position."""
    columns = list(frame.columns)
    if isinstance(name, int):
        found = [columns[name]] if -len(columns) <= name < len(columns) else []
    else:
        found = [c for c in columns if c == name] or [c for c in columns if fold(c) == fold(name)]
    if len(found) > 1:
        raise ValueError(f"{source} has {len(found)} columns named {name!r}; rename one.")
    if not found:
        shown = ", ".join(map(repr, columns[:12])) + (", ..." if len(columns) > 12 else "")
        raise ValueError(f"{source} has no column {name!r}; its columns are {shown}.")
    return found[0]
