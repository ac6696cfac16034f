"""The vocabulary in which ``kinds`` declares what is stored. pydantic checks what is read.

Axes have names, and equal names must have equal lengths. "K" (known classes), "C" (K + 1) and
"D" (features) hold for a whole estimator, and any other name within its record. None is any length.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from pydantic_core import CoreSchema, SchemaValidator, ValidationError
from pydantic_core import core_schema as schemas
from scipy import sparse
from sklearn.utils import Bunch

from . import plain
from .archive import Archive, Arrays, Damaged

Axis = str | None


@dataclass
class Reading:
    """The file that is being read, and the lengths of the axes that are in force."""

    archive: Archive
    lengths: dict[str, int] = field(default_factory=dict)

    def measure(self, shape: tuple[int, ...], axes: tuple[Axis, ...]) -> None:
        if len(shape) != len(axes):
            raise ValueError(f"has {len(shape)} axes, not {len(axes)}")
        for axis, length in zip(axes, shape, strict=True):
            if axis and self.lengths.setdefault(axis, length) != length:
                raise ValueError(f"has the length {length} where {self.lengths[axis]} is needed")


@dataclass
class Field:
    schema: CoreSchema
    write: Callable[[Any, Arrays], Any]
    attribute: str | None = None

    def at(self, attribute: str) -> Self:
        """The same field, held by an attribute that is not named as its key is."""
        return replace(self, attribute=attribute)

    @cached_property
    def _validator(self) -> SchemaValidator:
        return SchemaValidator(self.schema)

    def read(self, stored: Any, reading: Reading) -> Any:
        """Raises pydantic's error, which ``explained`` puts in words."""
        return self._validator.validate_python(stored, context=reading)


def explained(error: ValidationError) -> str:
    first = error.errors()[0]
    where = ".".join(str(key)[:40] for key in first["loc"]) or "its document"
    if isinstance(cause := first.get("ctx", {}).get("error"), ValueError):
        return str(cause) if isinstance(cause, Damaged) else f"{where} {cause}"
    return f"{where} is {'missing' if first['type'] == 'missing' else 'wrong: ' + first['msg']}"


def then(schema: CoreSchema, make: Callable[[Any, Reading], Any]) -> CoreSchema:
    """A ``ValueError`` of ``make`` ends a sentence that starts with the entry's name."""
    return schemas.with_info_after_validator_function(
        lambda value, info: make(value, info.context), schema
    )


ANY = schemas.any_schema()
NUMBER = Field(schemas.float_schema(strict=True, allow_inf_nan=False), lambda v, _: float(v))
INTEGER = Field(schemas.int_schema(strict=True), lambda value, _: int(value))
FLAG = Field(schemas.bool_schema(strict=True), lambda value, _: bool(value))
TEXT = Field(schemas.str_schema(strict=True), lambda value, _: str(value))
# Nothing is checked in these two, so they suit what is shown and not what predicts.
PLAIN = Field(then(ANY, lambda v, reading: plain.read(v, reading.archive.array)), plain.write)
BUNCH = Field(then(ANY, lambda v, r: plain.read(v, r.archive.array, Bunch)), plain.write)


def _write_array(value: Any, arrays: Arrays) -> dict[str, Any]:
    if not sparse.issparse(value):
        return {"array": arrays.name(np.asarray(value))}
    value = value.tocsr()
    parts = [_write_array(part, arrays) for part in (value.data, value.indices, value.indptr)]
    return {"csr": parts, "shape": [int(length) for length in value.shape]}


def _read_array(stored: Any, reading: Reading, may_be_sparse: bool = False) -> Any:
    match stored:
        case {"array": str(name)}:
            if not np.isfinite(value := reading.archive.array(name)).all():
                raise ValueError("holds NaN or infinite values")
            return value
        case {"csr": [_, _, _] as parts, "shape": [int(), int()] as shape} if may_be_sparse:
            parts = tuple(_read_array(part, reading) for part in parts)
            try:
                (matrix := sparse.csr_matrix(parts, shape=tuple(shape))).check_format()
            except (ValueError, TypeError, OverflowError):
                raise ValueError("is not a valid sparse matrix") from None
            return matrix
    raise ValueError("is not an array")


def Array(*axes: Axis, sparse: bool = False) -> Field:
    """Finite numbers. With ``sparse``, a CSR matrix is welcome too."""

    def read(stored: Any, reading: Reading) -> Any:
        reading.measure((value := _read_array(stored, reading, sparse)).shape, axes)
        return value

    return Field(then(ANY, read), _write_array)


def Labels(axis: Axis) -> Field:
    """A vector of names or classes, which keeps its type."""

    def read(stored: Any, reading: Reading) -> np.ndarray:
        reading.measure((labels := plain.read_labels(stored, reading.archive.array)).shape, (axis,))
        return labels

    return Field(then(ANY, read), plain.write_labels)


def Converted(to_state: Callable[[Any], Any], from_state: Callable[[Any], Any]) -> Field:
    """An object that gives its own state as JSON's values, and checks it when it is rebuilt."""

    def read(stored: Any, _: Reading) -> Any:
        try:
            return from_state(stored)
        except ValueError as error:
            raise Damaged(str(error).rstrip(".")) from None

    return Field(then(ANY, read), lambda value, _: to_state(value))


def Maybe(inner: Field) -> Field:
    """None, or an attribute that is absent, in place of the field."""
    return Field(
        schemas.with_default_schema(schemas.nullable_schema(inner.schema), default=None),
        lambda value, arrays: None if value is None else inner.write(value, arrays),
    )


def ListOf(item: Field, axis: Axis = None, into: Callable[[list], Any] = list) -> Field:
    def read(items: list, reading: Reading) -> Any:
        reading.measure((len(items),), (axis,))
        return into(items)

    return Field(
        then(schemas.list_schema(item.schema, fail_fast=True), read),
        lambda values, arrays: [item.write(value, arrays) for value in values],
    )


def TupleOf(*items: Field) -> Field:
    return Field(
        schemas.tuple_schema([item.schema for item in items]),
        lambda values, arrays: [i.write(v, arrays) for i, v in zip(items, values, strict=True)],
    )


def Record(build: Callable[..., Any], /, **fields: Field) -> Field:
    """An object, stored as the named attributes and rebuilt by ``build(**attributes)``."""
    names = {key: part.attribute or key for key, part in fields.items()}
    optional = {key for key, part in fields.items() if part.schema["type"] == "default"}

    def read(stored: Any, check: Callable[[Any], dict], info: Any) -> Any:
        outer = info.context.lengths
        info.context.lengths = {axis: outer[axis] for axis in "KCD" if axis in outer}
        try:
            return build(**{names[key]: value for key, value in check(stored).items()})
        finally:
            info.context.lengths = outer

    def write(value: Any, arrays: Arrays) -> dict[str, Any]:
        held = {
            key: getattr(value, name, None) if key in optional else getattr(value, name)
            for key, name in names.items()
        }
        return {key: part.write(held[key], arrays) for key, part in fields.items()}

    keys = {
        key: schemas.typed_dict_field(part.schema, required=key not in optional)
        for key, part in fields.items()
    }
    checked = schemas.typed_dict_schema(keys)
    return Field(schemas.with_info_wrap_validator_function(read, checked), write)
