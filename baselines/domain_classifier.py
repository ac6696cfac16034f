"""A classifier between the two files, with a test: the drift check of monitoring libraries."""

import numpy as np
from scipy import stats
from sklearn.ensemble import RandomForestClassifier

from eulac.toolkit import BatchAlarm, Rows


class DomainClassifier(BatchAlarm):
    """A random forest learns the batch against the labelled rows. Does it beat chance?

    The test is a one-sided Kolmogorov-Smirnov test on the two samples' out-of-bag probabilities,
    as in alibi-detect's ``ClassifierDrift`` with ``use_oob=True``. Evidently's domain classifier is
    the same idea, judged by its AUC. Both leave the classifier to the user; here it has 100 trees
    and five rows a leaf. Any difference raises the alarm, also one of the known classes' shares.

    ``novelty_score`` is the forest's probability of the batch.

    Parameters
    ----------
    level : float, default=0.05
        The alarm is raised at a p-value below this.
    unlabelled : object, default=-1
        What y holds on the batch's rows.
    random_state : int, Generator, RandomState or None, default=None
        Seeds the forest.

    Attributes
    ----------
    p_value_ : float
        For the hypothesis that the batch is like the labelled rows.
    verdict_ : {"new_classes", "nothing_new"}
        Whether the alarm is raised.

    References
    ----------
    Lopez-Paz, Oquab. Revisiting Classifier Two-Sample Tests. ICLR 2017.
    The test follows ``cd/base.py`` in https://github.com/SeldonIO/alibi-detect.
    """

    def _test(self, X: Rows, codes: np.ndarray, rng: np.random.Generator) -> float:
        batch, seed = codes < 0, int(rng.integers(2**31))
        self.forest_ = RandomForestClassifier(min_samples_leaf=5, oob_score=True, random_state=seed)
        out_of_bag = self.forest_.fit(X, batch).oob_decision_function_[:, 1]
        return stats.ks_2samp(out_of_bag[~batch], out_of_bag[batch], "greater").pvalue

    def _novelty(self, X: Rows) -> np.ndarray:
        return self.forest_.predict_proba(X)[:, 1]
