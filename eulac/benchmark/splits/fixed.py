"""A split that the data dictate: each role draws its rows from parts of the data set."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from pydantic import Field, model_validator

from ..keys import derive_seed
from ..record import Count, Names, Record, Share
from .classes import choose_known
from .design import Design, Split


class Roles(Record):
    """The parts that each role draws from. A part is a file, or a value of a column."""

    labelled: Names = Field(min_length=1)
    unlabelled: Names = Field([], description="By default, half of the test parts' rows.")
    test: Names = Field(min_length=1)
    labelled_share: Share | None = Field(
        None, description="Of each class, the share that is set aside, and labelled if known."
    )
    per_class: Count | None = Field(None, description="At most so many labelled rows a class.")
    keep_hidden: bool = Field(
        False, description="Hidden classes' rows are never set aside, and so all are unlabelled."
    )
    transductive: bool = Field(False, description="The test rows are the unlabelled rows.")

    @model_validator(mode="after")
    def _check_overlap(self) -> Self:
        unlabelled, test = set(self.unlabelled or self.test), set(self.test)
        if unlabelled != test and (self.transductive or unlabelled & test):
            raise ValueError(
                "unlabelled and test must name the same parts"
                + ("" if self.transductive else ", or none in common")
            )
        return self


def _rows_of(wanted: list[str], parts: np.ndarray, dataset: str) -> np.ndarray:
    present = np.unique(parts).tolist()
    for name in set(wanted) - set(present):
        raise ValueError(
            f"Data set {dataset} has no part {name!r}; it has {', '.join(present[:20])}."
        )
    return np.flatnonzero(np.isin(parts, wanted))


def _place_in_class(y: np.ndarray) -> np.ndarray:
    """For each row, how many of its class come before it."""
    order, places = np.argsort(y, kind="stable"), np.empty(len(y), int)
    places[order] = np.arange(len(y)) - np.searchsorted(y[order], y[order])
    return places


def _labelled(
    y: np.ndarray, source: np.ndarray, known: np.ndarray, roles: Roles, limit: int | None
) -> tuple[np.ndarray, np.ndarray]:
    """The labelled rows among the shuffled ``source``, and all that no other role may have."""
    classes = y[source]
    place, is_known = _place_in_class(classes), np.isin(classes, known)
    aside = (
        place < np.maximum(1, np.round(np.bincount(classes) * (roles.labelled_share or 1)))[classes]
    )
    chosen = np.flatnonzero(aside & is_known & (place < (roles.per_class or len(source))))
    # Each class's first row goes to the front, so that no limit loses a class.
    chosen = chosen[np.argsort(place[chosen] > 0, kind="stable")]
    labelled = source[chosen[: limit and max(limit, len(known))]]
    if roles.labelled_share is None:
        return labelled, labelled
    return labelled, source[aside & (is_known | (not roles.keep_hidden))]


def _test_count(rows: int, unlabelled: int | None, test: int | None) -> int:
    """Of a pool that two roles share: halves, unless their limits say otherwise."""
    if unlabelled and test:
        return min(test, rows * test // (unlabelled + test))
    return min(test, rows // 2) if test else rows - min(unlabelled or rows, rows // 2)


def draw_fixed(
    y: np.ndarray,
    parts: np.ndarray,
    roles: Roles,
    design: Design,
    key: tuple[int, str, int, int],
    names: Sequence[str] = (),
) -> Split:
    """``key`` is the seed, the data set, the configuration and the sample."""
    dataset, rng = key[1], np.random.default_rng(derive_seed(*key, "fixed"))
    source, unlabelled, test = (
        rng.permutation(_rows_of(wanted, parts, dataset))
        for wanted in (roles.labelled, roles.unlabelled or roles.test, roles.test)
    )
    candidates = np.unique(y[source])
    known = choose_known(design, candidates, len(candidates), names, key[:3])
    labelled, taken = _labelled(y, source, known, roles, design.labelled)
    for role, pool in ("unlabelled", unlabelled), ("test", test):
        of_known = pool[np.isin(y[pool], known)]
        if len(of_known) and np.isin(of_known, taken).all():
            raise ValueError(
                f"Data set {dataset}: every known row of the {role} parts would be labelled, which "
                "gives the answer away. Set labelled_share."
            )
    unlabelled, test = (pool[~np.isin(pool, taken)] for pool in (unlabelled, test))
    if roles.transductive:
        unlabelled = test = test[: design.unlabelled]
    elif set(roles.unlabelled or roles.test) == set(roles.test):
        test, unlabelled = np.split(test, [_test_count(len(test), design.unlabelled, design.test)])
    if not (len(unlabelled) and len(test)):
        raise ValueError(f"Data set {dataset} has too few rows for an unlabelled and a test set.")
    return Split(
        known, rng.permutation(labelled), unlabelled[: design.unlabelled], test[: design.test]
    )
