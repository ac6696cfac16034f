"""Fitting a built method and collecting its outputs, each checked against the contract."""

import copy
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from .._core.contract import AugmentedClassifier
from .._core.unwrap import attribute, layers, novelty_score, unwrap
from .._kernels.classifier import KernelClassifier

VERDICTS = ("new_classes", "nothing_new", "inconclusive")


def checked_predictions(predictions: Any, rows: int, classes: int) -> np.ndarray:
    predictions = np.asarray(predictions)
    if predictions.shape != (rows,):
        found = len(predictions) if predictions.ndim == 1 else f"shape {predictions.shape}"
        raise ValueError(f"wrong length: expected {rows} predictions, got {found}")
    if unknown := set(predictions.tolist()) - set(range(-1, classes)):
        raise ValueError(
            f"unknown label {min(unknown, key=str)!r}: expected 0 to {classes - 1}, or -1"
        )
    return predictions.astype(np.int32)


def checked_novelty(novelty: Any, rows: int) -> np.ndarray:
    novelty = np.asarray(novelty, dtype=float)
    if novelty.shape != (rows,):
        raise ValueError(f"wrong length: expected {rows} novelty scores, got {novelty.shape}")
    if np.isnan(novelty).any():
        raise ValueError("a novelty score is NaN")
    return novelty


def checked_fit(model: Any, train: Any, y: np.ndarray) -> None:
    """A search whose every score failed keeps its first candidate, and only warns."""
    model.fit(train, y)
    for _, layer in layers(model):
        if hasattr(layer, "cv_results_") and np.isnan(getattr(layer, "best_score_", 0)):
            raise ValueError(
                f"{type(layer).__name__} chose nothing: every candidate's score is NaN. Its "
                "warnings name the cause; error_score: raise stops at it."
            )


@contextmanager
def scoring_once(model: Any) -> Iterator[None]:
    """A fitted model's outputs all come from the same scores of the test rows, which are costly."""
    method = unwrap(model)[1]
    name = "_evaluate" if isinstance(method, KernelClassifier) else "_scores"
    if not isinstance(method, AugmentedClassifier):
        yield
        return
    setattr(method, name, _LastAnswer(getattr(method, name)))
    try:
        yield
    finally:
        delattr(method, name)


class _LastAnswer:
    def __init__(self, function: Callable[[Any], Any]):
        self._function, self._rows, self._answer = function, np.empty(0), None

    def __call__(self, X: Any) -> Any:
        if not isinstance(X, np.ndarray):
            return self._function(X)
        if not np.array_equal(X, self._rows):
            self._rows, self._answer = X.copy(), self._function(X)
        return copy.deepcopy(self._answer)


def outputs(
    model: Any, y: np.ndarray, test: Any, keep_scores: bool = False
) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    """The fit's figures and arrays. One that gives θ or a verdict needs no ``predict``."""
    classes, rows, arrays = y.max() + 1, test.shape[0], {}
    theta = attribute(model, "theta_")
    if np.ndim(theta):  # GaussianNB, for one, means something else by the name
        theta = None
    if (verdict := attribute(model, "verdict_")) is not None and str(verdict) not in VERDICTS:
        raise ValueError(f"unknown verdict {verdict!r}: expected one of {', '.join(VERDICTS)}")
    answers = theta, verdict, attribute(model, "selected_"), attribute(model, "transduction_")
    if hasattr(model, "predict") or all(answer is None for answer in answers):
        arrays["predictions"] = checked_predictions(model.predict(test), rows, classes)
    if attribute(model, "novelty_score"):
        arrays["novelty"] = checked_novelty(novelty_score(model, test), rows)
    if keep_scores:
        arrays["scores"] = model.decision_function(test)
    low, high = attribute(model, "theta_interval_", (None, None))
    figures = {
        "theta_used": theta,
        "theta_low": low,
        "theta_high": high,
        "training_risk": attribute(model, "training_risk_"),
    }
    found = {key: float(value) for key, value in figures.items() if value is not None}
    return found | ({} if verdict is None else {"verdict": str(verdict)}), arrays
