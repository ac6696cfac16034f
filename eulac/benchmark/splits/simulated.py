"""Simulated class shift: all three sets of rows come from one shuffled pool."""

import math
from collections.abc import Sequence

import numpy as np

from ..keys import derive_seed
from .classes import choose_known
from .design import Design, Split

LEAST_PART, LEAST_ROWS = 0.25, 10  # below either, a shrunk split is no longer the task asked for


def _class_shares(
    sizes: np.ndarray, is_known: np.ndarray, design: Design, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Each class's share of the labelled rows, and of the unlabelled and test rows."""
    theta = sizes[is_known].sum() / sizes.sum() if design.theta is None else design.theta
    labelled = (sizes * is_known).astype(float)
    known, augmented = labelled.copy(), sizes * ~is_known
    if design.new_classes is not None:
        augmented[rng.permutation(np.flatnonzero(~is_known))[design.new_classes :]] = 0
    if design.shift is not None:
        labelled = is_known.astype(float)  # equal, so that a ratio of 1 is no shift
        known[is_known] = rng.permutation(np.geomspace(1, design.shift, is_known.sum()))
    mixed = theta * known / known.sum() + (1 - theta) * augmented / augmented.sum()
    return labelled / labelled.sum(), mixed


def _apportion(total: int, shares: np.ndarray, order: np.ndarray, offset: float) -> np.ndarray:
    """Systematic rounding: a class worth 0.2 rows gets one in a fifth of the samples."""
    counts = np.empty(len(shares), int)
    counts[order] = np.diff(np.floor((total * shares[order]).cumsum() + offset), prepend=0)
    return counts


def draw_split(
    y: np.ndarray,
    design: Design,
    seed: int,
    dataset: str,
    configuration: int,
    sample: int,
    names: Sequence[str] = (),
) -> Split:
    """Three disjoint sets of rows, shrunk in proportion where a class has too few."""
    assert design.labelled and design.unlabelled and design.test
    sizes = np.bincount(y)
    known = choose_known(
        design,
        np.arange(len(sizes)),
        math.ceil(len(sizes) / 2),
        names,
        (seed, dataset, configuration),
    )
    if len(known) == len(sizes):
        raise ValueError(
            f"Data set {dataset} has {len(sizes)} class(es), too few for {len(known)} known and at "
            "least one augmented."
        )
    is_known = np.isin(np.arange(len(sizes)), known)
    rng = np.random.default_rng(derive_seed(seed, dataset, configuration, sample))
    pools = [rng.permutation(np.flatnonzero(y == number)) for number in range(len(sizes))]
    offsets, order = rng.uniform(1e-6, 1 - 1e-6, 3), np.argsort(~is_known, kind="stable")
    labelled_shares, shares = _class_shares(sizes, is_known, design, rng)

    demand = design.labelled * labelled_shares + (design.unlabelled + design.test) * shares
    scale = min(1.0, (sizes[demand > 0] / demand[demand > 0]).min())
    n_test, n_unlabelled, n_labelled = (
        _apportion(max(1, int(total * scale)), wanted, order, offset)
        for total, wanted, offset in zip(
            (design.test, design.unlabelled, design.labelled),
            (shares, shares, labelled_shares),
            offsets,
            strict=True,
        )
    )
    n_test = np.minimum(n_test, sizes - is_known)
    n_unlabelled = np.minimum(n_unlabelled, sizes - is_known - n_test)
    for empty in np.flatnonzero(is_known & (n_labelled == 0)):
        n_labelled[n_labelled.argmax()] -= n_labelled.max() > 1
        n_labelled[empty] = 1
    n_labelled = np.minimum(n_labelled, sizes - n_test - n_unlabelled)

    def take(first: np.ndarray, counts: np.ndarray) -> np.ndarray:
        parts = [pool[at : at + n] for pool, at, n in zip(pools, first, counts, strict=True)]
        return rng.permutation(np.concatenate(parts))  # the order must not betray the class

    # Test rows come from the front of each pool and labelled rows from its back, so both stay
    # the same rows when an experiment varies another size.
    test = take(np.zeros_like(sizes), n_test)
    return Split(known, take(sizes - n_labelled, n_labelled), take(n_test, n_unlabelled), test)


def check_sizes(y: np.ndarray, split: Split, design: Design, names: Sequence[str]) -> None:
    """Refuse a split that shrank for want of one class's rows, or to almost nothing.

    A small data set may well give fewer rows than were asked for, if it gives most of its own.
    """
    roles = split.labelled, split.unlabelled, split.test
    asked = np.array([design.labelled, design.unlabelled, design.test])
    got, sizes = np.array([len(rows) for rows in roles]), np.bincount(y)
    used = np.bincount(y[np.concatenate(roles)], minlength=len(sizes))
    possible = min(asked.sum(), sizes[used > 0].sum())
    if got.sum() < LEAST_PART * possible or (got < np.minimum(asked, LEAST_ROWS)).any():
        scarce = int(np.argmax(used / sizes))
        raise ValueError(
            f"class {names[scarce]!r} has {sizes[scarce]:,} row(s), which leaves "
            f"{' + '.join(map(str, got))} of the {' + '.join(map(str, asked))} labelled, "
            "unlabelled and test rows asked for."
        )
