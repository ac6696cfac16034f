"""What cells say: nothing, a number, a date or a word."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .names import fold
from .table import Table

TEXT = pa.large_string()
SHEET_ERRORS = {"#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!", "#calc!"}
MISSING = {"", "na", "n/a", "nan", "null", "none", "?", "-", "<na>", "nat", *SHEET_ERRORS}
# Loose on purpose: in a column of these, any other cell is a slip and not a category.
NUMBER = r"[(+$€£¥−-]*\s?[\d.,'’ \xa0]*\d[.,]?(?:[eE][+-]?\d+)?\s?[%)$€£¥-]?"
_NUMBER, _WHOLE = re.compile(NUMBER), re.compile(r"\+?(-?\d+)(?:[.,]0*)?")


def is_missing(cell: str) -> bool:
    return cell.strip().casefold() in MISSING


def is_number(cell: str) -> bool:
    return len(cell) < 100 and bool(_NUMBER.fullmatch(cell.strip()))


def is_text(kind: pa.DataType) -> bool:
    return pa.types.is_string(kind) or pa.types.is_large_string(kind)


def is_numeric(kind: pa.DataType) -> bool:
    tests = (pa.types.is_floating, pa.types.is_integer, pa.types.is_boolean, pa.types.is_decimal)
    return any(test(kind) for test in tests) or pa.types.is_null(kind) or pa.types.is_duration(kind)


def joined(columns: Sequence[pa.ChunkedArray]) -> pa.Array:
    """The columns' text end to end, so that one call works on all of them."""
    chunks = [chunk for column in columns for chunk in column.chunks]
    return pa.concat_arrays(
        [c if c.type == TEXT else c.cast(TEXT) for c in chunks] or [pa.array([], TEXT)]
    )


def present(text: pa.Array) -> pa.Array:
    """Trimmed and in plain characters, with null for every spelling of "missing"."""
    text = pc.utf8_trim_whitespace(text)
    if not pc.all(pc.string_is_ascii(text)).as_py():
        text = pc.replace_substring(pc.utf8_normalize(text, "NFKC"), "−", "-")
    missing = pc.is_in(pc.ascii_lower(text), pa.array(sorted(MISSING), TEXT))
    return pc.if_else(missing, None, text) if missing.true_count else text


def matches(text: pa.Array, pattern: str) -> np.ndarray:
    """Whether each whole cell has the pattern; null has none."""
    found = pc.match_substring_regex(text, f"^(?:{pattern})$")
    return found.fill_null(False).to_numpy(zero_copy_only=False)


def spellings(table: Table, name: str) -> tuple[np.ndarray, list[str]]:
    """A code for each row, and each code's trimmed text, which is "" for an empty cell."""
    column = table.array(name)
    if pa.types.is_nested(column.type):
        raise ValueError(
            f"{table.source}: column {name!r} holds {column.type}, which is neither a plain value "
            "nor a list of numbers. Leave it out with --ignore."
        )
    if pa.types.is_dictionary(column.type):
        column = column.cast(column.type.value_type)
    distinct = pc.unique(column)
    codes = np.zeros(len(table), int)
    if not pa.types.is_null(column.type):
        codes = pc.index_in(column, distinct).to_numpy()
    text = ["" if v is None or v != v else str(v) for v in distinct.to_pylist()]
    return codes, [unicodedata.normalize("NFC", cell.strip()) for cell in text]


def counted(codes: np.ndarray, values: list[str]) -> Counter[str]:
    """The rows of each value, which several codes may stand for."""
    counts = Counter[str]()
    for value, rows in zip(values, np.bincount(codes, minlength=len(values)).tolist(), strict=True):
        counts[value] += rows
    return counts


def one_spelling(text: str) -> str:
    """6 for 6.0000 and +6."""
    return whole[1] if (whole := _WHOLE.fullmatch(text)) else text


def category(text: str, keep_case: bool = False) -> str:
    """The same whatever the case, a final full stop or a missing cell's spelling."""
    if (folded := fold(text)) in MISSING:
        return ""
    return (" ".join(text.split()) if keep_case else folded).rstrip(".")


def texts(table: Table, name: str) -> np.ndarray:
    codes, text = spellings(table, name)
    return np.array(text, object)[codes]
