"""An estimator's parameters, which may hold a mapping or an estimator of θ."""

import warnings
from collections.abc import Mapping
from typing import Any

from sklearn.base import BaseEstimator

from ..theta import BBE, KM, TailRatio
from .archive import Arrays
from .fields import PLAIN, Reading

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


def with_parameters(kind: type[BaseEstimator], stored: Any, reading: Reading) -> Any:
    """An unfitted estimator of that kind."""
    names = kind().get_params(deep=False)
    if not isinstance(stored, dict):
        raise ValueError("has no parameters")
    if unknown := [name for name in stored if name not in names]:
        raise ValueError(f"has the unknown parameter {unknown[0][:40]!r}")
    return kind(**{name: _read(value, reading) for name, value in stored.items()})


def _read(stored: Any, reading: Reading) -> Any:
    match stored:
        case {"estimator": str(kind), "parameters": parameters} if kind in THETA_ESTIMATORS:
            return with_parameters(THETA_ESTIMATORS[kind], parameters, reading)
        case {"pairs": list(pairs)} if all(isinstance(p, list) and len(p) == 2 for p in pairs):
            return dict(PLAIN.read(pairs, reading))
        case list():  # the parts that are switched off
            return tuple(PLAIN.read(stored, reading))
    return PLAIN.read(stored, reading)
