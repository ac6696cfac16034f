"""Excel's .xlsx: one sheet's values, laid out as freely as delimited text."""

import re
import shutil
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from typing import IO, Any

import pyarrow as pa

from ..address import Location
from ..arrow_types import JSON, arrow_column, as_json, mended, plain, python_values
from ..file import File
from ..grid import Batch, note_empty_rows, tables
from ..layout import LINES_INSPECTED, find_layout
from ..limits import (
    MOST_SHEET_CELLS,
    MOST_SHEET_CHARACTERS,
    MOST_SHEET_COLUMNS,
    MOST_SHEET_ROWS,
    MOST_WORKBOOK_BYTES,
)
from ..names import fold
from ..notes import listed
from ..table import Table
from .base import Format, Write

OLD_EXCEL = b"\xd0\xcf\x11\xe0"
ESCAPE = "_x[0-9A-Fa-f]{4}_"  # how a workbook spells what XML cannot hold
UNWRITABLE = re.compile(f"[\x00-\x08\x0b-\x1f\ufffe\uffff]|(?={ESCAPE})_")


def _recognises(file: File) -> bool:
    if file.head.startswith(OLD_EXCEL):
        raise ValueError(f"{file.name} is an old or encrypted workbook; save it as .xlsx or CSV.")
    return "[Content_Types].xml" in file.members


def _unescaped(value: Any) -> Any:
    if not (isinstance(value, str) and "_x" in value):
        return value
    return mended(re.sub(ESCAPE, lambda found: chr(int(found[0][2:6], 16)), value))


def _values(sheet: Any, file: File, most: int | None = None) -> dict[int, list[Any]]:
    """The rows by their numbers, from the first to the last that hold anything."""
    sheet.reset_dimensions()  # some programs state a wrong size
    rows, width = dict[int, list[Any]](), 0
    for at, cells in enumerate(sheet.iter_rows(values_only=True), 1):
        if used := max((n for n, value in enumerate(cells, 1) if value is not None), default=0):
            rows[at], width = list(map(_unescaped, cells[:used])), max(width, used)
        if width * len(rows) > MOST_SHEET_CELLS or at > MOST_SHEET_ROWS:
            raise ValueError(
                f"{file.name} spans more than {MOST_SHEET_CELLS:,} cells or {MOST_SHEET_ROWS:,} "
                "rows, which is the limit. Clear any stray cells, or save it as CSV."
            )
        if len(rows) == most:
            break
    return {at: row + [None] * (width - len(row)) for at, row in rows.items()}


def _texts(rows: dict[int, list[Any]]) -> list[list[str]]:
    return [["" if value is None else str(value) for value in row] for row in rows.values()]


def _sheet(book: Any, file: File) -> Any:
    """The one that is named, or else one with the expected columns that its owner sees."""
    if (wanted := file.options.sheet) is not None:
        for sheet in book.worksheets:
            if fold(sheet.title) == fold(wanted):
                return sheet
        raise ValueError(
            f"{file.name} has no sheet {wanted!r}, only {listed(book.sheetnames, 12)}."
        )
    heads = {sheet: _texts(_values(sheet, file, LINES_INSPECTED)) for sheet in book.worksheets}
    fits = {sheet: find_layout(head, file).matched for sheet, head in heads.items() if head}

    def rank(sheet: Any) -> tuple[int, ...]:
        return fits[sheet] > 0, sheet.sheet_state == "visible", fits[sheet], sheet is book.active

    best = max(fits, key=rank, default=book.worksheets[0])
    if len(fits) > 1:
        file.note(f"Of {file.name}, sheet {best.title!r} is read; --sheet chooses another.")
    return best


def _read(file: File) -> Iterator[Table]:
    from openpyxl import load_workbook

    file.check_unpacked(MOST_WORKBOOK_BYTES)
    with file.plain.open("rb") as stream, warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="openpyxl")  # about styles and extensions
        try:
            with closing(load_workbook(stream, read_only=True, data_only=True)) as book:
                rows = _values(_sheet(book, file), file)
        except (KeyError, IndexError, SyntaxError, TypeError) as error:
            raise ValueError(f"{file.name} is not a sound .xlsx workbook ({error}).") from None
    texts = _texts(rows)
    layout = find_layout(texts[:LINES_INSPECTED], file)
    if not (blocks := list(tables(iter([Batch.of(list(rows), texts)]), layout, file))):
        return iter(())
    table = Table.concat(blocks)
    columns, lines = table.cells.columns, table.lines.tolist()
    if gaps := [at for at in range(lines[0], lines[-1]) if at not in rows]:
        note_empty_rows(len(gaps), gaps[0], file)
    for place, at in enumerate(layout.kept):  # numbers and dates stay what they were
        values = [rows[line][at] for line in lines]
        if not any(isinstance(value, str) for value in values):
            columns[place] = arrow_column(values)
    return replace(table, cells=pa.table(columns, names=table.columns)).blocks()


@contextmanager
def _writing(stream: IO[bytes], path: Location) -> Iterator[Write]:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.cell.cell import KNOWN_TYPES

    book, rows = Workbook(write_only=True), 0
    sheet = book.create_sheet()

    def cell(value: Any) -> Any:
        exact = not (isinstance(value, int) and abs(value) >= 10**15)  # Excel keeps 15 digits
        native = isinstance(value, KNOWN_TYPES) and not getattr(value, "tzinfo", None)
        if native and exact and not isinstance(value, str | bytes):
            return value
        text = str(as_json(value) if isinstance(value, dict | list) else value)
        text = UNWRITABLE.sub(lambda found: f"_x{ord(found[0]):04X}_", text)
        if len(text) > MOST_SHEET_CHARACTERS:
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
    with tempfile.TemporaryFile() as whole:  # a compressed stream cannot go back, as a zip must
        book.save(whole)
        whole.seek(0)
        shutil.copyfileobj(whole, stream)


def _sheet_values(column: pa.ChunkedArray) -> list[Any]:
    """Text that spells numbers exactly becomes numbers, but "007" stays text."""
    values = python_values(column if column.type == JSON else plain(column))
    if pa.types.is_string(column.type) or pa.types.is_large_string(column.type):
        with suppress(ValueError):
            numbers = [(float if "." in v else int)(v) if v else None for v in values]
            if all(not v or str(n) == v for n, v in zip(numbers, values, strict=True)):
                return numbers
    return values


FORMAT = Format("xlsx", _recognises, _read, None, (".xlsx",), _writing)
