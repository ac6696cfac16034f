"""All labelled rows, and the model that they give."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from .._scan import difference
from .._scan.fitting import fit
from .._store.model import Model, free_name
from .._tables import Table
from .._tables.table import MATRIX
from . import rows, scanning
from .history import History
from .reference import recall

Block = tuple[Table, dict[str, Any]]


def blocks(history: History) -> Iterator[Block]:
    """``labelled_by`` tells the rows that were named only together with their group."""
    settings, first = history.settings, rows.get(history.db, 0).table

    def block(table: Table, labels: Any, source: int, ways: Any) -> Block:
        table = rows.narrowed(table, settings, settings.columns, blanks=False)
        added = {"batch": np.full(len(table), max(source, 0)), "labelled_by": ways}
        named = {free_name(name, [*first.columns, settings.label]): added[name] for name in added}
        return table, {settings.label: labels, **named}

    yield block(first, history.first_labels, 0, ["init"] * len(first))
    for source, given in sorted(history.labels.items()):
        own = {at for ruling in history.rulings for at in ruling.labels.get(source, ())}
        positions = sorted(given)
        table = rows.get(history.db, source, np.array(positions)).table
        ways = ["row" if at in own else "group" for at in positions]
        yield block(table, [given[at] for at in positions], source, ways)


def frame(parts: list[Block], with_matrix: bool = True) -> pd.DataFrame:
    frames, first = [], parts[0][0]
    for table, added in parts:
        cells = table.cells.to_pandas(ignore_metadata=True).reindex(range(len(table)))
        cells = cells.rename(columns=lambda name: first.find(name) if first.has(name) else name)
        if with_matrix and (matrix := table.vectors.get(MATRIX)):
            is_sparse = sparse.issparse(matrix.values)
            make = pd.DataFrame.sparse.from_spmatrix if is_sparse else pd.DataFrame
            names = matrix.names or [f"x{at}" for at in range(matrix.values.shape[1])]
            cells = pd.concat([cells, make(matrix.values, columns=names)], axis="columns")
        frames.append(pd.concat([cells, pd.DataFrame(added)], axis="columns"))
    return pd.concat(frames, ignore_index=True)


class Refit:
    """Groups without a name are no classes here, so the model calls their rows new."""

    def __init__(self, history: History, folder: Path, batch: int):
        self.settings, self.reference = history.settings, recall(history, with_groups=False)
        self.arrival = scanning.reread(history, batch)
        self.gathered = scanning.recalled(self.settings, self.reference, self.arrival, folder)

    def model(self) -> Model:
        fitted = fit(scanning.encoded(self.settings, self.reference, self.arrival, self.gathered))
        fitted.model.reference = difference.reference(fitted)
        return fitted.model
