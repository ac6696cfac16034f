"""Drawing a round of an audit from a batch's stored answers, with no fit."""

from numbers import Integral
from pathlib import Path

import numpy as np
import pandas as pd

from .._scan.auditing.drawing import for_labelling, next_round
from . import auditing, exporting, rows, scanning
from .history import History
from .reference import Reference
from .result import unfitted


def draw_round(history: History, folder: Path, batch: int, count: int) -> pd.DataFrame:
    """A round that has an answer is never drawn anew, or the answers could choose the sample."""
    if not isinstance(count, Integral) or count < 1:
        raise ValueError(f"count must be a number of rows, not {count!r}.")
    arrival = scanning.reread(history, batch)
    labelled = rows.get(history.db, 0, np.arange(1)), history.first_labels[:1]
    gathered = scanning.recalled(history.settings, Reference([labelled], {}), arrival, folder)
    fitted = unfitted(history, batch, gathered)
    open_ = auditing.rounds(history, batch)[len(auditing.finished(history, batch)) :]
    keys = open_[0] if open_ else []
    if len(keys) != count and auditing.answers(history, batch).keys().isdisjoint(keys):
        blocks = next_round(fitted, count, True).blocks
        keys = [key for _, added in blocks for key in list(added.values())[-2]]
        auditing.keep_round(history, batch, keys)
    positions = [auditing.key_of(key).position for key in keys]
    names = [*history.settings.columns, *history.settings.answer_columns]
    table = rows.narrowed(arrival.rows.table.take(positions), history.settings, names, False)
    blocks = list(for_labelling(fitted, [(table, keys)], True))
    return exporting.frame(blocks, with_matrix=False).set_axis(positions)
