"""An ordinary classifier, for the methods that need one."""

import warnings

import numpy as np
from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier

from eulac.toolkit import median_squared_distance

from ._svm import Machines, cross_validate


class TunedClassifier:
    """A cross-validated Gaussian SVM or a random forest, whichever is right more often."""

    def __init__(self, X: np.ndarray, codes: np.ndarray, rng: np.random.Generator):
        seed, median = int(rng.integers(2**31)), median_squared_distance(X)
        # With many features, random cuts are as good as searched ones and much faster.
        forest = RandomForestClassifier if X.shape[1] < 50 else ExtraTreesClassifier
        self._forest = forest(60, bootstrap=True, oob_score=True, random_state=seed)
        with warnings.catch_warnings():  # tiny samples leave some rows with no out-of-bag tree
            warnings.simplefilter("ignore", UserWarning)
            self._forest.fit(X, codes)
        self._machines = None
        if codes.max() > 0:
            gammas = tuple(width / median for width in (1, 3, 9))
            accuracy, gamma, C = cross_validate(X, codes, (10.0,), gammas, seed, rejecting=False)
            if accuracy >= self._forest.oob_score_:
                self._machines = Machines.one_versus_rest(X, codes, C, gamma)

    def __call__(self, X: np.ndarray) -> np.ndarray:
        """A score per class."""
        return self._forest.predict_proba(X) if self._machines is None else self._machines(X)
