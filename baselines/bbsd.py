"""Black box shift detection: a test on a classifier's outputs."""

import numpy as np
from scipy import stats
from sklearn.ensemble import RandomForestClassifier

from eulac.toolkit import BatchAlarm, Rows


class BBSD(BatchAlarm):
    """Compare a classifier's probabilities on the batch with those on held-out labelled rows.

    Each class's probability gets a two-sided Kolmogorov-Smirnov test, with Bonferroni's correction.
    That is BBSDs, the best detector of the paper. The authors' classifier is a network on images;
    here it is a random forest on half of the labelled rows. A change of the known classes' shares
    raises the alarm too.

    ``novelty_score`` is 1 less the largest probability of a forest on all labelled rows.

    Parameters
    ----------
    level : float, default=0.05
        The alarm is raised at a corrected p-value below this.
    unlabelled : object, default=-1
        What y holds on the batch's rows.
    random_state : int, Generator, RandomState or None, default=None
        Seeds the split and the forests.

    Attributes
    ----------
    p_value_ : float
        The least p-value times the number of classes, at most 1.
    verdict_ : {"new_classes", "nothing_new", "inconclusive"}
        The last where the classifier has one class, and so no output to test.

    References
    ----------
    Rabanser, Günnemann, Lipton. Failing Loudly: An Empirical Study of Methods for Detecting Dataset
    Shift. NeurIPS 2019. Written from a reading of https://github.com/steverab/failing-loudly.
    """

    def _test(self, X: Rows, codes: np.ndarray, rng: np.random.Generator) -> float:
        def forest(rows: np.ndarray) -> RandomForestClassifier:
            seed = int(rng.integers(2**31))
            return RandomForestClassifier(random_state=seed).fit(X[rows], codes[rows])

        labelled = rng.permutation(np.flatnonzero(codes >= 0))
        self.forest_, (fitted, held) = forest(labelled), np.array_split(labelled, 2)
        if np.ptp(codes[fitted]) == 0:
            return np.nan
        outputs = forest(fitted).predict_proba
        p_values = stats.ks_2samp(outputs(X[held]), outputs(X[codes < 0])).pvalue
        return min(1, p_values.min() * len(p_values))

    def _novelty(self, X: Rows) -> np.ndarray:
        return 1 - self.forest_.predict_proba(X).max(axis=1)
