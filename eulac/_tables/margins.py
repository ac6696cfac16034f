"""Rows that frame a table without being data: units at the top, a total and notes at the end."""

import re
from contextlib import suppress

import numpy as np

from .cells import is_missing, is_number
from .file import File
from .names import fold
from .numbers import numbers
from .table import Table

TOTAL = re.compile(r"((grand|sub) ?)?(totals?|totale|totaal|sum|summe|somme|gesamt|合[计計])\W*")
ROWS_INSPECTED, COLUMNS_INSPECTED = 50, 50


def is_footnote(row: list[str], set_off: bool) -> bool:
    """For a row with too few cells, which may instead have been cut short."""
    marked = re.match(r"\s*(?:[#*]|[^\W\d]+: )", row[0])
    return bool(marked or (set_off and re.search(r"[^\W\d] ", row[0])))


def _has_units(columns: list[list[str]]) -> bool:
    """Whether the first row has words, and no number, above the columns of numbers."""
    above = [cell for cell, *column in columns if 2 * sum(map(is_number, column)) > len(column) > 1]
    if not above or any(re.match(r"\s*[-+]?[.,]?\d(?!/)", c) or is_number(c) for c in above):
        return False
    bracketed = any(re.fullmatch(r"\s*[(\[].*[)\]]\s*", column[0]) for column in columns)
    dashed = {column[0].strip() for column in columns} - {""} == {"-"}  # for "no unit"
    return bracketed or dashed or not all(map(is_missing, above))


def without_units(table: Table, file: File) -> Table:
    """``table`` starts right below its header."""
    columns = table.cells.columns[:COLUMNS_INSPECTED]
    if not _has_units([column[:ROWS_INSPECTED].to_pylist() for column in columns]):
        return table
    file.note(f"{file.name}, line {table.lines[0]} seems to hold units, and is left out.")
    return table.take(slice(1, None))


def _sums_the_rest(table: Table, names: list[str]) -> bool:
    with suppress(ValueError):  # a bad cell is reported when its column is used
        values = np.nan_to_num(numbers(table, names, learn=False))
        last, rest = values[-1], values[:-1]
        equal = np.isclose(last, rest.sum(axis=0), rtol=1e-3) & (np.count_nonzero(rest, 0) > 4)
        return 2 * np.sum(equal & (last != 0)) > len(names)
    return False


def without_total(table: Table, whole: bool, file: File) -> Table:
    """``table`` ends its file. If it is not the ``whole`` file, only a word shows a total."""
    columns = table.cells.columns[:COLUMNS_INSPECTED]
    last = [column[-1].as_py() for column in columns]
    counted = [name for name, cell in zip(table.columns, last, strict=False) if is_number(cell)]
    worded = any(
        TOTAL.fullmatch(fold(cell)) and column.to_pylist().count(cell) == 1
        for cell, column in zip(last, columns, strict=True)
    )
    # With every cell filled in, one number that equals the sum above it may well be chance.
    telling = len(counted) > 1 or any(map(is_missing, last))
    if counted and (worded or (whole and telling and _sums_the_rest(table, counted))):
        file.note(f"{file.name}, line {table.lines[-1]} seems to be a total, and is left out.")
        return table.take(slice(0, len(table) - 1))
    return table
