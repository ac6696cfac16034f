"""Scores for classifiers that may answer "augmented"."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.metrics import f1_score

from . import _labels
from ._risk import LOSSES, unbiased_error, unbiased_risk
from ._shares import check_theta, given_shares
from ._unwrap import unwrap

__all__ = ["macro_f1", "risk_scorer"]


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


@dataclass(frozen=True)
class _RiskScorer:
    theta: float | Mapping[Any, float]
    loss: str

    def __call__(self, estimator: Any, X: Any, y: Any) -> float:
        final = unwrap(estimator)[1]
        marker, classes = getattr(final, "unlabelled", -1), final.classes_[:-1]
        present, codes = _labels.encode(y, marker)
        _labels.require_unlabelled(codes, marker)
        # A class missing from the training fold has no score, so its rows cannot be judged.
        position = {name: index for index, name in enumerate(classes.tolist())}
        codes = np.array([*(position.get(name, -2) for name in present.tolist()), -1])[codes]
        judged = codes != -2
        if not (codes >= 0).any():
            raise ValueError(f"y has no labelled row of the known classes {classes.tolist()}.")
        shares = given_shares(self.theta, classes, codes)
        scores, codes = estimator.decision_function(X)[judged], codes[judged]
        if self.loss == "zero_one":
            return -unbiased_error(scores.argmax(axis=1), codes, shares)
        return -unbiased_risk(scores, codes, shares, self.loss)


def risk_scorer(theta: float | Mapping[Any, float], loss: str = "squared") -> _RiskScorer:
    """A scorer for ``GridSearchCV`` that needs no augmented label: minus the unbiased risk.

    Parameters
    ----------
    theta : float or mapping from class to share
        The known classes' share of the unlabelled rows. It stays fixed because the risk falls as
        θ grows, so a search cannot choose θ by it.
    loss : {"squared", "logistic", "double_hinge", "zero_one"}
        "zero_one" estimates the test error rate. The others judge the scores' size too, and so
        mark down a narrow kernel that predicts well with small scores.
    """
    losses = [*LOSSES, "zero_one"]
    if loss not in losses:
        raise ValueError(f"loss must be one of {losses}; got {loss!r}.")
    return _RiskScorer(theta if isinstance(theta, Mapping) else check_theta(theta), loss)
