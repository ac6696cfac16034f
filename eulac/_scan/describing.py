"""Groups and rows in the user's own columns, words and units."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from .._tables import Table
from .._tables.cells import texts
from ..discovery import Group
from .columns import feature_names, raw_numbers, used
from .findings import Example, FoundGroup
from .fitting import Fitted

MOST_DESCRIBED, MOST_SHOWN, MOST_CHARACTERS = 200, 16, 400
EMBEDDING_WIDTH = 100  # wider dense rows without names are embeddings, whose axes mean nothing


def groups(fitted: Fitted) -> list[Group]:
    finder, encoder = fitted.model.estimator, fitted.model.encoder
    if not getattr(finder, "groups_", None):
        return []
    names, text = feature_names(encoder), fitted.gathered.text
    found = [
        replace(
            group, columns=tuple(replace(c, name=names[int(c.name[1:])]) for c in group.columns)
        )
        for group in finder.groups_
    ]
    numeric, categorical = used(encoder, "numbers"), used(encoder, "categories")
    if not (numeric or categorical or text):  # a matrix is never scaled
        block: Any = encoder._state.parts[0]
        telling = block.kind == "vectors" and (
            block.names or not block.dense or block.width < EMBEDDING_WIDTH
        )
        return found if telling else [replace(group, columns=()) for group in found]
    if len(numeric) > MOST_DESCRIBED:
        strongest = {contrast.name for group in found for contrast in group.columns}
        numeric = [name for name in numeric if name in strongest]

    tables = [table for table, _ in fitted.tables(fitted.focus.rows)]
    words = (
        [words for table in tables for words in joined_texts(table, text, " ")] if text else None
    )
    values = np.vstack([raw_numbers(encoder, table, numeric) for table in tables])
    parts = (part for part in encoder._state.parts if part.kind == "categories")
    frame = pd.DataFrame(values, columns=numeric).assign(
        **{p.name: p.spelled(tables) for p in parts}
    )
    return finder.describe(frame if frame.shape[1] else None, words)


def joined_texts(table: Table, names: Sequence[str], mark: str) -> list[str]:
    columns = [texts(table, name) for name in names if table.has(name)]
    return [mark.join(filter(None, (own[at] for own in columns))) for at in range(len(table))]


def shown_columns(fitted: Fitted, found: Sequence[Group | FoundGroup]) -> list[str]:
    """Text, images, what --show asks for, the columns that set groups apart, and other features.

    Any further column may be private, whether or not it was named with --ignore.
    """
    table, features = fitted.gathered.batches[0].sample.table, used(fitted.encoder)

    def is_plain(name: str) -> bool:
        return table.has(name) and not pa.types.is_nested(table.array(name).type)

    columns = zip_longest(*(group.columns for group in found))  # each group's strongest first
    telling = [own.name.split(" = ")[0] for rank in columns for own in rank if own]
    asked = [*fitted.gathered.text, *fitted.gathered.image, *fitted.request.show]
    wanted, allowed = [*asked], set(features)
    wanted += [name for name in telling if name in allowed] + features[: 2 * MOST_SHOWN]
    names = dict.fromkeys(map(table.find, filter(is_plain, wanted)))
    return [*names][: max(MOST_SHOWN, len(asked))]


def examples(fitted: Fitted, rows: Any, columns: list[str]) -> list[Example]:
    found, first = {}, fitted.gathered.batches[0].sample.table
    asked = [name for name in map(first.find, fitted.request.show) if name in columns]
    asked += [name for name in fitted.gathered.image if name in columns and name not in asked]
    for table, numbers in fitted.tables(rows):
        cells = {name: table.array(name).to_pylist() for name in filter(table.has, columns)}
        words = joined_texts(table, fitted.gathered.text, " | ")
        for at, row in enumerate(numbers):
            place = table.source, int(table.lines[at]), table.origin.unit
            shown = {name: cell_text(values[at]) for name, values in cells.items()}
            found[row] = Example(*place, cell_text(words[at]), shown, asked)
    return [found[row] for row in rows]


def cell_text(cell: Any) -> str:
    text = "" if cell is None else f"{cell:.6g}" if isinstance(cell, float) else str(cell)
    return text if len(text) <= MOST_CHARACTERS else f"{text[: MOST_CHARACTERS - 1]}…"
