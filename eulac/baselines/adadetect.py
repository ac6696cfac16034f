"""AdaDetect: conformal flags from a labelled-against-unlabelled forest."""

from typing import Any

import numpy as np
from sklearn.ensemble import RandomForestClassifier

from eulac.selection._procedure import ConformalSelector, Mixed


class AdaDetect(ConformalSelector):
    """Hide half of the labelled rows; a forest that tells the rest from the pool gives the score.

    The arguments and fitted attributes are those of ``eulac.selection.NewRowSelector``.

    References
    ----------
    Marandon, Lei, Mary, Roquain. Adaptive novelty detection with false discovery rate guarantee.
    Annals of Statistics 52(1), 2024.
    """

    def __init__(self, fdr: float = 0.1, random_state: Any = None, unlabelled: Any = -1):
        self.fdr, self.random_state, self.unlabelled = fdr, random_state, unlabelled

    def _scores(self, mixed: Mixed, rng: np.random.Generator) -> np.ndarray:
        pooled = mixed.codes < 0
        forest = RandomForestClassifier(max_depth=10, random_state=int(rng.integers(2**31)))
        return forest.fit(mixed.X, pooled).predict_proba(mixed.X[pooled])[:, 1]
