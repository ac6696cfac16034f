"""Ways in which a target sample may differ from its source."""

import numpy as np
from sklearn.cluster import KMeans

from .data import Data

KINDS = ("gain", "gain", "offset", "class", "noise", "mix", "part")


def drifted(kind: str, source: Data, target: Data, rng: np.random.Generator) -> tuple[Data, Data]:
    X, y = target.X.copy(), target.y
    spread, width = source.X.std(axis=0), X.shape[1]
    if kind == "gain":
        size = rng.choice([0.07, 0.15, 0.15, 0.3, 0.5])
        X *= (1 + size * rng.normal(size=width)).clip(0.2)
        X += size * spread * rng.normal(size=width)
    elif kind == "offset":
        X += rng.choice([0.3, 0.6, 1.2]) * spread * rng.normal(size=width)
    elif kind == "class":  # some or all classes move, each its own way
        size, share = rng.choice([0.2, 0.4, 0.6]), rng.choice([0.3, 1, 1])
        for code in np.unique(y)[rng.random(len(np.unique(y))) < share]:
            own = X[y == code] - X[y == code].mean(axis=0)
            along = rng.normal(size=len(own)) @ own / np.sqrt(len(own))
            X[y == code] += size * (along + own.std(axis=0) * rng.normal(size=width))
    elif kind == "noise":
        X += rng.choice([0.15, 0.3, 0.5]) * spread * rng.normal(size=X.shape)
    elif kind == "mix":  # columns leak into each other
        standard = ((X - source.X.mean(axis=0)) / np.where(spread > 0, spread, 1)).clip(-4, 4)
        leak = rng.normal(size=(width, width)) / np.sqrt(width)
        X += rng.choice([0.2, 0.4]) * standard @ leak * spread
    target = Data(X, y)
    if kind == "part":
        source, target = _without_parts(source, target)
    if rng.random() < 0.3:  # the shares change too, and a class may vanish
        kept = np.exp(rng.uniform(-2.2, 0, y.max() + 1))
        kept[rng.integers(len(kept))] *= rng.random() < 0.7
        target = target.where(rng.random(len(target.y)) < kept[target.y] / kept.max())
    return source, target


def _without_parts(source: Data, target: Data) -> tuple[Data, Data]:
    """Each sample lacks parts of each class that the other has."""
    in_source, in_target = np.ones(len(source.y), bool), np.ones(len(target.y), bool)
    for code in np.unique(target.y):
        own, others = source.y == code, target.y == code
        if own.sum() >= 12:
            parts = KMeans(6, n_init=1, max_iter=5, random_state=0).fit(source.X[own])
            in_source[own] = parts.labels_ != 0
            in_target[others] = ~np.isin(parts.predict(target.X[others]), [1, 2])
    return source.where(in_source), target.where(in_target)


def moved_clusters(rng: np.random.Generator) -> tuple[Data, Data]:
    """Round clusters that move together or apart, by up to 0.4 of their least distance."""
    width, classes = rng.choice([2, 2, 3, 5, 10, 30]), int(rng.integers(2, 7))
    while True:
        centres = rng.normal(size=(classes, width))
        gaps = np.linalg.norm(centres[:, None] - centres, axis=2)[np.triu_indices(classes, 1)]
        if gaps.min() > 0.45 * np.median(gaps):
            break
    gap = rng.choice([6, 8, 12])
    centres = centres * gap / gaps.min() + rng.choice([0, 10])
    steps = rng.normal(size=(rng.choice([classes, 1]), width))
    steps *= rng.choice([0.15, 0.25, 0.4]) * gap / np.linalg.norm(steps, axis=1, keepdims=True)
    size = rng.choice([40, 100, 200])

    def sample(middles: np.ndarray, rows: int) -> Data:
        y = np.repeat(np.arange(classes), rows)
        return Data(middles[y] + rng.normal(size=(len(y), width)), y)

    return sample(centres, size), sample(centres + steps, 2 * size)
