"""EULAC: the unbiased risk, minimised exactly or on landmarks."""

from .estimator import EULAC

__all__ = ["EULAC"]
