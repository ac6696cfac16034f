"""The recipe that a practitioner would try first."""

from typing import Any

import lightgbm
import numpy as np

from eulac.toolkit import AugmentedClassifier, known_shares

from ._supervised import TunedClassifier

FOLDS, MOST_ROUNDS, PATIENCE = 3, 300, 10
LEAVES = (6, 24)


class TwoStage(AugmentedClassifier):
    """Gradient boosting tells labelled from unlabelled rows; an ordinary classifier does the rest.

    The share 1 - θ of unlabelled rows that look least labelled, out of fold, sets the threshold.
    Tree size and rounds are cross-validated by log loss, and the folds' models are averaged.
    Accepted rows go to a tuned SVM or a random forest, whichever validates better.

    Trees do not extrapolate: a far cluster ranks as novel only if it is among the unlabelled rows.

    Parameters
    ----------
    theta : "auto", float, mapping from class to share, or estimator, default="auto"
        The known classes' share of the unlabelled rows. "auto" is ``eulac.theta.BBE``, as for
        ``EULAC``.
    unlabelled : object, default=-1
        What y holds where the label is hidden.
    augmented_label : object, default=-1
        What ``predict`` answers for a row of no known class.
    random_state : int, Generator, RandomState or None, default=None
        Seeds every random choice.

    Attributes
    ----------
    classes_ : ndarray of shape (K + 1,)
        The sorted known classes, then ``augmented_label``.
    theta_ : float
        The known share that was used.
    threshold_ : float
        The largest probability of "unlabelled" that is accepted.
    """

    def __init__(
        self,
        theta: Any = "auto",
        unlabelled: Any = -1,
        augmented_label: Any = -1,
        random_state: Any = None,
    ):
        self.theta = theta
        self.unlabelled, self.augmented_label = unlabelled, augmented_label
        self.random_state = random_state

    def _fit(self, X: np.ndarray, codes: np.ndarray, rng: np.random.Generator) -> None:
        hidden = codes < 0
        self.theta_ = known_shares(self.theta, X, codes, self.classes_[:-1], rng).sum()
        self.classifier_ = TunedClassifier(X[~hidden], codes[~hidden], rng)
        folds = np.empty(len(X), int)
        folds[np.lexsort((rng.random(len(X)), hidden))] = np.arange(len(X)) % FOLDS
        held = [np.flatnonzero(folds == fold) for fold in np.unique(folds)]
        settings = {
            "objective": "binary",
            "feature_fraction": min(1, 2 / np.sqrt(X.shape[1])),
            "min_data_in_leaf": 5,
            "lambda_l2": 5,
            "max_bin": 63 if X.shape[1] < 100 else 15,
            "seed": int(rng.integers(2**31)),
            "force_col_wise": True,
            "deterministic": True,
            "num_threads": 1,
            "verbose": -1,
        }
        data = lightgbm.Dataset(X, hidden, params=settings, free_raw_data=False)
        searches: list[dict[str, Any]] = [
            lightgbm.cv(
                {**settings, "num_leaves": leaves},
                data,
                MOST_ROUNDS,
                folds=[(np.setdiff1d(np.arange(len(X)), rows), rows) for rows in held],
                callbacks=[lightgbm.early_stopping(PATIENCE, verbose=False)],
                return_cvbooster=True,
            )
            for leaves in LEAVES
        ]
        best = min(searches, key=lambda search: search["valid binary_logloss-mean"][-1])
        self.boosters_ = best["cvbooster"].boosters
        out_of_fold = np.empty(len(X))
        for booster, rows in zip(self.boosters_, held, strict=True):
            out_of_fold[rows] = booster.predict(X[rows], num_threads=1)
        self.threshold_ = np.quantile(out_of_fold[hidden], min(self.theta_, 1))

    def _scores(self, X: np.ndarray) -> np.ndarray:
        known = self.classifier_(X)
        strange = np.mean([booster.predict(X, num_threads=1) for booster in self.boosters_], axis=0)
        return np.column_stack(
            [known - known.max(axis=1, keepdims=True), strange - self.threshold_]
        )
