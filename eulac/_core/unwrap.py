"""Reaching the method inside pipelines, searches and frozen estimators."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.frozen import FrozenEstimator
from sklearn.pipeline import Pipeline

from . import labels


def layers(model: Any) -> Iterator[tuple[list[Pipeline], Any]]:
    """Each estimator from the outermost inwards, after the transformations in front of it."""
    steps: list[Pipeline] = []
    while True:
        yield steps, model
        if isinstance(model, FrozenEstimator):
            model = model.estimator
        elif hasattr(model, "best_estimator_"):
            model = model.best_estimator_
        elif isinstance(model, Pipeline):
            steps, model = ([*steps, model[:-1]] if len(model) > 1 else steps), model[-1]
        else:
            return


def unwrap(model: Any) -> tuple[list[Pipeline], Any]:
    """The transformations in front of the innermost estimator, and that estimator."""
    return list(layers(model))[-1]


def attribute(model: Any, name: str, default: Any = None) -> Any:
    """The attribute of the outermost layer that has it."""
    return next((getattr(each, name) for _, each in layers(model) if hasattr(each, name)), default)


def call(model: Any, name: str, X: Any) -> Any:
    """Call a method of the outermost layer that has it, on the rows as they reach that layer."""
    steps, owner = next((pair for pair in layers(model) if hasattr(pair[1], name)), unwrap(model))
    for step in steps:
        X = step.transform(X)
    return getattr(owner, name)(X)


def novelty_score(model: Any, X: Any) -> np.ndarray:
    """``model.novelty_score(X)``, also where the method is inside pipelines or searches.

    Parameters
    ----------
    model : estimator
        Any fitted method, also inside pipelines, searches or frozen estimators.
    X : array, DataFrame or sparse matrix
        The rows, as the outermost layer takes them.

    Returns
    -------
    array of shape (rows,)
        Larger means more likely augmented.
    """
    return call(model, "novelty_score", X)


def is_new(model: Any, X: Any) -> np.ndarray:
    """Say which rows are new, whatever type the labels have.

    Parameters
    ----------
    model : estimator
        Any fitted method, also inside pipelines, searches or frozen estimators.
    X : array, DataFrame or sparse matrix
        The rows, as the outermost layer takes them.

    Returns
    -------
    boolean array of shape (rows,)
        True where ``model.predict(X)`` says "augmented".
    """
    return labels.marked(np.asarray(model.predict(X)), attribute(model, "augmented_label", -1))
