"""Writing delimited text quickly, so that a spreadsheet takes no cell for a formula."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

import pyarrow as pa
import pyarrow.compute as pc

from ..address import Location
from ..arrow_types import as_json, plain, python_values
from ..cells import TEXT, is_text, joined
from ..compression import content_ending
from ..notes import listed, note
from ..spreadsheet import guard
from ..table import Table
from .base import Write

MAYBE_FORMULA = r"(?s)^'*[\s\pZ]*(?:[=@]|[+-].*[^\d.,])"  # `guard` decides


def _spelled(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """As Python spells the values, with nothing for a gap."""
    column = plain(column)
    if pa.types.is_dictionary(column.type):
        column = column.cast(column.type.value_type)
    if is_text(column.type) or pa.types.is_integer(column.type):
        return column
    if pa.types.is_float64(column.type) or pa.types.is_float32(column.type):
        text = pc.if_else(pc.is_nan(column), None, column).cast(TEXT)
        whole = pc.equal(pc.floor(column), column).fill_null(False).combine_chunks()
        if not whole.true_count:
            return text
        dotted = pc.replace_substring_regex(text.filter(whole), r"^(-?\d+)$", r"\1.0")
        return pa.chunked_array([pc.replace_with_mask(joined([text]), whole, joined([dotted]))])
    spell = as_json if pa.types.is_nested(column.type) else str
    values = [None if value is None else spell(value) for value in python_values(column)]
    return pa.chunked_array([values], TEXT)


def _is_harmless(column: pa.ChunkedArray) -> bool:
    """Numbers need no quotes and are no formula, but for "-inf"."""
    if pa.types.is_float64(column.type) or pa.types.is_float32(column.type):
        return not pc.any(pc.is_inf(column)).as_py()
    return pa.types.is_integer(column.type)


@contextmanager
def writing(stream: IO[bytes], path: Location) -> Iterator[Write]:
    delimiter = "\t" if content_ending(path) == ".tsv" else ","
    special, guarded, started = f'["\r\n{delimiter}]', dict[str, None](), False

    def safe(cell: str) -> str:
        if (text := guard(cell)) != cell and len(guarded) < 3:
            guarded[cell[:40]] = None
        return '"' + text.replace('"', '""') + '"' if re.search(special, text) else text

    def safe_columns(columns: list[pa.ChunkedArray]) -> Iterator[pa.Array]:
        cells, rows = joined(columns).fill_null(""), len(columns[0])
        odd = pc.match_substring_regex(cells, f"{MAYBE_FORMULA}|{special}")
        if odd.true_count:
            mended = pa.array(map(safe, cells.filter(odd).to_pylist()), TEXT)
            cells = pc.replace_with_mask(cells, odd, mended)
        return (cells.slice(at, rows) for at in range(0, len(cells), rows))

    def write(table: Table) -> None:
        nonlocal started
        if not started:
            stream.write((delimiter.join(map(safe, table.columns)) + "\n").encode())
            started = True
        for block in table.blocks():
            pairs = [(_spelled(own), _is_harmless(own)) for own in block.cells.columns]
            others = [column for column, harmless in pairs if not harmless]
            checked = safe_columns(others) if others else iter(())
            columns = [joined([own]) if harmless else next(checked) for own, harmless in pairs]
            lines = pc.binary_join_element_wise(
                *columns, pa.scalar(delimiter, TEXT), null_handling="replace"
            )
            whole = pa.ListArray.from_arrays([0, len(lines)], lines)
            stream.write(pc.binary_join(whole, pa.scalar("\n", TEXT))[0].as_buffer())
            stream.write(b"\n")

    yield write
    if guarded:
        note(
            f"In {path}, cells such as {listed(list(guarded))} have an apostrophe in front, or a "
            "spreadsheet would run them. Parquet and JSON keep them as they are."
        )
