"""The tasks on which the fit under drift is developed.

None is a task of the drift track: they hide other digits and attacks, pair other gas batches, and
take the pancreas the other way round. They do share its data sets.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from .data import Data
from .simulated_drift import KINDS, drifted, moved_clusters

GAS_PAIRS = "1>3 2>1 3>2 2>45 3>45 45>3 45>6 6>45 6>3 89>6 8>9 9>8 12>3 23>45 3>1 45>2 1>45 2>6"
SIMULATED_ON = (
    "pendigits A,optdigits A,usps A,satimage,segment,letter,mnist,fashion-mnist,shuttle,banking,"
    "clinc,stackoverflow"
)


class Task(NamedTuple):
    family: str
    X: np.ndarray  # the labelled rows, then the unlabelled ones
    known: np.ndarray  # the former's classes
    truth: np.ndarray  # the latter's, with -1 for a new one


def tasks(sets: dict[str, Data], seed: int) -> Iterator[Task]:
    rng = np.random.default_rng(1000 + seed)
    for family in (_writers, _gases, _cells, _traffic, _simulated, _clusters, _old_attacks):
        yield from family(sets, rng)


def _task(
    family: str,
    source: Data,
    target: Data,
    hidden: Sequence[int] | np.ndarray,
    rng: np.random.Generator,
    labelled: int = 1000,
    new_share: float = 1,
) -> Task:
    """``new_share`` is an upper limit."""
    source = source.where(rng.permutation(np.flatnonzero(~np.isin(source.y, hidden)))[:labelled])
    classes, known = np.unique(source.y, return_inverse=True)
    truth = np.where(np.isin(target.y, classes), np.searchsorted(classes, target.y), -1)
    old, new = np.flatnonzero(truth >= 0), rng.permutation(np.flatnonzero(truth < 0))
    rows = rng.permutation(np.r_[old, new[: int(len(old) * new_share / (1.001 - new_share))]])
    rows = rows[: min(1000, max(len(rows) // 2, 200))]
    return Task(family, np.vstack([source.X, target.X[rows]]), known, truth[rows])


def _some_classes(data: Data, shares: list[float], rng: np.random.Generator) -> np.ndarray:
    classes = np.unique(data.y)
    count = min(len(classes) - 1, int(np.ceil(rng.choice(shares) * len(classes))))
    return rng.choice(classes, count, replace=False)


def _writers(sets: dict[str, Data], rng: np.random.Generator) -> Iterator[Task]:
    for name in ("pendigits", "optdigits", "usps"):
        for number in range(8):
            source, target = (sets[f"{name} {part}"] for part in ("BA", "AB")[number % 2])
            count = 0 if number in (0, 2) else rng.choice([1, 2, 2, 4])
            hidden = rng.choice([0, 1, 2, 4, 5, 6, 8, 9], count, replace=False)
            yield _task("digits", source, target, hidden, rng, 1000, rng.choice([1, 1, 1, 0.05]))


def _gases(sets: dict[str, Data], rng: np.random.Generator) -> Iterator[Task]:
    for pair in GAS_PAIRS.split():
        source, target = (
            Data(*map(np.concatenate, zip(*(sets[f"gas {b}"] for b in side), strict=True)))
            for side in pair.split(">")
        )
        yield _task("gas", source, target, [], rng, 1200, 0)
        for gas in rng.choice(np.arange(1, 6), 2, replace=False):
            yield _task("gas", source, target, [gas], rng, 1200)


def _cells(sets: dict[str, Data], rng: np.random.Generator) -> Iterator[Task]:
    wang, xin = sets["wang"], sets["xin"]
    for hidden in [[], *([kind] for kind in np.unique(xin.y))]:
        source = wang if rng.random() < 0.5 else wang.where(np.isin(wang.y, xin.y))
        yield _task("cells", source, xin, hidden, rng)


def _traffic(sets: dict[str, Data], rng: np.random.Generator) -> Iterator[Task]:
    source, target = sets["nsl-kdd B"], sets["nsl-kdd A"]
    attacks = np.flatnonzero(np.bincount(target.y) > 150)[1:]
    for number, count in enumerate((0, 1, 2, 3, 3)):
        rows = rng.permutation(len(source.y))
        classes = np.unique(target.y if number % 2 else source.y)
        few = source.where(np.concatenate([rows[source.y[rows] == c][:80] for c in classes]))
        yield _task("traffic", few, target, rng.choice(attacks, count, replace=False), rng, 1500)


def _simulated(sets: dict[str, Data], rng: np.random.Generator) -> Iterator[Task]:
    for kind in KINDS:
        for name in rng.choice(SIMULATED_ON.split(","), 9, replace=False):
            data = sets[name].where(rng.permutation(len(sets[name].y))[:5000])
            first = np.arange(len(data.y)) < 0.4 * len(data.y)
            source, target = drifted(kind, data.where(first), data.where(~first), rng)
            hidden = _some_classes(source, [0, 0.1, 0.2, 0.2, 0.5], rng)
            labelled, share = rng.choice([300, 500, 1000]), rng.choice([0.9, 0.9, 0.9, 0.06])
            yield _task("simulated", source, target, hidden, rng, labelled, share)


def _clusters(sets: dict[str, Data], rng: np.random.Generator) -> Iterator[Task]:
    for _ in range(20):
        source, target = moved_clusters(rng)
        yield _task("clusters", source, target, _some_classes(source, [0, 0.1, 0.1, 0.3], rng), rng)


def _old_attacks(sets: dict[str, Data], rng: np.random.Generator) -> Iterator[Task]:
    """The test file without its own new attacks, and with old ones hidden instead."""
    source, target = sets["nsl-kdd A"], sets["nsl-kdd B"]
    target = target.where(np.isin(target.y, source.y))
    attacks = np.flatnonzero(np.bincount(target.y) > 100)[1:]
    for count in (0, 2, 3, 3, 4):
        rows = rng.permutation(len(source.y))
        few = np.concatenate([rows[source.y[rows] == c][:120] for c in np.unique(source.y)])
        hidden = rng.choice(attacks, count, replace=False)
        yield _task("traffic", source.where(few), target, hidden, rng, 1500)
