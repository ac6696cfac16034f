"""A lasting group in the user's own words and columns, from its rows in any batches."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from itertools import zip_longest

import numpy as np
import pandas as pd

from .._features import Encoder
from .._scan.columns import raw_numbers, spaced, used
from .._scan.describing import MOST_DESCRIBED, MOST_SHOWN, cell_text, joined_texts
from .._scan.findings import Example
from .._scan.sketch import sketch
from .._tables import Table
from ..discovery import Contrast
from ..discovery._description import as_numbers, contrasts, telling_words
from . import rows
from .history import History, dumped
from .pooling import neighbours
from .records import Description
from .reference import exemplars
from .rows import Stored
from .settings import Settings

MOST_ROWS, EXAMPLES = 200, 5


def refresh(history: History, groups: Iterable[int]) -> None:
    """Stores their descriptions anew."""
    if not (groups := list(groups)):
        return
    encoder, some = history.settings.first_encoder(), spaced(len(history.first_labels))
    labelled = rows.get(history.db, 0, np.arange(len(history.first_labels))[some])
    labelled = replace(labelled, X=labelled.encoded(encoder))
    for group in groups:
        chosen = defaultdict(list)
        for batch, position in (
            exemplars(history, group, MOST_ROWS) if group in history.members else ()
        ):
            chosen[batch].append(position)
        own = [rows.get(history.db, batch, np.sort(chosen[batch])) for batch in chosen]
        told = Description()
        if own:
            told = _describe(history.settings, encoder, own, labelled, history.first_labels[some])
        query = "UPDATE groups SET description = ? WHERE number = ?"
        history.db.execute(query, [dumped(told), group])


def _describe(
    settings: Settings, encoder: Encoder, own: list[Stored], labelled: Stored, labels: np.ndarray
) -> Description:
    names, codes = np.unique(labels, return_inverse=True)
    tables = [stored.table for stored in (labelled, *own)]
    Z = sketch(rows.stacked([stored.encoded(encoder) for stored in (labelled, *own)]))
    known, Z = Z[: len(codes)], Z[len(codes) :]
    nearest = int(np.bincount(codes[neighbours(Z, 3, known)].ravel()).argmax())
    usual = ((known - pd.DataFrame(known).groupby(codes).transform("mean")) ** 2).sum(axis=1).mean()
    squares = ((Z - Z.mean(axis=0)) ** 2).sum(axis=1)
    parts = np.append(codes, [len(names)] * len(Z))

    words: tuple[str, ...] = ()
    if settings.text:
        texts = [text for table in tables for text in joined_texts(table, settings.text, " ")]
        (words,) = telling_words(texts, np.where(parts < len(names), -1, 0), 1)
    (columns,) = contrasts(*_columns(encoder, tables), parts, len(names), [nearest])
    places = [(table, row) for table in tables[1:] for row in range(len(table))]
    typical = [places[at] for at in np.argsort(squares, kind="stable")[:EXAMPLES]]
    shown = shown_columns(settings, [columns])
    return Description(
        nearest_class=str(names[nearest]),
        spread=float(np.sqrt(squares.mean() / (usual or 1))),
        words=list(words),
        columns=list(columns),
        examples=[_example(settings, table.take([row]), shown) for table, row in typical],
    )


def _columns(encoder: Encoder, tables: list[Table]) -> tuple[np.ndarray, list[str]]:
    """In the user's units. Of vectors, only named axes mean anything."""
    numeric = used(encoder, "numbers")
    for part in encoder._state.parts:
        numeric += part.names or [] if part.kind == "vectors" else []
    values = np.vstack([raw_numbers(encoder, table, numeric) for table in tables])
    parts = [part for part in encoder._state.parts if part.kind == "categories"]
    categories = pd.DataFrame({p.name: p.spelled(tables) for p in parts}, range(len(values)))
    marks, names = as_numbers(categories)
    return np.hstack([values, marks]), [*numeric, *names]


def shown_columns(settings: Settings, telling: Iterable[Iterable[Contrast]] = ()) -> list[str]:
    asked, features = [*settings.text, *settings.image, *settings.show], set(settings.features)
    names = [own.name.split(" = ")[0] for rank in zip_longest(*telling) for own in rank if own]
    names = [*asked, *filter(features.__contains__, names), *settings.features[:MOST_DESCRIBED]]
    return [*dict.fromkeys(names)][: max(MOST_SHOWN, len(asked))]


def _example(settings: Settings, table: Table, shown: list[str]) -> Example:
    cells = {name: cell_text(table.array(name)[0].as_py()) for name in rows.frame(table, shown)}
    asked = [table.find(name) for name in (*settings.show, *settings.image) if table.has(name)]
    text = cell_text(joined_texts(table, settings.text, " | ")[0])
    place = table.source, int(table.lines[0]), table.origin.unit
    return Example(*place, text, cells, [name for name in asked if name in cells])
