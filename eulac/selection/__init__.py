"""Flags on new rows: with a bound on the false discovery rate, or beside another's answers."""

from ._keep import KeepPredictions
from ._selector import NewRowSelector

__all__ = ["KeepPredictions", "NewRowSelector"]
