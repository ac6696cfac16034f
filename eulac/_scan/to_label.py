"""The rows that a colleague is asked to label."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from .._core.rows import row_keys as value_keys
from .._features.images import image_paths
from .._store.model import free_name
from .._tables import Table
from .fitting import Fitted
from .returned import KEY, has_vectors, list_columns, row_keys


def worth_labelling(fitted: Fitted, count: int) -> np.ndarray:
    """Rows of X, the most useful first. No two are equal, and none equals a labelled row."""
    order = fitted.focus.rows[fitted.model.estimator.suggest(len(fitted.y))]
    keys = value_keys(fitted.X)
    order = order[np.sort(np.unique(keys[order], return_index=True)[1])]
    return order[~np.isin(keys[order], keys[~fitted.hidden])][:count]


def with_full_paths(table: Table, column: str) -> Table:
    """The file may be saved anywhere, and a relative path would then name another image."""
    paths = pa.array([str(path.absolute()) for path in image_paths(table, column)])
    at = table.index(column)
    return replace(table, cells=table.cells.set_column(at, table.columns[at], paths))


def blocks_to_label(
    fitted: Fitted, rows: np.ndarray, keeps_lists: bool
) -> Iterator[tuple[Table, dict[str, Any]]]:
    """The rows as they were read, and the columns to add: hints, then an empty label."""
    label, first = fitted.gathered.label or "label", None
    for table, numbers in fitted.tables(rows):
        keys = {KEY: row_keys(table)} if has_vectors(table) else {}
        for name in filter(table.has, [label, *([] if keeps_lists else list_columns(table))]):
            table = table.drop(name)
        for name in fitted.gathered.image:
            table = with_full_paths(table, name)
        first = table if first is None else first
        group, best, _ = (values[numbers] for values in fitted.answers)
        hints = {"group": group, "best_known": fitted.model.classes_[best], **keys}
        columns = {free_name(name, [*first.columns, label]): hints[name] for name in hints}
        yield table, columns | {label: [None] * len(table)}
