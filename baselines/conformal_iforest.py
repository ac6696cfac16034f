"""Conformal flags from an isolation forest."""

from typing import Any

import numpy as np
from sklearn.ensemble import IsolationForest

from eulac.toolkit import ConformalSelector, Mixed


class ConformalIForest(ConformalSelector):
    """Grow an isolation forest on half of the labelled rows, and calibrate it on the other half.

    Each tree sees the whole half, which ranked new classes better than the usual 256 rows.

    Parameters
    ----------
    fdr : float, default=0.1
        The bound on the expected share of known rows among the flagged ones.
    random_state : int, Generator, RandomState or None, default=None
        Seeds every random choice.
    unlabelled : object, default=-1
        What y holds where the label is hidden.

    Attributes
    ----------
    selected_ : ndarray of bool of shape (rows,)
        The flags; false on labelled rows.
    p_values_, q_values_ : ndarray of shape (rows,)
        Conformal p-values, and the least ``fdr`` that would flag the row; 1 on labelled rows.
    scores_ : ndarray of shape (rows,)
        Larger for newer rows; NaN on labelled ones.
    new_share_bound_ : float
        A lower bound on the new rows' share of the unlabelled ones.

    References
    ----------
    Bates, Candès, Lei, Romano, Sesia. Testing for outliers with conformal p-values. Annals of
    Statistics 51(1), 2023.
    """

    def __init__(self, fdr: float = 0.1, random_state: Any = None, unlabelled: Any = -1):
        self.fdr, self.random_state, self.unlabelled = fdr, random_state, unlabelled

    def _scores(self, mixed: Mixed, rng: np.random.Generator) -> np.ndarray:
        pooled = mixed.codes < 0
        forest = IsolationForest(max_samples=1.0, random_state=int(rng.integers(2**31)))
        return -forest.fit(mixed.X[~pooled]).score_samples(mixed.X[pooled])
