"""Refined EULAC: self-training with the known share held in check."""

from .estimator import RefinedEULAC

__all__ = ["RefinedEULAC"]
