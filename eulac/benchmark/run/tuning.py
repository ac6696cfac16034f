"""Choosing a method's arguments with no label of a new class."""

import warnings
from typing import Any

import numpy as np
from sklearn.model_selection import ParameterGrid, StratifiedKFold

from ..._core.risk import unbiased_error
from ...theta._shares import known_shares
from ...toolkit._builder import build
from ...toolkit._outputs import checked_predictions
from .method import Tuning


def choose(
    entry: dict[str, Any], tuning: Tuning, X: Any, y: np.ndarray, seed: int
) -> dict[str, Any]:
    """The grid's point whose held-out predictions have the least unbiased estimate of the error.

    The estimate uses the method's ``theta`` if that is a number, and else the default estimate.
    """
    classes, theta = y.max() + 1, entry["params"].get("theta")
    theta = theta if isinstance(theta, int | float) else "auto"
    shares = known_shares(theta, X, y, np.arange(classes), np.random.default_rng(seed))
    folds = list(StratifiedKFold(tuning.folds, shuffle=True, random_state=seed).split(y, y))
    errors, failure = [], None
    for point in ParameterGrid(tuning.grid):
        predictions = np.empty(len(y), int)
        try:
            for train, held in folds:
                model = build({**entry, "params": entry["params"] | point}, seed)
                model.fit(X[train], y[train])
                predictions[held] = checked_predictions(model.predict(X[held]), len(held), classes)
        except Exception as error:
            warnings.warn(f"{point} is left out of the grid: {error}", stacklevel=1)
            failure = error
        else:
            best = np.where(predictions < 0, classes, predictions)
            errors.append((unbiased_error(best, y, shares), point))
    if failure and not errors:
        raise failure
    return min(errors, key=lambda pair: pair[0])[1]
