"""The batches that the owner of a classifier meets: five kinds with nothing new, and two with."""

import numpy as np

from ..keys import derive_seed
from .design import Design, Split

KINDS = ("none", "mix", "surge", "few", "copies", "new", "rare")
LEAST_LABELLED, MOST_SHARE = 25, 0.55  # of a class that can be drawn
THINNEST, SURGE, FEW, COPIES, RARE = 0.2, 5, 5, 0.1, 0.05


def _drawn_class(
    y: np.ndarray, labelled: np.ndarray, seed: int, dataset: str, configuration: int
) -> int:
    """Configurations take the classes in turn, in an order that the data set's name decides."""
    sizes = np.bincount(y)
    order = np.random.default_rng(derive_seed(seed, dataset, "classes")).permutation(len(sizes))
    enough = np.bincount(y[labelled], minlength=len(sizes)) >= LEAST_LABELLED
    eligible = order[(enough & (sizes < MOST_SHARE * len(y)))[order]]
    if not len(eligible):
        raise ValueError(
            f"Data set {dataset} has no class with at least {LEAST_LABELLED} labelled rows and "
            f"under {MOST_SHARE:.0%} of all rows."
        )
    return eligible[configuration % len(eligible)]


def _thinned(rows: np.ndarray, of_class: np.ndarray, count: int) -> np.ndarray:
    """The ``rows``, with only the first ``count`` of those in the class."""
    return rows[~of_class | (of_class.cumsum() <= count)]


def draw_batch(
    y: np.ndarray, design: Design, seed: int, dataset: str, configuration: int, sample: int
) -> Split:
    """Every kind of one trial starts from the same rows and class. The batch is also the test."""
    rng = np.random.default_rng(derive_seed(seed, dataset, configuration, sample, "batch"))
    labelled, batch = np.array_split(rng.permutation(len(y)), 2)
    labelled, batch = labelled[: design.labelled], batch[: design.unlabelled]
    batch = batch[np.isin(y[batch], y[labelled])]  # a tiny class must not be new by accident

    if (kind := design.batch) == "mix":
        classes = rng.permutation(np.unique(y[batch]))
        for number, rate in zip(classes, np.linspace(1, THINNEST, len(classes)), strict=True):
            batch = _thinned(batch, y[batch] == number, round(rate * np.sum(y[batch] == number)))
    elif kind == "copies":
        batch[: round(COPIES * len(batch))] = batch[0]
    elif kind != "none":
        drawn = _drawn_class(y, labelled, seed, dataset, configuration)
        own = y[labelled] == drawn
        kept = {"surge": own.sum() // SURGE, "few": FEW}.get(str(kind), 0)
        labelled = _thinned(labelled, own, kept)
        if kind == "rare":
            others = np.sum(y[batch] != drawn)
            batch = _thinned(batch, y[batch] == drawn, int(others * RARE / (1 - RARE)))
    # Thinning keeps a class's first rows, and the order must not betray it.
    labelled, batch = rng.permutation(labelled), rng.permutation(batch)
    return Split(np.unique(y[labelled]), labelled, batch, batch)
