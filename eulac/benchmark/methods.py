"""Building a method from its config entry, and running it on one trial."""

import inspect
import os
import pkgutil
import time
from typing import Any

import numpy as np


def load(path: str) -> Any:
    # The colon form reports a module's own failed import; the dotted form would hide it.
    return pkgutil.resolve_name(":".join(path.rsplit(".", 1)))


def build(entry: dict, seed: int | None) -> Any:
    """An argument of the form ``{estimator: path, params: {...}}`` is built first."""
    factory = load(entry["estimator"])
    params = {
        key: build(value, None) if isinstance(value, dict) and "estimator" in value else value
        for key, value in entry.get("params", {}).items()
    }
    if seed is not None and "random_state" in inspect.signature(factory).parameters:
        params.setdefault("random_state", seed)
    return factory(**params)


def processor_seconds() -> float:
    """Unlike the clock on the wall, this does not count other jobs on a busy machine."""
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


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


def fit_and_predict(
    model: Any, train: np.ndarray, y: np.ndarray, test: np.ndarray, keep_scores: bool
) -> tuple[dict[str, float], dict[str, np.ndarray]]:
    """The fit's figures and arrays. A θ estimator has no ``predict`` and gives figures alone."""
    classes, arrays = y.max() + 1, {}
    model.fit(train, y)
    if hasattr(model, "predict") or not hasattr(model, "theta_"):
        arrays["predictions"] = checked_predictions(model.predict(test), len(test), classes)
    if hasattr(model, "novelty_score"):
        arrays["novelty"] = checked_novelty(model.novelty_score(test), len(test))
    if keep_scores:
        arrays["scores"] = model.decision_function(test)
    low, high = getattr(model, "theta_interval_", (None, None))
    figures = {
        "theta_used": getattr(model, "theta_", None),
        "theta_low": low,
        "theta_high": high,
        "training_risk": getattr(model, "training_risk_", None),
    }
    return {key: float(value) for key, value in figures.items() if value is not None}, arrays
