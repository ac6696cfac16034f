"""Arrow's many types, as the few that the features are made from."""

from typing import Any

import pandas as pd
import pyarrow as pa

LISTS = pa.ListType | pa.LargeListType | pa.FixedSizeListType


def arrow_column(values: Any) -> pa.Array:
    """Values of one type keep it, and a mixture becomes text."""
    if isinstance(getattr(values, "dtype", None), pd.SparseDtype):
        values = values.sparse.to_dense()
    try:
        return pa.array(values, from_pandas=True)
    except (pa.ArrowException, OverflowError, TypeError):
        return pa.array([None if pd.isna(v) is True else str(v) for v in values], pa.string())


def is_vector_type(kind: pa.DataType) -> bool:
    if isinstance(kind, pa.FixedShapeTensorType):
        kind = kind.storage_type
    if not isinstance(kind, LISTS):
        return False
    return pa.types.is_floating(kind.value_type) or pa.types.is_integer(kind.value_type)


def without_views(kind: pa.DataType) -> pa.DataType:
    """Arrow can do little with the view types, which Polars and DuckDB use."""
    if kind == pa.string_view():
        return pa.large_string()
    if kind == pa.binary_view():
        return pa.large_binary()
    if pa.types.is_dictionary(kind):
        return pa.dictionary(kind.index_type, without_views(kind.value_type), kind.ordered)
    if pa.types.is_struct(kind):
        return pa.struct([field.with_type(without_views(field.type)) for field in kind])
    if isinstance(kind, LISTS) and without_views(kind.value_type) != kind.value_type:
        return pa.large_list(without_views(kind.value_type))
    return kind


def plain(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """What a column of an extension type means: a vector, a date or a text."""
    kind = column.type
    if not isinstance(kind, pa.BaseExtensionType):
        return column
    if kind.extension_name == "pandas.period":
        return pa.chunked_array([pd.Series(column.to_pandas()).dt.to_timestamp()])
    if kind.extension_name == "pandas.interval":
        return pa.chunked_array([arrow_column(column.to_pandas().map(str, na_action="ignore"))])
    if kind.extension_name == "arrow.uuid":
        return pa.chunked_array([[v and str(v) for v in column.to_pylist()]], pa.string())
    return pa.chunked_array([chunk.storage for chunk in column.chunks], kind.storage_type)
