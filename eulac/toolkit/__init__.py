"""Building blocks for writing a method; the baselines are made of these."""

from .._core.contract import AugmentedClassifier
from .._core.exceptions import DeclinedError
from .._core.reuse import shared
from .._kernels.distances import median_squared_distance, squared_distances
from .._kernels.smo import solve_dual
from ..theta._shares import known_shares

__all__ = [
    "AugmentedClassifier",
    "DeclinedError",
    "known_shares",
    "median_squared_distance",
    "shared",
    "solve_dual",
    "squared_distances",
]
