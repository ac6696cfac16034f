"""Prediction for the kernel estimators, whose scores say nothing far from the training rows."""

from typing import Any, ClassVar

import numpy as np
from sklearn.utils.validation import check_is_fitted

from .._core.contract import AugmentedClassifier, novelty
from .._core.rows import Rows
from .._core.scorer import risk_scorer


class KernelClassifier(AugmentedClassifier):
    """Calls a row augmented when it lies beyond the kernel's reach of every training row."""

    _dense: ClassVar[bool] = False
    class_shares_: np.ndarray
    _novelty_bound: float  # no row within reach has a larger novelty

    def _evaluate(self, X: Rows) -> tuple[np.ndarray, np.ndarray]:
        """The scores, and each row's remoteness, which exceeds 1 beyond the reach."""
        raise NotImplementedError

    def _probabilities(self, scores: np.ndarray) -> np.ndarray:
        return project_on_simplex((scores + 1) / 2)

    def _scores(self, X: Rows) -> np.ndarray:
        return self._evaluate(X)[0]

    def predict(self, X: Any) -> np.ndarray:
        """A known label, or ``augmented_label``, for each row.

        Parameters
        ----------
        X : array, sparse matrix or DataFrame
            Rows with the columns of the fit.

        Returns
        -------
        array of shape (rows,)
        """
        scores, remoteness = self._evaluate(self._rows(X))
        return self.classes_[np.where(remoteness > 1, -1, scores.argmax(axis=1))]

    def predict_proba(self, X: Any) -> np.ndarray:
        """Probabilities in the order of ``classes_``, whose largest agrees with ``predict``.

        Parameters
        ----------
        X : array, sparse matrix or DataFrame
            Rows with the columns of the fit.

        Returns
        -------
        array of shape (rows, K + 1)
        """
        scores, remoteness = self._evaluate(self._rows(X))
        probabilities = self._probabilities(scores)
        probabilities[remoteness > 1] = np.eye(len(self.classes_))[-1]
        return probabilities

    def novelty_score(self, X: Any) -> np.ndarray:
        """f_ac - max_k f_k. Rows beyond the kernel's reach rank above all others, by distance.

        Parameters
        ----------
        X : array, sparse matrix or DataFrame
            Rows with the columns of the fit.

        Returns
        -------
        array of shape (rows,)
        """
        scores, remoteness = self._evaluate(self._rows(X))
        far = self._novelty_bound + np.log(np.maximum(remoteness, 1))
        return np.where(remoteness > 1, far, novelty(scores))

    def score(self, X: Any, y: Any) -> float:
        """Minus the unbiased risk, with the fitted shares; y must have both kinds of row.

        Parameters
        ----------
        X : array, sparse matrix or DataFrame
            Rows with the columns of the fit.
        y : array of shape (rows,)
            The labels, with ``unlabelled`` where one is hidden.

        Returns
        -------
        float
        """
        check_is_fitted(self)
        shares = dict(zip(self.classes_[:-1].tolist(), self.class_shares_, strict=True))
        return risk_scorer(shares, getattr(self, "loss", "squared"))(self, X, y)


def project_on_simplex(values: np.ndarray) -> np.ndarray:
    """The nearest probability vector to each row."""
    descending = -np.sort(-values, axis=1)
    shifts = (descending.cumsum(axis=1) - 1) / np.arange(1, values.shape[1] + 1)
    return np.maximum(values - shifts.max(axis=1, keepdims=True), 0)
