"""A fitted estimator as a field: its kind, its parameters, its classes and its declared state."""

import warnings
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils.validation import check_is_fitted

from .archive import Arrays, Damaged
from .fields import ANY, INTEGER, Array, Field, Labels, Maybe, Reading, Record, then
from .parameters import with_parameters, write_parameters

SHAPE = Record(
    dict,
    classes=Labels(None).at("classes_"),
    features=INTEGER.at("n_features_in_"),
    feature_names=Maybe(Labels(None)).at("feature_names_in_"),
    used_columns=Maybe(Array(None)).at("_used_columns"),
)


class Kind:
    """A class of estimator, and the fitted attributes that it needs beyond ``SHAPE``.

    ``agrees`` checks a loaded estimator for what the fields cannot check one by one.
    """

    def __init__(self, cls: type, agrees: Callable[[Any], bool] | None = None, /, **state: Field):
        self.cls, self.agrees, self.state = cls, agrees, Record(dict, **state)
        self.holder = Record(dict, state=self.state)  # so that an error's path has "state" in it


def Estimator(kinds: Mapping[str, Kind]) -> Field:
    """Any estimator in the registry. The file names a key of it, and never a path to import."""
    return Field(then(ANY, partial(_read, kinds)), partial(_write, kinds))


def _write(kinds: Mapping[str, Kind], value: Any, arrays: Arrays) -> dict[str, Any]:
    name = next((name for name, kind in kinds.items() if type(value) is kind.cls), None)
    if name is None:
        public = [kind.cls.__name__ for kind in kinds.values()]
        raise TypeError(
            f"A model file cannot hold a {type(value).__name__}, only these: "
            f"{', '.join(name for name in public if 'Version' not in name)}."
        )
    check_is_fitted(value)
    return {
        "kind": name,
        "parameters": write_parameters(value, arrays),
        **SHAPE.write(value, arrays),
        "state": kinds[name].state.write(value, arrays),
    }


def _read(kinds: Mapping[str, Kind], stored: Any, reading: Reading) -> Any:
    shape = SHAPE.read(stored, reading)
    if not isinstance(name := stored.get("kind"), str) or name not in kinds:
        raise ValueError(f"is of the kind {str(name)[:40]!r}, which this version does not know")
    kind, names, used = kinds[name], shape.pop("feature_names_in_"), shape["_used_columns"]
    estimator = with_parameters(kind.cls, stored.get("parameters"), reading)
    if names is not None:
        if len(names) != shape["n_features_in_"]:
            raise ValueError("does not have a name for each feature")
        estimator.feature_names_in_ = names
    if used is not None and (used[1:] <= used[:-1]).any():
        raise ValueError("has its used columns out of order")
    width = shape["n_features_in_"] if used is None else len(used) + 1
    state = kind.holder.read(stored, sized(reading, len(shape["classes_"]), width))["state"]
    vars(estimator).update(shape, **state)
    if kind.agrees and not kind.agrees(estimator):
        raise ValueError("refers to classes or groups that it does not have")
    return estimator


def sized(reading: Reading, answers: int, features: int) -> Reading:
    held = reading.lengths
    if answers < 2 or features < 1:
        raise Damaged("an estimator has no classes or no features")
    if (held.get("C", answers), held.get("D", features)) != (answers, features):
        raise Damaged("an estimator has other classes or features than the one that holds it")
    return replace(reading, lengths={"C": answers, "K": answers - 1, "D": features})


def try_out(estimator: Any) -> None:
    """Predict one row, which finds the parts that are each sound but do not fit together."""
    row = sparse.csr_matrix((1, estimator.n_features_in_))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            estimator.predict(row)
            getattr(estimator, "predict_group", estimator.predict)(row)
            sound = np.isfinite(estimator.novelty_score(row)).all()
        except (ValueError, IndexError, TypeError, ArithmeticError, AttributeError, MemoryError):
            sound = False
    if not sound:
        raise Damaged("its estimator cannot predict, as its parts do not fit together")
