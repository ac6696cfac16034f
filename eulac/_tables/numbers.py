"""From cells to numbers, however a locale or a spreadsheet spells them."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .cells import TEXT, is_numeric, is_text, joined, matches, present, texts
from .table import Table

PLAIN = r"[+-]?(?:(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?|(?i:inf|infinity))"
BY_COMMAS = r"[+-]?[1-9]\d{0,2}(?:,\d{2,3})*,\d{3}(?:\.\d*)?"  # 1,234 or 1,23,456.7
BY_DOTS = r"[+-]?[1-9]\d{0,2}(?:\.\d{3})+(?:,\d*)?"
EITHER = r"[+-]?[1-9]\d{0,2}[.,]\d{3}"  # about one, or about a thousand
ORNAMENTS = (
    (r"^([(+-]?)[$€£¥] ?| ?[$€£¥]$| ?%$", r"\1"),
    (r"^\(([^+-].*)\)$", r"-\1"),  # as accountants write it
    (r"^([\d.,' ]+)-$", r"-\1"),
    (r"(?i)^true$", "1"),
    (r"(?i)^false$", "0"),
)
BY_SPACES = r"[+-]?\d{1,3}(?:[ '’]\d{3})+(?:[.,]\d*)?"


def _floats(values: pa.Array) -> np.ndarray:
    if pa.types.is_duration(values.type):
        return values.to_numpy(zero_copy_only=False) / np.timedelta64(1, "s")
    return values.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)


def _without(text: pa.Array, chosen: np.ndarray, pattern: str, other: str = "") -> pa.Array:
    if not chosen.any():
        return text
    mask = pa.array(chosen)
    return pc.replace_with_mask(
        text, mask, pc.replace_substring_regex(text.filter(mask), pattern, other)
    )


def _has(text: pa.Array, mark: str) -> np.ndarray:
    return pc.match_substring(text, mark).fill_null(False).to_numpy(zero_copy_only=False)


def _decimal_commas(
    text: pa.Array, table: Table, names: Sequence[str], habit: str | None, learn: bool
) -> np.ndarray:
    """Whether each column has decimal commas: by its own cells, else the file's, else by habit."""
    shape = len(names), len(table)
    comma, dot = _has(text, ",").reshape(shape), _has(text, ".").reshape(shape)
    either, by_commas, by_dots = (
        matches(text, pattern).reshape(shape) for pattern in (EITHER, BY_COMMAS, BY_DOTS)
    )
    grouped = (by_commas & ~either).any(axis=1)
    commas = ((comma & ~by_commas) | (by_dots & ~either)).any(axis=1) & ~grouped
    dots = (dot & ~by_dots).any(axis=1) | grouped
    mark = table.origin.decimal or habit
    if commas.any() or dots.any():
        mark = None if commas.any() and dots.any() else "," if commas.any() else "."
        if learn:
            table.origin.decimal = mark
    # "1,234" is in doubt with no mark to go by, and where no other number near it is grouped.
    doubt = (comma & either) & (~commas & ~grouped & (dots | (mark is None)))[:, None]
    doubt |= either & (commas & dots)[:, None]
    if doubt.any():
        column, row = np.argwhere(doubt)[0]
        cell = text[column * len(table) + row].as_py()
        raise ValueError(
            f"{table.where(row, names[column])}: the {'comma' if ',' in cell else 'point'} in "
            f"{cell!r} may mark decimals or thousands. Say which with --decimal."
        )
    return commas | (~dots & (mark == ","))


