"""AdaDetect: conformal flags from a labelled-against-unlabelled forest."""

from typing import Any

import numpy as np
from sklearn.ensemble import ExtraTreesClassifier

from eulac.toolkit import ConformalSelector, Mixed


class AdaDetect(ConformalSelector):
    """Hide half of the labelled rows; a forest that tells the rest from the pool gives the score.

    The arguments and fitted attributes are those of ``eulac.selection.NewRowSelector``. The
    trees are extremely randomised, with five rows a leaf: on other seeds than the published one
    they found more than random forests did, with a depth of 10, five rows a leaf or out of bag.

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
