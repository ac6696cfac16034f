"""Steps that several methods need in one trial, computed once and charged to each."""

import io
import pickle
from collections.abc import Callable
from functools import cache
from pathlib import Path
from types import FunctionType
from typing import Any

import joblib

from ..._tables.atomic import replacing
from ..sources import Sources
from .clock import processor_seconds

_sources = cache(Sources)


class _Modules(pickle.Pickler):
    """Finds the module of every class and function in a value, however deep."""

    def __init__(self, value: Any):
        super().__init__(io.BytesIO(), protocol=5, buffer_callback=lambda _: None)
        self.names: set[str] = set()
        self.dump(value)

    def reducer_override(self, part: Any) -> Any:
        if isinstance(part, type | FunctionType):
            self.names.add(part.__module__)
        return NotImplemented


class SharedWork:
    def __init__(self, folder: str, root: Path):
        self.folder, self._sources = Path(folder), _sources(root)
        self.saved_seconds = 0.0

    def clock(self) -> float:
        """Processor time, as if every reused step had been computed here."""
        return processor_seconds() + self.saved_seconds

    def __call__(self, function: Callable[..., Any], args: tuple, kwargs: dict) -> Any:
        try:
            modules = _Modules((args, kwargs)).names | {function.__module__}
        except (pickle.PicklingError, AttributeError, TypeError):  # a lambda has no key
            return function(*args, **kwargs)
        source = self._sources.fingerprint(*sorted(modules))
        key = joblib.hash((source, function.__qualname__, args, kwargs))
        path = self.folder / key[:2] / key
        if path.exists():
            result, seconds = joblib.load(path)
            self.saved_seconds += seconds
            return result
        start = self.clock()
        result = function(*args, **kwargs)
        with replacing(path) as scratch:
            joblib.dump((result, self.clock() - start), scratch)
        return result
