"""Dicts with text keys, lists, scalars and arrays, as JSON's values. Tuples return as lists."""

import math
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from .archive import Arrays

LABEL_TYPES: dict[str, Any] = {
    "text": str,
    "numbers": int | float,
    "mixed": str | int | float | None,
}


def write(value: Any, arrays: Arrays) -> Any:
    value = value.item() if isinstance(value, np.generic) else value
    if isinstance(value, np.ndarray) and value.dtype.kind in "biuf":
        return {"array": arrays.name(value)}
    if isinstance(value, Mapping) and all(isinstance(key, str) for key in value):
        return {"mapping": {key: write(item, arrays) for key, item in value.items()}}
    if isinstance(value, list | tuple | np.ndarray):
        return [write(item, arrays) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return {"number": str(value)}
    if value is None or isinstance(value, str | int | float):
        return value
    raise TypeError(f"a {type(value).__name__} cannot be stored in a model file.")


def read(stored: Any, array: Callable[[str], np.ndarray], mapping: type = dict) -> Any:
    match stored:
        case {"array": str(name)}:
            return array(name)
        case {"mapping": dict(items)}:
            return mapping(**{key: read(item, array, mapping) for key, item in items.items()})
        case {"number": "nan" | "inf" | "-inf" as text}:
            return float(text)
        case list():
            return [read(item, array, mapping) for item in stored]
        case dict():
            raise ValueError("is of an unknown form")
    return stored


def write_labels(labels: np.ndarray, arrays: Arrays) -> dict[str, Any]:
    kind = {"U": "text", "O": "mixed"}.get(labels.dtype.kind, "numbers")
    return {"type": kind, "values": write(labels.tolist(), arrays)}


def read_labels(stored: Any, array: Callable[[str], np.ndarray]) -> np.ndarray:
    match stored:
        case {"type": str(kind), "values": list(values)} if kind in LABEL_TYPES:
            values = read(values, array)
            if all(isinstance(value, LABEL_TYPES[kind]) for value in values):
                if kind == "text" and len(values) * max(map(len, values), default=0) > 2**26:
                    kind = "mixed"  # NumPy would pad each to the longest
                return np.array(values, dtype=object if kind == "mixed" else None)
    raise ValueError("is not a list of labels")
