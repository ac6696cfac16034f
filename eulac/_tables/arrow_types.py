"""Arrow's many types, as the few that the features are made from."""

import json
from collections.abc import Iterator
from typing import Any

import pandas as pd
import pandas.core.arrays.arrow.extension_types  # else Arrow reads a period as a bare number
import pyarrow as pa

LISTS = pa.ListType | pa.LargeListType | pa.FixedSizeListType
JSON = pa.json_()  # each cell's own JSON, for a column that mixes types


def mended(text: str) -> str:
    """With U+FFFD for half of a surrogate pair, as a text that was cut short may end in."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def arrow_column(values: Any) -> pa.Array:
    """Values of one type keep it, and a mixture becomes text."""
    if isinstance(getattr(values, "dtype", None), pd.SparseDtype):
        values = values.sparse.to_dense()
    try:
        return pa.array(values, from_pandas=True)
    except (pa.ArrowException, OverflowError, TypeError, UnicodeError):
        texts = [None if pd.isna(value) is True else mended(str(value)) for value in values]
        return pa.array(texts, pa.string())


def is_vector_type(kind: pa.DataType) -> bool:
    if isinstance(kind, pa.FixedShapeTensorType):
        kind = kind.storage_type
    if not isinstance(kind, LISTS):
        return False
    return pa.types.is_floating(kind.value_type) or pa.types.is_integer(kind.value_type)


def workable(kind: pa.DataType) -> pa.DataType:
    """Arrow can do little with the view types of Polars, and cannot join narrow dictionaries."""
    if kind == pa.string_view():
        return pa.large_string()
    if kind == pa.binary_view():
        return pa.large_binary()
    if pa.types.is_dictionary(kind):
        return pa.dictionary(pa.int32(), workable(kind.value_type), kind.ordered)
    if pa.types.is_struct(kind):
        return pa.struct([field.with_type(workable(field.type)) for field in kind])
    if isinstance(kind, LISTS) and workable(kind.value_type) != kind.value_type:
        return pa.large_list(workable(kind.value_type))
    return kind


def within(kind: pa.DataType) -> Iterator[pa.DataType]:
    """The type, and all that are nested in it."""
    yield kind
    for at in range(kind.num_fields):
        yield from within(kind.field(at).type)


def _decoded(value: Any, kind: pa.DataType) -> Any:
    if value is None or kind == JSON:
        return value and json.loads(value)
    if pa.types.is_struct(kind):
        return {field.name: _decoded(value[field.name], field.type) for field in kind}
    return [_decoded(item, kind.value_type) for item in value] if isinstance(kind, LISTS) else value


def python_values(column: pa.ChunkedArray) -> list[Any]:
    values = column.to_pylist()
    return [_decoded(v, column.type) for v in values] if JSON in within(column.type) else values


def as_json(value: Any) -> str | None:
    return None if value is None else json.dumps(value, ensure_ascii=False, default=str)


def plain(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """What a column of an extension type means: a vector, a date or a text."""
    kind = column.type
    if not isinstance(kind, pa.BaseExtensionType):
        return column
    if kind == JSON:
        texts = [v if isinstance(v, str) else as_json(v) for v in python_values(column)]
        return pa.chunked_array([texts], pa.large_string())
    if kind.extension_name == "arrow.bool8":
        return column.cast(pa.int8()).cast(pa.bool_())
    if kind.extension_name == "pandas.period":
        return pa.chunked_array([column.to_pandas().dt.to_timestamp()])
    if kind.extension_name == "pandas.interval":
        return pa.chunked_array([arrow_column(column.to_pandas().map(str, na_action="ignore"))])
    if kind.extension_name == "arrow.uuid":
        return pa.chunked_array([[v and str(v) for v in column.to_pylist()]], pa.string())
    return pa.chunked_array([chunk.storage for chunk in column.chunks], kind.storage_type)


def converted(column: pa.ChunkedArray, kind: pa.DataType) -> pa.ChunkedArray:
    if column.type == kind:
        return column
    if kind == JSON:
        return pa.chunked_array([pa.array(list(map(as_json, python_values(column))), JSON)])
    return plain(column).cast(kind)
