"""A fitted estimator as a field: its kind, its parameters, its classes and its declared state."""

import warnings
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils.validation import check_is_fitted

from .fields import INTEGER, Array, Arrays, Field, Labels, Maybe, Place, Record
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


class Estimator(Field):
    """Any estimator in the registry. The file names a key of it, and never a path to import."""

    def __init__(self, kinds: Mapping[str, Kind]):
        self.kinds = kinds

    def write(self, value: Any, arrays: Arrays) -> dict[str, Any]:
        name = next((name for name, kind in self.kinds.items() if type(value) is kind.cls), None)
        if name is None:
            public = [kind.cls.__name__ for kind in self.kinds.values()]
            raise TypeError(
                f"A model file cannot hold a {type(value).__name__}, only these: "
                f"{', '.join(name for name in public if 'Version' not in name)}."
            )
        check_is_fitted(value)
        return {
            "kind": name,
            "parameters": write_parameters(value, arrays),
            **SHAPE.write(value, arrays),
            "state": self.kinds[name].state.write(value, arrays),
        }

    def read(self, stored: Any, place: Place) -> Any:
        name = place.expect(stored, dict, "an object").get("kind")
        if not isinstance(name, str) or name not in self.kinds:
            (place / "kind").refuse(f"is {str(name)[:40]!r}, which this version does not know")
        kind, shape = self.kinds[name], SHAPE.read(stored, place)
        estimator = with_parameters(kind.cls, stored.get("parameters"), place / "parameters")
        if (names := shape.pop("feature_names_in_")) is not None:
            (place / "feature_names").measure((shape["n_features_in_"], len(names)), ("d", "d"))
        used = shape["_used_columns"]
        if used is not None and (used[1:] <= used[:-1]).any():
            (place / "used_columns").refuse("is not in order")
        width = shape["n_features_in_"] if used is None else len(used) + 1
        inner = sized(place, len(shape["classes_"]), width)
        vars(estimator).update(shape, **kind.state.read(stored.get("state"), inner / "state"))
        if names is not None:
            estimator.feature_names_in_ = names
        if kind.agrees and not kind.agrees(estimator):
            place.refuse("refers to classes or groups that it does not have")
        return estimator


def sized(place: Place, answers: int, features: int) -> Place:
    if answers < 2 or features < 1:
        place.refuse("has no classes or no features")
    if (place.lengths.get("C", answers), place.lengths.get("D", features)) != (answers, features):
        place.refuse("has other classes or features than the estimator that holds it")
    return replace(place, lengths={"C": answers, "K": answers - 1, "D": features})


def try_out(estimator: Any, place: Place) -> None:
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
        place.refuse("cannot predict, as its parts do not fit together")
