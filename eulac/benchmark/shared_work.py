"""Steps that several methods need in one trial, computed once and charged to each."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import joblib

from ..io.atomic import replacing
from .methods import processor_seconds
from .sources import fingerprint


@cache
def _source(module: str) -> str:
    return fingerprint([module])


class SharedWork:
    def __init__(self, folder: str):
        self.folder = Path(folder)
        self.saved_seconds = 0.0

    def clock(self) -> float:
        """Processor time, as if every reused step had been computed here."""
        return processor_seconds() + self.saved_seconds

    def __call__(self, function: Callable[..., Any], args: tuple, kwargs: dict) -> Any:
        key = joblib.hash((_source(function.__module__), function.__qualname__, args, kwargs))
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
