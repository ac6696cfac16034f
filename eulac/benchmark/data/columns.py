"""A data set's columns before they are encoded, for a method with ``input: table``."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa

from ..._features.kinds import Kind, column_kinds
from ..._tables import Table
from ..._tables.cells import is_missing, texts
from ..._tables.numbers import numbers
from .entry import DatasetEntry


def _frame(table: Table, kinds: dict[str, Kind], decimal: str | None) -> pd.DataFrame:
    counted = [name for name, kind in kinds.items() if kind is Kind.NUMBER]
    columns = dict(zip(counted, numbers(table, counted, decimal).T, strict=True))
    for name in (name for name, kind in kinds.items() if kind is Kind.CATEGORY):
        columns[name] = [None if is_missing(text) else text for text in texts(table, name)]
    return pd.DataFrame(
        {
            name: columns[name] if name in columns else table.array(name).to_pandas()
            for name in kinds
        }
    )


def packed(tables: Sequence[Table], entry: DatasetEntry) -> np.ndarray | None:
    """The bytes of an Arrow file, in which numbers are floats and categories are categorical."""
    if (first := tables[0]).vectors:
        return None
    label = (entry.label_column == -1 and first.default_label) or entry.label_column
    others = {
        first.find(c) for c in (label, entry.part_column, *entry.ignore_columns) if c is not None
    }
    names = [c for c in first.columns if c not in others and all(t.has(c) for t in tables)]
    kinds = column_kinds(first, names)
    kinds |= dict.fromkeys(map(first.find, entry.categorical_columns), Kind.CATEGORY)
    kinds = {name: kinds[name] for name in names}
    frame = pd.concat([_frame(table, kinds, entry.decimal) for table in tables], ignore_index=True)
    categories = {name for name in kinds if kinds[name] is Kind.CATEGORY}
    categories -= set(map(first.find, entry.text_columns))
    frame.astype(dict.fromkeys(categories, "category")).to_feather(file := pa.BufferOutputStream())
    return np.frombuffer(file.getvalue(), np.uint8)
