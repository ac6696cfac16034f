"""The methods of the audit track: a scan as its user runs it, and what it is compared with.

Each answers for the unlabelled rows alone, in ``transduction_``.
"""

from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.ensemble import RandomForestClassifier
from sklearn.isotonic import IsotonicRegression
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from .._core.reuse import shared
from .._scan.api import scan

LABEL = "class"


def _table(X: np.ndarray, **columns: Any) -> pd.DataFrame:
    return pd.concat([pd.DataFrame(X).add_prefix("x"), pd.DataFrame(columns)], axis="columns")


def _codes(names: pd.Series, known: int) -> np.ndarray:
    """A class that only the annotator has named is new."""
    return pd.Index(np.arange(known).astype(str)).get_indexer(names.astype(str))


@shared
def _users_answers(X: np.ndarray, y: np.ndarray, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """A logistic regression's class and top probability, out of fold on the labelled rows."""
    known, folds = y >= 0, KFold(5, shuffle=True, random_state=seed)
    model = make_pipeline(StandardScaler(), LogisticRegression(max_iter=300))
    chances = np.ones((len(y), y.max() + 1))
    if y.max() > 0:
        chances[known] = cross_val_predict(
            model, X[known], y[known], cv=folds, method="predict_proba"
        )
        chances[~known] = model.fit(X[known], y[known]).predict_proba(X[~known])
    return chances.argmax(axis=1), chances.max(axis=1)


class ConfidenceAlone(BaseEstimator):
    """The classifier's mean confidence, calibrated on the labelled rows, as in NannyML's CBPE."""

    def __init__(self, random_state: int = 0):
        self.random_state = random_state

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        self.transduction_, confidence = _users_answers(X, y, self.random_state)
        calibrated = IsotonicRegression(out_of_bounds="clip")
        calibrated.fit(confidence[y >= 0], (self.transduction_ == y)[y >= 0])
        self.accuracy_ = calibrated.predict(confidence[y < 0]).mean()
        return self


class ScanWithClassifier(ConfidenceAlone):
    """A scan that is given the same classifier's answers. Audits are drawn from its scores."""

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        self.transduction_, confidence = _users_answers(X, y, self.random_state)
        rows = _table(X, answer=self.transduction_, confidence=confidence)
        result = scan(
            rows[y >= 0].assign(**{LABEL: y[y >= 0]}),
            rows[y < 0],
            label=LABEL,
            keep_prediction="answer",
            confidence="confidence",
            seed=self.random_state,
        )
        if cost := result.classifier:
            self.accuracy_, self.accuracy_interval_ = cost.accuracy, cost.interval
        self.audit_scores_ = np.zeros(len(y))
        self.audit_scores_[y < 0] = result.answers["novelty"]
        return self


def _scan(X: np.ndarray, y: np.ndarray, seed: int, **options: Any) -> Any:
    rows = _table(X, **{LABEL: y})
    return scan(rows[y >= 0], rows[y < 0].drop(columns=LABEL), label=LABEL, seed=seed, **options)


@shared
def _first_scan(X: np.ndarray, y: np.ndarray, seed: int) -> Any:
    return _scan(X, y, seed)


class RandomLabels(BaseEstimator):
    """A scan that is given the labels of ``n_labels`` rows of the batch, drawn evenly.

    ``annotator`` holds every training row's class, and is read only where ``asked_`` is true.
    """

    def __init__(self, annotator: Any = None, n_labels: int = 100, random_state: int = 0):
        self.annotator = annotator
        self.n_labels = n_labels
        self.random_state = random_state

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        rows = self._ask(X, y)
        self.asked_ = np.isin(np.arange(len(y)), rows.index)
        self.transduction_ = y.copy()
        labels = rows.assign(**{LABEL: self.annotator[rows.index]})
        self.transduction_[y < 0] = _codes(self._answer(X, y, labels), y.max() + 1)
        return self

    def _ask(self, X: np.ndarray, y: np.ndarray) -> pd.DataFrame:
        order = np.random.default_rng(self.random_state).permutation(np.flatnonzero(y < 0))
        return _table(X).iloc[order[: self.n_labels]]

    def _answer(self, X: np.ndarray, y: np.ndarray, labels: pd.DataFrame) -> pd.Series:
        if not len(labels):
            return _first_scan(X, y, self.random_state).answers["prediction"]
        return _scan(X, y, self.random_state, labels=labels).answers["prediction"]


class AuditLabels(RandomLabels):
    """The rows are those of the scan's own audit."""

    def _ask(self, X: np.ndarray, y: np.ndarray) -> pd.DataFrame:
        if not self.n_labels:
            return super()._ask(X, y)
        return _first_scan(X, y, self.random_state).draw_audit(self.n_labels)


class ForestWithRandomLabels(RandomLabels):
    """A random forest, in which the batch's labels together weigh as much as the older ones."""

    def _answer(self, X: np.ndarray, y: np.ndarray, labels: pd.DataFrame) -> pd.Series:
        old = np.flatnonzero(y >= 0)
        weights = np.repeat([1, len(old) / max(len(labels), 1)], [len(old), len(labels)])
        forest = RandomForestClassifier(random_state=self.random_state)
        forest.fit(X[[*old, *labels.index]], [*y[old], *labels[LABEL]], weights)
        return pd.Series(forest.predict(X[y < 0]))
