"""Telling the user what was guessed, left out or found odd."""

import importlib
import warnings
from collections.abc import Sequence
from types import ModuleType


class InputWarning(UserWarning):
    """A file was read in a way that its owner may not expect."""


class DoubtWarning(InputWarning):
    """So much of the input could not be read that no verdict should rest on it."""


def note(text: str, doubt: bool = False) -> None:
    warnings.warn(text, DoubtWarning if doubt else InputWarning, stacklevel=2)


def listed(items: Sequence[object], most: int = 3) -> str:
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(map(repr, items[:most])) + more


def optional(module: str, extra: str, purpose: str) -> ModuleType:
    """A module that comes with one of the package's extras."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise ValueError(f"{purpose} needs `pip install 'eulac[{extra}]'` ({error}).") from None
