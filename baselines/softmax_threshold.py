"""The usual way to reject with a network: distrust a low softmax."""

from typing import Any

import numpy as np
from scipy import special

from eulac.deep import DeepEULAC
from eulac.toolkit import AugmentedClassifier

REJECTED_KNOWN_SHARE = 0.05


class SoftmaxThreshold(DeepEULAC):
    """``DeepEULAC``'s network and training, on the labelled rows alone.

    A row is augmented if its largest softmax is below that of 95% of the held-out labelled rows.
    A far cluster usually gets a confident known class.

    The parameters are those of ``eulac.deep.DeepEULAC``; ``theta`` and ``correction`` have no
    effect.

    Attributes
    ----------
    classes_ : ndarray of shape (K + 1,)
        The sorted known classes, then ``augmented_label``.
    network_ : torch.nn.Module
        The trained network.
    threshold_ : float
        The least softmax that is accepted.

    References
    ----------
    Hendrycks, Gimpel. A Baseline for Detecting Misclassified and Out-of-Distribution Examples in
    Neural Networks. ICLR 2017.
    """

    _uses_unlabelled = False
    score = AugmentedClassifier.score

    def _fit(self, X: Any, codes: np.ndarray, rng: np.random.Generator) -> None:
        self.threshold_ = 0.0
        super()._fit(X, codes, rng)

    def _first_shares(self, X: Any, codes: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        return np.bincount(codes) / len(codes)

    def _held_out_risk(self, scores: np.ndarray, codes: np.ndarray, shares: np.ndarray) -> float:
        return float(np.mean((scores[:, :-1] - np.eye(len(shares))[codes]) ** 2))

    def _finish(self, X: Any, codes: np.ndarray, held: np.ndarray) -> None:
        confidence = self._scores(X[held] if held.any() else X)[:, :-1].max(axis=1)
        self.threshold_ = float(np.quantile(confidence, REJECTED_KNOWN_SHARE))

    def _scores(self, X: Any) -> np.ndarray:
        known = special.softmax(self._logits(X)[:, :-1], axis=1)
        return np.column_stack([known, np.full(len(known), self.threshold_)])

    def predict_proba(self, X: Any) -> np.ndarray:
        """The softmax and the threshold, normalised.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (rows, features)
            Any rows.

        Returns
        -------
        ndarray of shape (rows, K + 1)
            In the order of ``classes_``; each row sums to 1.
        """
        scores = self.decision_function(X)
        return scores / scores.sum(axis=1, keepdims=True)
