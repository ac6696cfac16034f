"""An isolation forest, with an alarm on its rate of outliers."""

import numpy as np
from sklearn.ensemble import IsolationForest

from eulac.toolkit import BatchAlarm, Rows

from ._tail import tail_p_value


class IsolationForestAlarm(BatchAlarm):
    """Does the batch hold more outliers than held-out labelled rows do?

    scikit-learn's isolation forest is grown on half of the labelled rows, with its authors'
    settings: 100 trees of 256 rows. An outlier is stranger than 95% of the other half, and the two
    rates meet in Fisher's exact test, one-sided.

    Parameters
    ----------
    level : float, default=0.05
        The alarm is raised at a p-value below this.
    unlabelled : object, default=-1
        What y holds on the batch's rows.
    random_state : int, Generator, RandomState or None, default=None
        Seeds the split and the forest.

    Attributes
    ----------
    p_value_ : float
        For the hypothesis that the batch has no more outliers.
    verdict_ : {"new_classes", "nothing_new", "inconclusive"}
        The last where there is one labelled row, and so none to hold out.

    References
    ----------
    Liu, Ting, Zhou. Isolation Forest. ICDM 2008.
    """

    def _test(self, X: Rows, codes: np.ndarray, rng: np.random.Generator) -> float:
        fitted, held = np.array_split(rng.permutation(np.flatnonzero(codes >= 0)), 2)
        self.forest_ = IsolationForest(random_state=int(rng.integers(2**31))).fit(X[fitted])
        if not len(held):
            return np.nan
        return tail_p_value(self._novelty(X[held]), self._novelty(X[codes < 0]))

    def _novelty(self, X: Rows) -> np.ndarray:
        return -self.forest_.score_samples(X)
