"""Groups and rows in the user's own columns, words and units."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from .._features import Audit, Encoder
from .._features.part import Reading, named_numbers
from .._tables import Table
from .._tables.cells import texts
from .._tables.names import fold
from .._tables.table import MATRIX
from ..discovery import Group
from .findings import Example, FoundGroup
from .fitting import Fitted

MOST_DESCRIBED, MOST_SHOWN, MOST_CHARACTERS = 200, 16, 400
EMBEDDING_WIDTH = 100  # wider dense rows without names are embeddings, whose axes mean nothing


def column_names(encoder: Encoder) -> list[str]:
    """For each feature, the column that a user knows it by."""
    pairs = zip(encoder.origins_, encoder.get_feature_names_out(), strict=True)
    return [name if origin == MATRIX else origin for origin, name in pairs]


def groups(fitted: Fitted) -> list[Group]:
    finder, encoder = fitted.model.estimator, fitted.model.encoder
    if not getattr(finder, "groups_", None):
        return []
    parts, names = encoder._state.parts, column_names(encoder)
    found = [
        replace(
            group, columns=tuple(replace(c, name=names[int(c.name[1:])]) for c in group.columns)
        )
        for group in finder.groups_
    ]
    numeric = [name for part in parts if part.kind == "numbers" for name in part.names]
    categorical = [part.name for part in parts if part.kind == "categories"]
    if not (numeric or categorical or encoder.text_columns_):  # a matrix is never scaled
        block: Any = parts[0]
        telling = block.names or not block.dense or block.width < EMBEDDING_WIDTH
        return found if telling else [replace(group, columns=()) for group in found]
    if len(numeric) > MOST_DESCRIBED:
        strongest = {contrast.name for group in found for contrast in group.columns}
        numeric = [name for name in numeric if name in strongest]

    def raw(table: Table) -> pd.DataFrame:
        reading = Reading(encoder.decimal, encoder._state.decimal, Audit())
        values = named_numbers(table, numeric, reading) if numeric else np.empty((len(table), 0))
        frame = pd.DataFrame(getattr(values, "toarray", lambda: values)(), columns=numeric)
        return frame.assign(**{name: texts(table, name) for name in categorical})

    tables = [table for table, _ in fitted.tables(fitted.focus.rows)]
    words = [
        " ".join(cells)
        for table in tables
        for cells in zip(*(texts(table, name) for name in encoder.text_columns_), strict=True)
    ]
    frame = pd.concat(map(raw, tables), ignore_index=True)
    return finder.describe(frame if frame.shape[1] else None, words or None)


def shown_columns(fitted: Fitted, found: Sequence[Group | FoundGroup]) -> list[str]:
    """Text first, then an identifier, then the columns that set the groups apart, then the rest."""
    table, request = fitted.gathered.batches[0].sample.table, fitted.request
    present = set(table.columns)

    def is_plain(name: str) -> bool:
        return table.has(name) and not pa.types.is_nested(table.array(name).type)

    ignored = filter(is_plain, request.ignore)
    identifiers = [name for name in ignored if len(set(texts(table, name))) == len(table)]
    columns = zip_longest(*(group.columns for group in found))  # each group's strongest first
    telling = [own.name.split(" = ")[0] for rank in columns for own in rank if own]
    wanted = [*request.text, *identifiers[:1], *(name for name in telling if name in present)]
    wanted += [name for name in table.columns[: 2 * MOST_SHOWN] if table.columns.count(name) == 1]
    names = dict.fromkeys(map(table.find, filter(is_plain, wanted)))
    label = fold(fitted.gathered.label or "")  # in a batch, it is empty or an unused answer key
    return [name for name in names if fold(name) != label][:MOST_SHOWN]


def examples(fitted: Fitted, rows: Any, columns: list[str]) -> list[Example]:
    found = {}
    for table, numbers in fitted.tables(rows):
        cells = {name: table.array(name).to_pylist() for name in filter(table.has, columns)}
        words = [texts(table, name) for name in fitted.request.text]
        for at, row in enumerate(numbers):
            shown = {name: _shown(values[at]) for name, values in cells.items()}
            text = _shown(" | ".join(filter(None, (column[at] for column in words))))
            found[row] = Example(table.source, int(table.lines[at]), table.origin.unit, text, shown)
    return [found[row] for row in rows]


def _shown(cell: Any) -> str:
    text = "" if cell is None else f"{cell:.6g}" if isinstance(cell, float) else str(cell)
    return text if len(text) <= MOST_CHARACTERS else f"{text[: MOST_CHARACTERS - 1]}…"
