"""Seeds for the estimators inside an estimator."""

import random
import sys
from typing import Any

import numpy as np


def child_seed(rng: np.random.Generator) -> int:
    """A child stream ignores earlier draws, so methods with one seed can share an estimate."""
    return int(rng.spawn(1)[0].integers(2**31))


def seed_parts(model: Any, seed: int) -> None:
    """Fill each ``random_state`` that is None: the model's own with ``seed``, then its parts'."""
    params = model.get_params() if hasattr(model, "get_params") else {}
    unset = [
        key
        for key, value in params.items()
        if value is None and key.rpartition("__")[2] == "random_state"
    ]
    for offset, key in enumerate(sorted(unset, key=len)):
        model.set_params(**{key: seed + offset})
    folds = params.get("cv")  # a splitter has no get_params
    if getattr(folds, "shuffle", True) and getattr(folds, "random_state", 0) is None:
        params["cv"].random_state = seed


def seed_global_generators(seed: int) -> None:
    """For a method that takes no ``random_state``, or holds a part that was given none."""
    random.seed(seed)
    np.random.seed(seed)  # noqa: NPY002
    if torch := sys.modules.get("torch"):
        torch.manual_seed(seed)
