"""Reaching the estimator inside pipelines and searches."""

from typing import Any

import numpy as np
from sklearn.pipeline import Pipeline


def unwrap(model: Any) -> tuple[list[Pipeline], Any]:
    """The transformations in front of the innermost estimator, and that estimator."""
    if hasattr(model, "best_estimator_"):
        return unwrap(model.best_estimator_)
    if isinstance(model, Pipeline):
        steps, final = unwrap(model[-1])
        return ([model[:-1], *steps] if len(model) > 1 else steps), final
    return [], model


def novelty_score(model: Any, X: Any) -> np.ndarray:
    """``model.novelty_score(X)``, also where the model is inside pipelines or searches."""
    steps, final = unwrap(model)
    for step in steps:
        X = step.transform(X)
    return final.novelty_score(X)
