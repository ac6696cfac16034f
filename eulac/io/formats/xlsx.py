"""Excel's .xlsx: one sheet's values, laid out as freely as delimited text."""

import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import IO, Any

import pyarrow as pa

from ..file import File
from ..grid import LINES_INSPECTED, Record, find_layout, tables
from ..limits import MOST_SHEET_CHARACTERS, MOST_SHEET_COLUMNS, MOST_SHEET_ROWS
from ..names import fold
from ..notes import listed
from ..table import Table, arrow_column
from .base import Format, Write

OLD_EXCEL = b"\xd0\xcf\x11\xe0"


def _recognises(file: File) -> bool:
    if file.head.startswith(OLD_EXCEL):
        raise ValueError(f"{file.name} is an old or encrypted workbook; save it as .xlsx or CSV.")
    return "[Content_Types].xml" in file.members


def _values(sheet: Any) -> Iterator[tuple[int, tuple[Any, ...]]]:
    sheet.reset_dimensions()  # some programs state a wrong size
    rows = enumerate(sheet.iter_rows(values_only=True), 1)
    return ((at, row) for at, row in rows if any(value is not None for value in row))


def _records(rows: list[tuple[int, tuple[Any, ...]]]) -> list[Record]:
    width = max((len(row) for _, row in rows), default=0)
    return [
        (at, ["" if value is None else str(value) for value in row] + [""] * (width - len(row)))
        for at, row in rows
    ]


def _sheet(book: Any, file: File) -> Any:
    """The one that is named, or else the first with the most of the expected columns."""
    if (wanted := file.options.sheet) is not None:
        for sheet in book.worksheets:
            if fold(sheet.title) == fold(wanted):
                return sheet
        raise ValueError(
            f"{file.name} has no sheet {wanted!r}, only {listed(book.sheetnames, 12)}."
        )
    heads = {s: _records(list(islice(_values(s), LINES_INSPECTED))) for s in book.worksheets}
    fits = {s: find_layout([row for _, row in h], file).matched for s, h in heads.items() if h}
    best = max(fits, key=fits.__getitem__, default=book.worksheets[0])
    if len(fits) > 1:
        file.note(f"Of {file.name}, sheet {best.title!r} is read; --sheet chooses another.")
    return best


def _read(file: File) -> Iterator[Table]:
    from openpyxl import load_workbook

    with file.plain.open("rb") as stream, warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="openpyxl")  # about styles and extensions
        try:
            with closing(load_workbook(stream, read_only=True, data_only=True)) as book:
                rows = dict(_values(_sheet(book, file)))
        except (KeyError, IndexError, SyntaxError, TypeError) as error:
            raise ValueError(f"{file.name} is not a sound .xlsx workbook ({error}).") from None
    records = _records(list(rows.items()))
    layout = find_layout([row for _, row in records[:LINES_INSPECTED]], file)
    if not (blocks := list(tables(iter(records), layout, file))):
        return iter(())
    table = Table.concat(blocks)
    columns, lines = table.cells.columns, table.lines.tolist()
    for place, at in enumerate(layout.kept):  # numbers and dates stay what they were
        values = [rows[line][at] if at < len(rows[line]) else None for line in lines]
        if not any(isinstance(value, str) for value in values):
            columns[place] = arrow_column(values)
    return replace(table, cells=pa.table(columns, names=table.columns)).blocks()


@contextmanager
def _writing(stream: IO[bytes], path: Path) -> Iterator[Write]:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, KNOWN_TYPES

    book, rows = Workbook(write_only=True), 0
    sheet = book.create_sheet()

    def cell(value: Any) -> Any:
        exact = not (isinstance(value, int) and abs(value) >= 10**15)  # Excel keeps 15 digits
        plain = isinstance(value, KNOWN_TYPES) and not getattr(value, "tzinfo", None)
        if plain and exact and not isinstance(value, str | bytes):
            return value
        if len(text := str(value)) > MOST_SHEET_CHARACTERS or ILLEGAL_CHARACTERS_RE.search(text):
            raise ValueError(f"{path}: a sheet cannot hold the cell {text[:40]!r}; write CSV.")
        made = WriteOnlyCell(sheet, text)
        made.data_type = "s"  # never a formula
        return made

    def write(table: Table) -> None:
        nonlocal rows
        if rows + len(table) >= MOST_SHEET_ROWS or len(table.columns) > MOST_SHEET_COLUMNS:
            raise ValueError(
                f"{path}: a sheet holds {MOST_SHEET_ROWS:,} rows and {MOST_SHEET_COLUMNS:,} "
                "columns; write CSV or Parquet."
            )
        if not rows:
            sheet.append([cell(name) for name in table.columns])
        for row in zip(*(_sheet_values(column) for column in table.cells.columns), strict=True):
            sheet.append([cell(value) for value in row])
        rows += len(table)

    with closing(sheet):
        yield write
    book.save(stream)


def _sheet_values(column: pa.ChunkedArray) -> list[Any]:
    """Text that spells numbers exactly becomes numbers, but "007" stays text."""
    values = column.to_pylist()
    if pa.types.is_string(column.type) or pa.types.is_large_string(column.type):
        with suppress(ValueError):
            numbers = [(float if "." in v else int)(v) if v else None for v in values]
            if all(not v or str(n) == v for n, v in zip(numbers, values, strict=True)):
                return numbers
    return values


FORMAT = Format("xlsx", _recognises, _read, None, (".xlsx",), _writing)
