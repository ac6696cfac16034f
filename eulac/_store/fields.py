"""The vocabulary in which ``kinds`` declares what is stored. Each field writes, reads and checks.

Axes have names, and equal names must have equal lengths. "K" (known classes), "C" (K + 1) and
"D" (features) hold for a whole estimator, and any other name within its record. None is any length.
"""

import math
from collections.abc import Callable, Mapping
from copy import copy
from dataclasses import dataclass, field, replace
from typing import Any, NoReturn, Self

import numpy as np
from scipy import sparse
from sklearn.utils import Bunch

from .archive import Damaged


class Arrays(list[np.ndarray]):
    """The arrays to be written. One that several parts share is stored once."""

    def name(self, array: np.ndarray) -> str:
        number = next((at for at, known in enumerate(self) if known is array), len(self))
        if number == len(self):
            self.append(array)
        return f"array{number}"


@dataclass(frozen=True)
class Place:
    """Where in the document a value is read, and the axes' lengths there."""

    array: Callable[[str], np.ndarray]
    path: str = ""
    lengths: dict[str, int] = field(default_factory=dict)

    def __truediv__(self, key: str | int) -> Self:
        return replace(self, path=f"{self.path}.{key}".lstrip("."))

    def refuse(self, cause: str) -> NoReturn:
        raise Damaged(f"{self.path or 'its document'} {cause}")

    def expect(self, value: Any, kinds: Any, what: str) -> Any:
        return value if isinstance(value, kinds) else self.refuse(f"is not {what}")

    def measure(self, shape: tuple[int, ...], axes: tuple[str | None, ...]) -> None:
        if len(shape) != len(axes):
            self.refuse(f"has {len(shape)} axes, not {len(axes)}")
        for axis, length in zip(axes, shape, strict=True):
            if axis and self.lengths.setdefault(axis, length) != length:
                self.refuse(f"has the length {length} where {self.lengths[axis]} is needed")


class Field:
    attribute: str | None = None

    def at(self, attribute: str) -> Self:
        """The same field, held by an attribute that is not named as its key is."""
        moved = copy(self)
        moved.attribute = attribute
        return moved

    def write(self, value: Any, arrays: Arrays) -> Any:
        raise NotImplementedError

    def read(self, stored: Any, place: Place) -> Any:
        raise NotImplementedError


@dataclass
class Scalar(Field):
    kind: type
    what: str

    def write(self, value: Any, arrays: Arrays) -> Any:
        return self.kind(value)

    def read(self, stored: Any, place: Place) -> Any:
        if self.kind is float and type(stored) is int and abs(stored) < 2**63:
            return float(stored)
        if type(stored) is not self.kind or (
            isinstance(stored, float) and not math.isfinite(stored)
        ):
            place.refuse(f"is not {self.what}")
        return stored


NUMBER, INTEGER = Scalar(float, "a finite number"), Scalar(int, "a whole number")
FLAG, TEXT = Scalar(bool, "true or false"), Scalar(str, "text")


class Array(Field):
    """Finite numbers. With ``sparse``, a CSR matrix is welcome too."""

    def __init__(self, *axes: str | None, sparse: bool = False):
        self.axes, self.sparse = axes, sparse

    def write(self, value: Any, arrays: Arrays) -> Any:
        if not sparse.issparse(value):
            return {"array": arrays.name(np.asarray(value))}
        value = value.tocsr()
        parts = [{"array": arrays.name(part)} for part in (value.data, value.indices, value.indptr)]
        return {"csr": parts, "shape": [int(length) for length in value.shape]}

    def read(self, stored: Any, place: Place) -> Any:
        match stored:
            case {"array": str(name)}:
                value = place.array(name)
                if not np.isfinite(value).all():
                    place.refuse("holds NaN or infinite values")
            case {"csr": [_, _, _] as parts, "shape": [int(), int()] as shape} if self.sparse:
                parts = tuple(Array(None).read(part, place) for part in parts)
                try:
                    value = sparse.csr_matrix(parts, shape=tuple(shape))
                    value.check_format()
                except (ValueError, TypeError, OverflowError):
                    place.refuse("is not a valid sparse matrix")
            case _:
                place.refuse("is not an array")
        place.measure(value.shape, self.axes)
        return value


