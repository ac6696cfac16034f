"""The named outputs that a fitted method may offer besides predictions, novelty and θ."""

import warnings
from typing import Any

import numpy as np

from ..._core.unwrap import attribute, call
from ...toolkit._outputs import checked_novelty

FIGURES = {
    "drift_detected": "drift_detected_",
    "n_new": "n_new_",
    "share_bound": "new_share_bound_",
    "accuracy_estimate": "accuracy_",
}
PER_UNLABELLED_ROW = {
    "selected": ("selected_", bool),
    "p_values": ("p_values_", np.float32),
    "transduction": ("transduction_", np.int32),
    "asked": ("asked_", bool),
    "audit_scores": ("audit_scores_", np.float32),
}


def _columns(model: Any, name: str, test: Any, classes: int) -> np.ndarray | None:
    """A column for each class, the new one last; or None, where the model has no such output."""
    if not hasattr(model, name):
        return None
    try:
        values = np.asarray(getattr(model, name)(test), np.float32)
    except Exception as error:  # the contract does not ask for it, so the fit stands
        warnings.warn(f"{name} failed: {error}", stacklevel=1)
        return None
    order = list(attribute(model, "classes_", [*range(classes), -1]))
    if values.shape != (test.shape[0], classes + 1) or set(order) != set(range(-1, classes)):
        return None
    return values[:, [order.index(code) for code in [*range(classes), -1]]]


def further_outputs(
    model: Any, y: np.ndarray, test: Any
) -> tuple[dict[str, float], dict[str, Any]]:
    """Figures, and arrays."""
    found = {name: attribute(model, source) for name, source in FIGURES.items()}
    if interval := attribute(model, "accuracy_interval_"):
        found["accuracy_low"], found["accuracy_high"] = interval
    arrays = {"probabilities": _columns(model, "predict_proba", test, y.max() + 1)}
    if (scores := _columns(model, "decision_function", test, y.max() + 1)) is not None:
        arrays["best_known"] = scores[:, :-1].argmax(axis=1).astype(np.int32)
    if attribute(model, "predict_group"):
        arrays["groups"] = groups = np.asarray(call(model, "predict_group", test), np.int32)
        if groups.shape != (test.shape[0],):
            raise ValueError(f"wrong length: expected {test.shape[0]} groups")
    for name, (source, kind) in PER_UNLABELLED_ROW.items():
        if np.shape(values := attribute(model, source)) == y.shape:
            arrays[name] = np.asarray(values, kind)[y < 0]
    return (
        {name: float(value) for name, value in found.items() if value is not None},
        {name: array for name, array in arrays.items() if array is not None},
    )


def training_novelty(model: Any, y: np.ndarray) -> dict[str, np.ndarray]:
    """Where the test rows are the unlabelled rows, the fit's own scores of them come first.

    A forest's out-of-bag scores, for one, cannot be had from ``novelty_score``.
    """
    novelty = attribute(model, "novelty_")
    return {} if novelty is None else {"novelty": checked_novelty(novelty, len(y))[y < 0]}
