"""Bursts of equal rows, which are one observation as evidence and many as a share."""

import numpy as np
from scipy import stats

from .._core.rows import MOST_TWINS, Rows, row_keys

CHANCE = 0.01  # that any value of a batch without a burst is taken for one
MIN_GROWTH = 5.0  # a class may grow this much, and its values with it


def bursts(X: Rows, codes: np.ndarray) -> list[np.ndarray]:
    """For each value that the unlabelled rows repeat beyond chance, those rows; most first.

    In discrete data all values recur, so the labelled rows say how often is usual.
    """
    hidden, value = codes < 0, np.unique(row_keys(X), return_inverse=True)[1]
    labelled, copies = (
        np.bincount(value[kind], minlength=len(codes)) for kind in (~hidden, hidden)
    )
    usual = np.maximum(labelled, np.median(labelled[value[~hidden]]) - 1)
    ratio, tried = hidden.sum() / np.sum(~hidden), labelled + copies > MOST_TWINS
    found = np.flatnonzero(tried & (copies > MIN_GROWTH * ratio * labelled))
    chances = stats.binom.sf(copies[found] - 1, copies[found] + usual[found].round(), hidden.mean())
    found = found[chances * tried.sum() < CHANCE]
    found = found[np.argsort(-copies[found], kind="stable")]
    return [np.flatnonzero(hidden & (value == own)) for own in found]


def without_bursts(rows: int, repeats: list[np.ndarray]) -> np.ndarray:
    """The numbers of all rows but each burst's later ones."""
    return np.delete(np.arange(rows), np.concatenate([[], *(r[1:] for r in repeats)]).astype(int))
