"""An estimator's parameters, which may hold a mapping or an estimator of θ."""

import warnings
from collections.abc import Mapping
from typing import Any

from sklearn.base import BaseEstimator

from ..theta import BBE, KM, TailRatio
from .fields import PLAIN, Arrays, Place

THETA_ESTIMATORS = {"bbe": BBE, "km": KM, "tail ratio": TailRatio}


def write_parameters(estimator: BaseEstimator, arrays: Arrays) -> dict[str, Any]:
    stored = {}
    for name, value in estimator.get_params(deep=False).items():
        try:
            stored[name] = _write(value, arrays)
        except TypeError:
            warnings.warn(
                f"The parameter {name} is a {type(value).__name__}, which a model file cannot "
                "hold. The loaded model predicts the same, but has the default in its place.",
                stacklevel=2,
            )
    return stored


def _write(value: Any, arrays: Arrays) -> Any:
    for kind, known in THETA_ESTIMATORS.items():
        if type(value) is known:
            return {"estimator": kind, "parameters": write_parameters(value, arrays)}
    if isinstance(value, Mapping):  # its keys are labels, which JSON would turn into text
        return {"pairs": PLAIN.write(list(value.items()), arrays)}
    return PLAIN.write(value, arrays)


def with_parameters(kind: type[BaseEstimator], stored: Any, place: Place) -> Any:
    """An unfitted estimator of that kind."""
    names = kind().get_params(deep=False)
    if unknown := [name for name in place.expect(stored, dict, "an object") if name not in names]:
        place.refuse(f"has the unknown entry {unknown[0][:40]!r}")
    return kind(**{name: _read(value, place / name) for name, value in stored.items()})


def _read(stored: Any, place: Place) -> Any:
    match stored:
        case {"estimator": str(kind), "parameters": parameters} if kind in THETA_ESTIMATORS:
            return with_parameters(THETA_ESTIMATORS[kind], parameters, place)
        case {"pairs": pairs}:
            return dict(PLAIN.read(pairs, place))
    return PLAIN.read(stored, place)
