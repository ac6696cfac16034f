"""From a table's columns to the numbers that a model is fitted on."""

from .audit import Audit
from .encoder import Encoder

__all__ = ["Audit", "Encoder"]
