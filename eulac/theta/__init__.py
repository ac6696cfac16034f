"""Estimators of θ, the known classes' share of the unlabelled rows."""

from ._km import KM
from ._tail import BBE, TailRatio

__all__ = ["BBE", "KM", "TailRatio"]