class Plain(Field):
    """Anything made of dicts with text keys, lists, scalars and arrays. Tuples return as lists.

    Nothing is checked, so it suits what is shown and not what predictions are computed from.
    """

    def __init__(self, mapping: type = dict):
        self.mapping = mapping

    def write(self, value: Any, arrays: Arrays) -> Any:
        value = value.item() if isinstance(value, np.generic) else value
        if isinstance(value, np.ndarray) and value.dtype.kind in "biuf":
            return {"array": arrays.name(value)}
        if isinstance(value, Mapping) and all(isinstance(key, str) for key in value):
            return {"mapping": {key: self.write(item, arrays) for key, item in value.items()}}
        if isinstance(value, list | tuple | np.ndarray):
            return [self.write(item, arrays) for item in value]
        if isinstance(value, float) and not math.isfinite(value):
            return {"number": str(value)}
        if value is None or isinstance(value, str | int | float):
            return value
        raise TypeError(f"a {type(value).__name__} cannot be stored in a model file.")

    def read(self, stored: Any, place: Place) -> Any:
        match stored:
            case {"array": str(name)}:
                return place.array(name)
            case {"mapping": dict(items)}:
                return self.mapping(**{k: self.read(item, place) for k, item in items.items()})
            case {"number": "nan" | "inf" | "-inf" as text}:
                return float(text)
            case list():
                return [self.read(item, place) for item in stored]
            case dict():
                place.refuse("is of an unknown form")
        return stored


PLAIN, BUNCH = Plain(), Plain(Bunch)


@dataclass
class Labels(Field):
    """A vector of names or classes, which keeps its type."""

    axis: str | None

    def write(self, value: Any, arrays: Arrays) -> Any:
        kind = {"U": "text", "O": "mixed"}.get(value.dtype.kind, "numbers")
        return {"type": kind, "values": PLAIN.write(value.tolist(), arrays)}

    def read(self, stored: Any, place: Place) -> np.ndarray:
        match stored:
            case {"type": "text" | "mixed" | "numbers" as kind, "values": list(values)}:
                values = PLAIN.read(values, place)
                allowed: Any = {"text": str, "numbers": int | float}.get(
                    kind, str | int | float | None
                )
                for value in values:
                    place.expect(value, allowed, "a list of labels")
                place.measure((len(values),), (self.axis,))
                if kind == "text" and len(values) * max(map(len, values), default=0) > 2**26:
                    kind = "mixed"  # NumPy would pad each to the longest
                return np.array(values, dtype=object if kind == "mixed" else None)
        place.refuse("is not a list of labels")


@dataclass
class Converted(Field):
    """An object that gives its own state as JSON's values, and checks it when it is rebuilt."""

    to_state: Callable[[Any], Any]
    from_state: Callable[[Any], Any]

    def write(self, value: Any, arrays: Arrays) -> Any:
        return self.to_state(value)

    def read(self, stored: Any, place: Place) -> Any:
        try:
            return self.from_state(stored)
        except ValueError as error:
            raise Damaged(str(error).rstrip(".")) from None


@dataclass
class Maybe(Field):
    """None, or an attribute that is absent, in place of the field."""

    inner: Field

    def write(self, value: Any, arrays: Arrays) -> Any:
        return None if value is None else self.inner.write(value, arrays)

    def read(self, stored: Any, place: Place) -> Any:
        return None if stored is None else self.inner.read(stored, place)


@dataclass
class ListOf(Field):
    item: Field
    axis: str | None = None
    into: type = list

    def write(self, value: Any, arrays: Arrays) -> Any:
        return [self.item.write(item, arrays) for item in value]

    def read(self, stored: Any, place: Place) -> Any:
        place.measure((len(place.expect(stored, list, "a list")),), (self.axis,))
        return self.into(self.item.read(item, place / at) for at, item in enumerate(stored))


class TupleOf(Field):
    def __init__(self, *items: Field):
        self.items = items

    def write(self, value: Any, arrays: Arrays) -> Any:
        return [item.write(part, arrays) for item, part in zip(self.items, value, strict=True)]

    def read(self, stored: Any, place: Place) -> tuple:
        if len(place.expect(stored, list, "a list")) != len(self.items):
            place.refuse(f"does not have {len(self.items)} entries")
        return tuple(item.read(stored[at], place / at) for at, item in enumerate(self.items))


class Record(Field):
    """An object, stored as the named attributes and rebuilt by ``build(**attributes)``."""

    def __init__(self, build: Callable[..., Any], /, **fields: Field):
        self.build, self.fields = build, fields

    def write(self, value: Any, arrays: Arrays) -> dict[str, Any]:
        def held(name: str, part: Field) -> Any:
            return getattr(value, name, None) if isinstance(part, Maybe) else getattr(value, name)

        return {
            key: part.write(held(part.attribute or key, part), arrays)
            for key, part in self.fields.items()
        }

    def read(self, stored: Any, place: Place) -> Any:
        shared = {axis: place.lengths[axis] for axis in "KCD" if axis in place.lengths}
        place, values = replace(place, lengths=shared), {}
        place.expect(stored, dict, "an object")
        for key, part in self.fields.items():
            if key not in stored and not isinstance(part, Maybe):
                (place / key).refuse("is missing")
            values[part.attribute or key] = part.read(stored.get(key), place / key)
        return self.build(**values)