def _parse(
    table: Table, names: Sequence[str], decimal: str | None, habit: str | None, learn: bool
) -> np.ndarray:
    """The text columns' numbers, end to end."""
    columns = [table.array(name) for name in names]
    text = joined(
        [
            column if is_text(column.type) else pa.chunked_array([texts(table, name)], TEXT)
            for name, column in zip(names, columns, strict=True)
        ]
    )
    dotted = (decimal or table.origin.decimal or habit) != ","
    if dotted:
        with suppress(pa.ArrowInvalid):
            return _floats(text)
    original = text = present(text)
    if dotted:
        with suppress(pa.ArrowInvalid):
            return _floats(text)

    filled = text.is_valid().to_numpy(zero_copy_only=False)
    percent, ornate = _has(text, "%"), filled & ~matches(text, r"[+-]?[\d.,]+")
    for pattern, other in ORNAMENTS:
        text = _without(text, ornate, pattern, other)
    if ornate.any():
        text = _without(text, matches(text, BY_SPACES), "[ '’]")
    if not dotted or _has(text, ",").any() or matches(text, r".*\..*\..*").any():
        commas = np.full(len(names), decimal == ",")
        if not decimal:
            commas = _decimal_commas(text, table, names, habit, learn)
        commas = np.repeat(commas, len(table))
        text = _without(text, commas & matches(text, BY_DOTS), r"\.")
        text = _without(text, ~commas & matches(text, BY_COMMAS), ",")
        text = pc.if_else(pa.array(commas), pc.replace_substring(text, ",", "."), text)
    if (bad := filled & ~matches(text, PLAIN)).any():
        column, row = divmod(int(bad.argmax()), len(table))
        raise ValueError(
            f"{table.where(row, names[column])}: {original[bad.argmax()].as_py()[:80]!r} is not a "
            "number. Correct it, or name the column in --categorical or --ignore."
        )
    return _floats(text) / np.where(percent, 100, 1)


def numbers(
    table: Table,
    names: Sequence[str],
    decimal: str | None = None,
    habit: str | None = None,
    learn: bool = True,
) -> np.ndarray:
    """Floats, rows by columns, with NaN for missing cells.

    ``decimal`` is the mark whatever the cells suggest. ``habit`` is the mark where they leave it
    open. With ``learn``, the mark that they show holds for the file's later blocks too.
    """
    values, spelled = np.empty((len(names), len(table))), []
    for at, name in enumerate(names):
        if is_numeric((column := table.array(name)).type):
            values[at] = _floats(column)
        else:
            spelled.append(at)
    if spelled and len(table):
        parsed = _parse(table, [names[at] for at in spelled], decimal, habit, learn)
        values[spelled] = parsed.reshape(len(spelled), -1)
    if np.isinf(values).any():
        column, row = np.argwhere(np.isinf(values))[0]
        raise ValueError(
            f"{table.where(row, names[column])}: the number is infinite. Empty such cells, or "
            "leave the column out with --ignore."
        )
    return values.T


def listed_numbers(table: Table, name: str) -> np.ndarray:
    """A column whose cells are equally long lists of numbers, or their text, as a matrix."""
    column = table.array(name).combine_chunks()
    if is_text(column.type):
        column = pc.split_pattern_regex(pc.utf8_trim(column, "[] \t\r\n"), r"\s*,\s*|\s+")
    if not isinstance(column.type, pa.ListType | pa.LargeListType | pa.FixedSizeListType):
        raise ValueError(f"{table.source}: column {name!r} holds no lists of numbers.")
    lengths = pc.list_value_length(column).fill_null(0).to_numpy()
    usual = int(np.bincount(lengths, minlength=1).argmax())
    if (odd := (lengths != usual) | (lengths == 0)).any():
        raise ValueError(
            f"{table.where(int(odd.argmax()), name)}: {lengths[odd][0]} numbers, where most rows "
            f"have {usual}. Give every row its vector, or leave the column out with --ignore."
        )
    values = column.flatten()
    try:
        kept = pa.types.is_float32(values.type)
        flat = values.to_numpy(zero_copy_only=False) if kept else _floats(values)
    except pa.ArrowException as error:
        raise ValueError(f"{table.source}, column {name!r}: {error}") from None
    return flat.reshape(len(table), usual)
