"""Scores class by class, and confusion matrices, pooled over trials by the classes' names."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from .evidence import Truth

NEW = "(new)"
CELL = ["experiment", "dataset", "method"]
SCORES = ["precision", "recall", "f1"]


class ClassTally:
    def __init__(self) -> None:
        self._counts: Counter[tuple] = Counter()
        self._sums: dict[tuple, np.ndarray] = defaultdict(lambda: np.zeros(5))

    def add(self, row: Mapping[str, Any], predictions: np.ndarray, truth: Truth) -> None:
        cell = tuple((k, v) for k, v in row.items() if k in CELL or k.startswith("set_"))
        names = [*map(truth.name, truth.known), NEW]
        pairs = zip(
            truth.test_classes.tolist(), truth.test.tolist(), predictions.tolist(), strict=True
        )
        for (number, code, predicted), count in sorted(Counter(pairs).items()):
            self._counts[cell, truth.name(number), code >= 0, names[predicted]] += count

        size = len(names)
        true, said = truth.test.astype(int) % size, predictions.astype(int) % size
        rows, called, hits = (
            np.bincount(codes, minlength=size) for codes in (true, said, true[true == said])
        )
        for at in np.flatnonzero(rows):
            precision, recall = hits[at] / max(called[at], 1), hits[at] / rows[at]
            f1 = 2 * hits[at] / (rows[at] + called[at])
            self._sums[cell, names[at]] += [1, rows[at], precision, recall, f1]

    def scores(self) -> pd.DataFrame:
        """Each class's means over the trials in which it is known and has test rows."""
        rows = [
            dict(cell)
            | {"class": name, "trials": int(trials), "rows": int(rows)}
            | dict(zip(SCORES, np.divide(sums, trials), strict=True))
            for (cell, name), (trials, rows, *sums) in self._sums.items()
        ]
        return _frame(rows, ["class", "trials", "rows", *SCORES])

    def confusion(self) -> pd.DataFrame:
        """The matrix's cells that are not 0, a row each. New classes keep their true names."""
        columns = ["class", "known", "predicted", "rows"]
        rows = [
            dict(cell) | dict(zip(columns, [*key, count], strict=True))
            for (cell, *key), count in self._counts.items()
        ]
        return _frame(rows, columns)


def _frame(rows: list[dict], columns: list[str]) -> pd.DataFrame:
    return pd.DataFrame(rows, columns=None if rows else [*CELL, *columns])
