"""The suite's configuration: typed, checked, and with its defaults filled in."""

from .errors import ConfigError
from .loading import load_config
from .model import Config, Dataset, Experiment, Method

__all__ = ["Config", "ConfigError", "Dataset", "Experiment", "Method", "load_config"]
