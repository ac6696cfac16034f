"""The suite's configuration: typed, checked, and with its defaults filled in."""

from typing import Any

from .loading import ConfigError, load_config
from .model import Config, Dataset, Experiment, Method

__all__ = ["Config", "ConfigError", "Dataset", "Experiment", "Method", "load_config"]


def __getattr__(name: str) -> Any:
    if name != "resolve":  # which the copied rules of a version 0.1 suite import from here
        raise AttributeError(name)
    from ..._compat.suite.plan import resolve

    return resolve
