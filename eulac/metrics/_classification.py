"""Scores of predicted labels."""

from typing import Any

import numpy as np
from sklearn.metrics import f1_score


def macro_f1(y_true: Any, y_pred: Any) -> float:
    """The mean F1 over the classes present in ``y_true``, the augmented one included.

    Give every new class the augmented label in ``y_true`` first.

    >>> round(macro_f1([0, 0, -1, -1], [0, 0, -1, 7]), 3)
    0.833
    """
    y_true, y_pred = np.asarray(y_true), np.asarray(y_pred)
    if y_true.dtype.kind in "OU" or y_pred.dtype.kind in "OU":
        y_true, y_pred = y_true.astype(str), y_pred.astype(str)
    return float(
        f1_score(y_true, y_pred, labels=np.unique(y_true), average="macro", zero_division=0)
    )
