"""The unbiased risk as a scikit-learn scorer."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import labels
from .risk import LOSSES, unbiased_error, unbiased_risk
from .shares import check_theta, given_shares
from .unwrap import unwrap


@dataclass(frozen=True)
class _RiskScorer:
    theta: float | Mapping[Any, float]
    loss: str

    def __call__(self, estimator: Any, X: Any, y: Any) -> float:
        final = unwrap(estimator)[1]
        if not (hasattr(final, "classes_") and hasattr(estimator, "decision_function")):
            raise TypeError(
                f"risk_scorer needs classes_ and decision_function(X), each with the known classes "
                f"and then the augmented one, but {type(final).__name__} lacks one of them."
            )
        marker, classes = getattr(final, "unlabelled", -1), final.classes_[:-1]
        present, codes = labels.encode(y, marker)
        labels.require_unlabelled(codes, marker)
        # A class missing from the training fold has no score, so its rows cannot be judged.
        position = {name: index for index, name in enumerate(classes.tolist())}
        codes = np.array([*(position.get(name, -2) for name in present.tolist()), -1])[codes]
        judged = codes != -2
        if not (codes >= 0).any():
            raise ValueError(f"y has no labelled row of the known classes {classes.tolist()}.")
        shares = given_shares(self.theta, classes, codes)
        scores, codes = estimator.decision_function(X)[judged], codes[judged]
        if self.loss == "zero_one":
            return -unbiased_error(scores.argmax(axis=1), codes, shares)
        return -unbiased_risk(scores, codes, shares, self.loss)


def risk_scorer(theta: float | Mapping[Any, float], loss: str = "squared") -> _RiskScorer:
    """A scorer for ``GridSearchCV`` that needs no augmented label: minus the unbiased risk.

    Parameters
    ----------
    theta : float or mapping from class to share
        The known classes' share of the unlabelled rows. It stays fixed because the risk falls as θ
        grows, so a search cannot choose θ by it.
    loss : {"squared", "logistic", "double_hinge", "zero_one"}, default="squared"
        "zero_one" estimates the test error rate. The others judge the scores' size too, and so mark
        down a narrow kernel that predicts well with small scores.

    Returns
    -------
    callable
        ``scorer(estimator, X, y)``, where y has labelled and unlabelled rows. Larger is better.
    """
    losses = [*LOSSES, "zero_one"]
    if loss not in losses:
        raise ValueError(f"loss must be one of {losses}; got {loss!r}.")
    return _RiskScorer(theta if isinstance(theta, Mapping) else check_theta(theta), loss)
