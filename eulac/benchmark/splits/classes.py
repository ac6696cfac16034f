"""Choosing the known classes."""

import math
from collections.abc import Sequence

import numpy as np

from ..keys import derive_seed
from .design import Classes, Design


def known_classes(
    classes: int, known: int, seed: int, dataset: str, configuration: int
) -> np.ndarray:
    """Configurations are drawn without replacement, and repeat once all have been used."""
    rng = np.random.default_rng(derive_seed(seed, dataset, "classes"))
    drawn: dict[tuple[int, ...], None] = {}
    while len(drawn) <= configuration % math.comb(classes, known):
        drawn[tuple(sorted(rng.choice(classes, known, replace=False)))] = None
    return np.array(list(drawn)[-1])


def class_names(classes: np.ndarray) -> list[str]:
    """As a config spells them: LIBSVM's label 3.0 is "3"."""
    return [
        str(int(name)) if isinstance(name, float) and name.is_integer() else str(name)
        for name in classes.tolist()
    ]


def _numbers(wanted: list[str], names: Sequence[str], dataset: str) -> np.ndarray:
    for name in set(wanted) - set(names):
        some = ", ".join(names[:20]) + (", …" if len(names) > 20 else "")
        raise ValueError(f"Data set {dataset} has no class {name!r}; it has {some}.")
    return np.flatnonzero(np.isin(names, wanted))


def _count(wanted: int | float, classes: int) -> int:
    return wanted if isinstance(wanted, int) else max(1, round(wanted * classes))


def choose_known(
    design: Design,
    candidates: np.ndarray,
    usual: int,
    names: Sequence[str],
    key: tuple[int, str, int],
) -> np.ndarray:
    """Some of the ``candidates``; ``key`` is the seed, the data set and the configuration."""
    dataset = key[1]
    wanted: Classes = usual if design.known is None else design.known
    if isinstance(design.hidden, list):
        known = np.setdiff1d(candidates, _numbers(design.hidden, names, dataset))
    elif isinstance(wanted, list):
        known = _numbers(wanted, names, dataset)
    else:
        count = _count(wanted, len(candidates))
        if design.hidden is not None:
            count = len(candidates) - _count(design.hidden, len(candidates))
        if not 0 < count <= len(candidates):
            raise ValueError(
                f"Data set {dataset} has {len(candidates)} class(es) to label, so {count} cannot "
                "be known."
            )
        known = candidates[known_classes(len(candidates), count, *key)]
    for number in np.setdiff1d(known, candidates):
        raise ValueError(f"Data set {dataset} has no row of class {names[number]!r} to label.")
    if not len(known):
        raise ValueError(f"Data set {dataset} has no class left that is known.")
    return known
