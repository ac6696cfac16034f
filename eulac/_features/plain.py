"""The suite's way: numbers as they are with NaN in the gaps, and every category with weight 1."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal

import numpy as np

from .._tables.table import Table
from .categories import Categories, count_levels
from .part import Part, Reading, named_numbers

MOST_ONE_HOT_CELLS = 500_000_000


class PlainNumbers(Part):
    kind: Literal["plain"] = "plain"
    names: list[str]

    def columns(self) -> list[str]:
        return self.names

    def features(self) -> list[tuple[str, str]]:
        return [(name, name) for name in self.names]

    def transform(self, table: Table, reading: Reading) -> np.ndarray:
        values = named_numbers(table, self.names, reading)
        values = values if isinstance(values, np.ndarray) else values.toarray()
        return np.ascontiguousarray(values)


def learn_all_categories(tables: Sequence[Table], name: str) -> Categories:
    counts = sum((count_levels(table, name, False) for table in tables), Counter[str]())
    levels, rows = sorted(counts), counts.total()
    if len(levels) > max(50, rows // 2) or len(levels) * rows > MOST_ONE_HOT_CELLS:
        raise ValueError(
            f"{tables[0].source}: column {name!r} is free text, with {len(levels):,} values; use "
            "ignore_columns or text_columns."
        )
    return Categories(name=name, levels=levels, weight=1, gaps=1)
