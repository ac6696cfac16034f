"""Telling what each column holds, from a sample of the labelled rows."""

from collections.abc import Sequence
from enum import Enum, auto

import numpy as np
import pyarrow as pa

from .._tables.arrow_types import is_vector_type
from .._tables.cells import NUMBER, is_numeric, is_text, joined, matches, present, spellings
from .._tables.table import Table

SAMPLED_ROWS, SAMPLED_CELLS = 200, 400_000
MONTH = r"(?i:(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?)"
DAYS = (
    r"(?:19|20)\d\d[-/.]\d\d?[-/.]\d\d?|(?:19|20)\d\d-(?:[01]\d|W\d\d)",
    r"\d\d?[-/.]\d\d?[-/.](?:19|20)\d\d|\d\d?/\d\d?/\d\d",
    rf"\d\d?[- ]{MONTH}[- ,]+\d{{2,4}}|{MONTH} \d\d?,? \d{{4}}",
)
DATE = rf"(?:{'|'.join(DAYS)})(?:[T, ]+\d\d?:\d\d.{{0,24}})?"
OCTET = r"(?:25[0-5]|2[0-4]\d|1?\d?\d)"
DOTTED = rf"{OCTET}(?:\.{OCTET}){{3}}|\d+(?:\.\d+)*\.\d\d?(?:\.\d+)+"  # addresses and versions
VECTOR = r"\[\s*[-+.\deE]+(?:[,\s]+[-+.\deE]+)+\s*\]"


class Kind(Enum):
    NUMBER = auto()
    DATE = auto()
    VECTOR = auto()
    CATEGORY = auto()


PATTERNS = {Kind.NUMBER: NUMBER, Kind.CATEGORY: DOTTED, Kind.DATE: DATE, Kind.VECTOR: VECTOR}


def _by_type(kind: pa.DataType) -> Kind:
    if is_vector_type(kind):
        return Kind.VECTOR
    if is_numeric(kind):
        return Kind.NUMBER
    return Kind.DATE if pa.types.is_temporal(kind) else Kind.CATEGORY


def _by_text(text: pa.Array, columns: int) -> list[Kind | None]:
    """The last pattern that most of the filled cells have, or None if there are none."""
    filled = text.is_valid().to_numpy(zero_copy_only=False).reshape(columns, -1).sum(axis=1)
    kinds = np.where(filled > 0, np.array(Kind.CATEGORY), np.array(None))
    for kind, pattern in PATTERNS.items():
        kinds[2 * matches(text, pattern).reshape(columns, -1).sum(axis=1) > filled] = kind
    return kinds.tolist()


def column_kinds(table: Table, names: Sequence[str]) -> dict[str, Kind]:
    """An empty column is one of numbers."""
    types = {name: table.array(name).type for name in names}
    kinds = {name: _by_type(kind) for name, kind in types.items()}
    if spelled := [name for name in names if is_text(types[name])]:
        rows = max(20, min(SAMPLED_ROWS, SAMPLED_CELLS // len(spelled)))
        sample = table.take(slice(None, None, max(1, len(table) // rows)))
        text = present(joined([sample.array(name) for name in spelled]))
        for name, kind in zip(spelled, _by_text(text, len(spelled)), strict=True):
            kinds[name] = (
                kind or _by_text(present(joined([table.array(name)])), 1)[0] or Kind.NUMBER
            )
    return kinds


def names_rows(table: Table, name: str) -> bool:
    """Whether nearly every row has a code of its own, such as a barcode, which is no sentence."""
    distinct = spellings(table, name)[1]
    if len(distinct) <= max(20, 0.9 * len(table)):
        return False
    return all(text.isascii() and " " not in text for text in distinct[:SAMPLED_ROWS])
