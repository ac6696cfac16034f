"""Scores of predicted labels."""

from contextlib import suppress
from numbers import Real
from typing import Any

import numpy as np
from sklearn.metrics import f1_score

from .._core.scorer import risk_scorer

__all__ = ["macro_f1", "risk_scorer"]


def _codes(*columns: np.ndarray) -> list[np.ndarray]:
    """Number the labels, so that 1, 1.0 and, beside either, the text "1" are one class."""
    lists = [column.ravel().tolist() for column in columns]
    values = set().union(*lists)
    numbers = {value for value in values if isinstance(value, Real) and value == value}
    spellings = {str(number): number for number in numbers}

    def meaning(value: Any) -> Any:
        if value in numbers:
            return value
        with suppress(TypeError, ValueError):
            if float(value) in numbers:
                return float(value)
        return spellings.get(str(value), str(value))

    classes: dict[Any, int] = {}
    code = {v: classes.setdefault(meaning(v), len(classes)) for v in sorted(values, key=str)}
    return [np.array([code[value] for value in labels]) for labels in lists]


def macro_f1(y_true: Any, y_pred: Any) -> float:
    """The mean F1 over the classes present in ``y_true``, the augmented one included.

    Parameters
    ----------
    y_true : array-like of shape (rows,)
        The classes. Give every new class the augmented label first.
    y_pred : array-like of shape (rows,)
        The predictions. A label that ``y_true`` lacks is a miss, and no class of its own.

    Returns
    -------
    float
        From 0 to 1.

    Examples
    --------
    >>> round(macro_f1([0, 0, -1, -1], [0, 0, -1, 7]), 3)
    0.833
    """
    y_true, y_pred = np.asarray(y_true), np.asarray(y_pred)
    if y_true.dtype.kind in "OU" or y_pred.dtype.kind in "OU":
        y_true, y_pred = _codes(y_true, y_pred)
    return float(
        f1_score(y_true, y_pred, labels=np.unique(y_true), average="macro", zero_division=0)
    )
