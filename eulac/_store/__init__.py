"""The model file. ``kinds`` says what it holds of each estimator."""

from .file import load, save

__all__ = ["load", "save"]
