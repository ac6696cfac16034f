"""``eulac.scan`` as a method of the suite, so that what users get is what is measured."""

from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator

from .. import scan
from .._store.model import free_name


class Scan(BaseEstimator):
    """The scan with its defaults. Give its entry ``input: table``, so that it encodes the columns.

    Parameters
    ----------
    random_state : int, default=0
        The scan's seed.
    """

    def __init__(self, random_state: int = 0):
        self.random_state = random_state

    def fit(self, X: Any, y: np.ndarray) -> Self:
        """``y`` holds the codes 0..K-1, and -1 on the batch."""
        self.result_ = scan(X[y >= 0], X[y < 0], label=y[y >= 0], seed=self.random_state)
        assert self.result_.interval
        low, high = self.result_.interval
        self.verdict_, self.drift_detected_ = self.result_.verdict, self.result_.drift.detected
        self.theta_, self.theta_interval_ = 1 - self.result_.new_share, (1 - high, 1 - low)
        self._batch = X[y < 0].reset_index(drop=True) if isinstance(X, pd.DataFrame) else None
        return self

    def _answer(self, X: Any, column: str, method: str) -> np.ndarray:
        """For the batch itself, the scan's own answers, which are what a user reads."""
        if self._batch is not None and self._batch.equals(X):
            return self.result_.answers[free_name(column, X.columns)].to_numpy()
        return getattr(self.result_.model, method)(X)

    def predict(self, X: Any) -> np.ndarray:
        names = self._answer(X, "prediction", "predict")
        return np.array([-1 if name == "augmented" else int(name) for name in names])

    def novelty_score(self, X: Any) -> np.ndarray:
        return self._answer(X, "novelty", "novelty_score")
