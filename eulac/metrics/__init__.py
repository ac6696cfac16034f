"""Scores for classifiers that may answer "augmented"."""

from .._core.scorer import risk_scorer
from ._classification import macro_f1

__all__ = ["macro_f1", "risk_scorer"]
