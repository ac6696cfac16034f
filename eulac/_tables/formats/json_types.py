"""Arrow's types for JSON's values. Arrow's own guess would turn true beside 1.5 into 1.0."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import accumulate, chain
from typing import Any

import pyarrow as pa

from ..arrow_types import JSON, as_json, within
from ..cells import TEXT
from ..limits import MOST_JSON_DEPTH

SCALARS = {bool: pa.bool_(), float: pa.float64(), str: TEXT}
SHORT = pa.int32()  # while types are found, it stands for whole numbers that a float can hold


class TooDeep(ValueError):
    pass


def by_key(objects: Iterable[dict[str, Any]]) -> dict[str, list[Any]]:
    columns = defaultdict(list)
    for record in objects:
        for name, value in record.items():
            columns[name].append(value)
    return columns


def widened(kind: pa.DataType, values: list[Any], depth: int = 1) -> pa.DataType:
    """The type that holds what ``kind`` does, and these values."""
    if depth > MOST_JSON_DEPTH:
        raise TooDeep
    empty = pa.types.is_null(kind)
    if not (types := set(map(type, values)) - {type(None)}):
        return kind
    if types == {dict} and (empty or pa.types.is_struct(kind)):
        fields = {} if empty else {field.name: field.type for field in kind}
        for name, inner in by_key(filter(None, values)).items():
            fields[name] = widened(fields.get(name, pa.null()), inner, depth + 1)
        return pa.struct(fields)
    if types == {list} and (empty or pa.types.is_list(kind)):
        items = list(chain.from_iterable(filter(None, values)))
        return pa.list_(widened(kind if empty else kind.value_type, items, depth + 1))
    kinds = [SCALARS.get(own, JSON) for own in types - {int}] + [kind] * (not empty)
    if int in types:
        size = max(abs(value) for value in values if type(value) is int)
        kinds.append(SHORT if size <= 2**53 else pa.int64() if size < 2**63 else JSON)
    if pa.int64() in kinds or pa.float64() in kinds:
        kinds = [own for own in kinds if own != SHORT]
    return kinds[0] if all(own == kinds[0] for own in kinds) else JSON


def settled(kind: pa.DataType) -> pa.DataType:
    if pa.types.is_struct(kind):
        return pa.struct({field.name: settled(field.type) for field in kind})
    if pa.types.is_list(kind):
        return pa.list_(settled(kind.value_type))
    return pa.int64() if kind == SHORT else kind


def column(values: list[Any], kind: pa.DataType) -> pa.Array:
    if JSON not in within(kind):
        return pa.array(values, kind)
    if kind == JSON:
        return pa.array(list(map(as_json, values)), JSON)
    gaps = pa.array([value is None for value in values], pa.bool_())
    if pa.types.is_struct(kind):
        fields = [column([(v or {}).get(f.name) for v in values], f.type) for f in kind]
        return pa.StructArray.from_arrays(fields, fields=list(kind), mask=gaps)
    items = column(list(chain.from_iterable(filter(None, values))), kind.value_type)
    starts = pa.array(accumulate((len(value or ()) for value in values), initial=0), pa.int32())
    return pa.ListArray.from_arrays(starts, items, mask=gaps)
