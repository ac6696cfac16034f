"""scikit-learn's own estimator checks."""

import numpy as np
import pytest
from scipy import sparse
from sklearn.utils.estimator_checks import parametrize_with_checks

import baselines
import eulac
from eulac.discovery import NewClassFinder

UPSET_BY_THE_EXTRA_CLASS = {
    "check_classifiers_classes": "classes_ ends with the augmented label",
    "check_classifiers_train": "there are K + 1 score columns",
}
UPSET_BY_ITS_PROBABILITY = {
    "check_decision_proba_consistency": "two known classes give three columns",
    "check_estimator_sparse_array": "it counts the columns; test_estimators.py covers sparse input",
    "check_estimator_sparse_matrix": "as above",
}
UPSET_BY_A_CUT = {"check_classifiers_one_label": "a share of the rows is always rejected"}


class AppendsUnlabelled:
    """The checks have no unlabelled rows, so hide a copy of each labelled one."""

    _uses_unlabelled = False  # lets the base class validate the checks' input as it is

    def _fit(self, X, codes, rng):
        if super()._uses_unlabelled:
            X = (sparse.vstack if sparse.issparse(X) else np.vstack)([X, X])
            codes = np.append(codes, np.full(len(codes), -1))
        super()._fit(X, codes, rng)

    def score(self, X, y):
        return float(np.mean(self.predict(X) == np.asarray(y)))


def checked(method, **params):
    subclass = type(
        f"Checked{method.__name__}", (AppendsUnlabelled, method), {"__module__": __name__}
    )
    globals()[subclass.__name__] = subclass  # for pickle
    return subclass(**params)


@parametrize_with_checks(
    [
        checked(eulac.EULAC),
        checked(eulac.RefinedEULAC),
        checked(NewClassFinder),
        checked(baselines.OVRSVM),
        checked(baselines.WSVM),
        checked(baselines.OSNN),
        checked(baselines.EVM),
        checked(baselines.LACUSVM, rounds=2),
        checked(baselines.PACIForest, theta=0.9, trees=20),
        checked(baselines.LACForest, theta=0.9, trees=5),
        checked(baselines.TwoStage, theta=0.9),
        checked(baselines.PULSE, rounds=1),
        checked(baselines.NeighbourDistance, theta=0.9),
        checked(baselines.Mahalanobis, theta=0.9),
        checked(baselines.NeighbourVote),
        checked(baselines.NeverNew),
    ],
    expected_failed_checks=lambda estimator: (
        UPSET_BY_THE_EXTRA_CLASS
        | (UPSET_BY_ITS_PROBABILITY if hasattr(estimator, "predict_proba") else {})
        | (UPSET_BY_A_CUT if hasattr(estimator, "quantile") else {})
    ),
)
@pytest.mark.filterwarnings("ignore::eulac.AssumptionWarning")
def test_estimator_checks(estimator, check):
    check(estimator)
