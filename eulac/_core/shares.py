"""Known shares that the user gives, checked and divided among the classes."""

from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np

from .risk import class_counts


def check_theta(theta: Any) -> float:
    if isinstance(theta, bool) or not isinstance(theta, Real):
        raise ValueError(
            "theta must be a number in (0, 1], a mapping from class to share, an estimator or "
            f'"auto"; got {theta!r}.'
        )
    if not 0 < float(theta) <= 1:
        raise ValueError(f"theta, the known classes' share, must lie in (0, 1]; got {theta}.")
    return float(theta)


def given_shares(theta: Any, classes: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """Shares from a mapping, or a number divided as the labelled rows are."""
    if not isinstance(theta, Mapping):
        counts = class_counts(codes, len(classes))
        return check_theta(theta) * counts / counts.sum()
    names = classes.tolist()
    if set(theta) != set(names):
        raise ValueError(f"theta has shares for {list(theta)}, but the known classes are {names}.")
    shares = np.array([theta[name] for name in names], dtype=float)
    if not ((shares >= 0).all() and 0 < shares.sum() <= 1 + 1e-9):
        raise ValueError(f"theta's shares must be at least 0, with a sum in (0, 1]; got {theta}.")
    return shares
