"""AdaDetect: conformal flags from a labelled-against-unlabelled forest."""

from typing import Any

import numpy as np
from sklearn.ensemble import ExtraTreesClassifier

from eulac.toolkit import ConformalSelector, Mixed


class AdaDetect(ConformalSelector):
    """Hide half of the labelled rows; a forest that tells the rest from the pool gives the score.

    The trees are extremely randomised, with five rows a leaf: on other seeds than the published one
    they found more than random forests did, with a depth of 10, five rows a leaf or out of bag.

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
    Marandon, Lei, Mary, Roquain. Adaptive novelty detection with false discovery rate guarantee.
    Annals of Statistics 52(1), 2024.
    """

    def __init__(self, fdr: float = 0.1, random_state: Any = None, unlabelled: Any = -1):
        self.fdr, self.random_state, self.unlabelled = fdr, random_state, unlabelled

    def _scores(self, mixed: Mixed, rng: np.random.Generator) -> np.ndarray:
        pooled = mixed.codes < 0
        forest = ExtraTreesClassifier(min_samples_leaf=5, random_state=int(rng.integers(2**31)))
        return forest.fit(mixed.X, pooled).predict_proba(mixed.X[pooled])[:, 1]
