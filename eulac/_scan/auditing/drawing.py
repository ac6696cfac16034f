"""The rows of an audit's next round, with nothing beside them that hints at an answer."""

import zlib
from collections.abc import Iterator
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..._audit import draw
from ..._audit.keys import Design, Key
from ..._store.model import free_name
from ..._tables import Table
from ..answers import answered_columns
from ..fitting import Fitted
from ..gathering import OWN_COLUMNS
from ..returned import has_vectors, list_columns
from ..to_label import with_full_paths
from . import population
from .reading import AUDIT_KEY

TAUGHT = 1e-6  # the least score of a row whose class only --labels has named


class Round(NamedTuple):
    positions: np.ndarray  # in random order
    blocks: list[tuple[Table, dict[str, Any]]]  # their rows in that order, with columns to add


def scores(fitted: Fitted) -> np.ndarray:
    """For every position. It is positive where the row seems to be of no class in LABELLED."""
    known, parts = list(fitted.gathered.known), []
    for columns in answered_columns(fitted):
        is_known, novelty = pd.Index(columns["best_known"]).isin(known), columns["novelty"]
        parts.append(np.where(is_known, novelty, np.maximum(novelty, TAUGHT)))
    return np.concatenate(parts)


def next_round(fitted: Fitted, count: int, keeps_lists: bool, discreet: bool = False) -> Round:
    """``discreet`` is for keys that travel without their rows' ignored columns."""
    gathered, earlier = fitted.gathered, fitted.gathered.audit
    members = population.members(gathered.batches)
    taken = np.append(np.flatnonzero(~members), earlier.positions if earlier else []).astype(int)
    if len(np.unique(taken)) == len(members):
        raise ValueError("the audit has drawn every row already. Fill in those that were skipped.")
    drawn = draw(scores(fitted), count, fitted.request.seed, taken)
    before = earlier.designs[-1] if earlier else Design(0, 0, 0, 0, (), ())
    name = zlib.crc32(drawn.positions.astype("<i8").tobytes()) % population.CHECKSUMS
    design = Design(
        before.round + 1, name, before.name, int(members.sum()), drawn.rows, drawn.drawn
    )

    strata, rows = dict(zip(drawn.positions.tolist(), drawn.strata.tolist(), strict=True)), {}
    tables = list[Table]()
    for own in population.pick(gathered.batches, drawn.positions):
        sums = population.checksums(own.table, gathered, discreet)
        for row, (at, checksum) in enumerate(zip(own.positions.tolist(), sums, strict=True)):
            rows[at] = len(tables), row, str(Key(design, strata[at], at, checksum))
        tables.append(own.table)
    runs = groupby((rows[at] for at in drawn.positions.tolist()), key=lambda row: row[0])
    blocks = []
    for number, run in runs:
        _, places, keys = map(list, zip(*run, strict=True))
        blocks.append((tables[number].take(places), keys))
    return Round(drawn.positions, list(for_labelling(fitted, blocks, keeps_lists)))


def for_labelling(
    fitted: Fitted, blocks: list[tuple[Table, list[str]]], keeps_lists: bool
) -> Iterator[tuple[Table, dict[str, Any]]]:
    request, label, first = fitted.request, fitted.gathered.label or "label", None
    for table, keys in blocks:
        added: dict[str, Any] = {"row": table.lines} if has_vectors(table) else {}
        if len(fitted.gathered.batches) > 1:
            added["batch"] = np.full(len(table), table.source, object)
        hints = [label, request.keep_prediction, request.confidence]
        hints += OWN_COLUMNS if table.has("novelty") and table.has("prediction") else ()
        for name in filter(None, [*hints, *([] if keeps_lists else list_columns(table))]):
            table = table.drop(name) if table.has(name) else table
        for name in fitted.gathered.image:
            table = with_full_paths(table, name)
        first = table if first is None else first
        added[AUDIT_KEY] = keys
        columns = {free_name(name, [*first.columns, label]): added[name] for name in added}
        yield table, columns | {label: [None] * len(table)}
