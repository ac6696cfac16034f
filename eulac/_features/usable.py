"""Which of the labelled file's columns can say anything about the other files' rows."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .._tables.cells import is_numeric, is_text, joined, present
from .._tables.notes import listed, note
from .._tables.table import Table
from .categories import count_levels, is_free_text
from .kinds import Kind, column_kinds, names_rows
from .part import WIDE, available, matrix_names
from .suspicions import CHANCE, LEAST_ROWS

# Of the names in the narrower of two wide files, the share that the other has too.
LEAST_SHARED, FEW_SHARED = 0.1, 0.5


def _leave_out(names: list[str], cause: str) -> list[str]:
    if names:
        note(f"Column {listed(names)} is left out: {cause}")
    return names


def unused(tables: Sequence[Table], kinds: dict[str, Kind]) -> set[str]:
    """Dates, IDs, remarks and columns left empty, which would only tell one file from another."""
    first, left = tables[0], set[str]()

    def of_kind(*wanted: Kind) -> list[str]:
        return [name for name in kinds if kinds[name] in wanted and name not in left]

    dates = of_kind(Kind.DATE)
    for table in tables[1:]:  # a spreadsheet may have saved one file's dates as numbers of days
        there = column_kinds(table, list(filter(table.has, of_kind(Kind.NUMBER))))
        dates += [name for name in there if there[name] is Kind.DATE and name not in dates]
    left.update(_leave_out(dates, "it holds dates. --categorical keeps it."))
    ids = [name for name in of_kind(Kind.CATEGORY) if names_rows(first, name)]
    left.update(_leave_out(ids, "it names each row. --text keeps it."))
    for table in tables[1:]:
        absent = [name for name in of_kind(Kind.CATEGORY, Kind.NUMBER) if not table.has(name)]
        remarks = [name for name in absent if _is_remark(first, name, kinds[name], table)]
        left.update(_leave_out(remarks, f"{table.source} does not have it."))
        if len(table) >= LEAST_ROWS or table is tables[-1]:
            names = filter(table.has, of_kind(Kind.CATEGORY, Kind.NUMBER))
            empty = [name for name in names if _is_unfilled(table, name, first)]
            left.update(_leave_out(empty, f"{table.source} has no value there."))
    return left


def _gaps(table: Table, name: str, rows: int | None = None) -> float:
    """The share of empty cells among the first ``rows``."""
    column = table.array(name)[:rows]
    if is_text(column.type):
        return present(joined([column])).null_count / len(column)
    if is_numeric(column.type) or pa.types.is_dictionary(column.type):
        return float(np.mean(pc.is_null(column, nan_is_null=True).to_numpy()))
    return 0


def _is_unfilled(table: Table, name: str, labelled: Table) -> bool:
    """Empty, where the labelled rows have a value too often for that to be chance."""
    if table.array(name)[0].is_valid and not _gaps(table, name, 1):
        return False
    return _gaps(table, name) == 1 and _gaps(labelled, name) ** len(table) < CHANCE


def _is_remark(labelled: Table, name: str, kind: Kind, other: Table) -> bool:
    """For a column that ``other`` lacks. A feature that was renamed or lost is a slip."""
    if other.vectors or other.origin.numbered:
        return False
    if kind is Kind.NUMBER:
        return _gaps(labelled, name) == 1
    counts = count_levels(labelled, name, False)
    renamed = any(column and not labelled.has(column) for column in other.columns)
    return not renamed or 2 * counts[""] > counts.total() or is_free_text(counts)


def shared(tables: Sequence[Table], names: list[str], needed: set[str]) -> list[str]:
    """A narrow table that lacks a column has a slip; wide ones, as of genes, simply differ."""
    kept, source = names, tables[0].source
    for table in tables[1:]:
        if table.vectors and not matrix_names(table) and not tables[0].vectors:
            continue  # a bare matrix is matched by position
        there = dict(zip(kept, available(table, kept), strict=True))
        kept = [name for name in kept if there[name]]
        for name in (name for name in there if not there[name]):
            if name in needed or (len(names) <= WIDE and not tables[0].vectors):
                cause = " It has no header." if table.origin.numbered else ""
                raise ValueError(
                    f"{table.source} has no column {name!r}.{cause} If it is no feature, leave "
                    "it out with --ignore."
                )
        if names and not kept:
            raise ValueError(
                f"{table.source} has none of the columns of {source}: {listed(names)}."
            )
        if len(kept) < len(there):
            _check_overlap(there, table, tables[0])
    if len(kept) < len(names):
        note(f"Of {source}'s {len(names):,} columns, the {len(kept):,} in every file are used.")
    return kept


def _check_overlap(there: dict[str, bool], table: Table, labelled: Table) -> None:
    """A class can hide in the columns that both files have, but under other names."""
    own = genes.names if (genes := matrix_names(table)) else table.columns
    count, most = sum(there.values()), min(len(there), len(own))
    if count >= FEW_SHARED * most:
        return
    theirs = [name for name, known in zip(own, available(labelled, own), strict=True) if not known]
    text = (
        f"{labelled.source} and {table.source} share only {count:,} of {most:,} column names. One "
        f"has {listed([name for name in there if not there[name]], 2)}, the other "
        f"{listed(theirs, 2)}. Name the columns in the same way."
    )
    if count < LEAST_SHARED * most:
        raise ValueError(text)
    note(text, doubt=True)
