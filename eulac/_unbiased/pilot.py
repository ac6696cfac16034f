"""A part of a large problem that is small enough to search for λ and γ exactly."""

from typing import NamedTuple

import numpy as np

from .._core.rows import Rows, block_slices, subsample
from .._kernels.distances import squared_distances
from .._kernels.landmarks import MOST_EXACT_ROWS
from . import exact

LEAST_CLASS_ROWS = 5  # with fewer, leaving one out says little about the whole class
MOST_CLASSES = 80


class Pilot(NamedTuple):
    rows: np.ndarray
    codes: np.ndarray
    shares: np.ndarray
    part: float  # the share of the risk that it stands for, by which its λ must be scaled


def search(
    X: Rows,
    codes: np.ndarray,
    shares: np.ndarray,
    loss: str,
    lam: float | None,
    gamma: float | None,
    most: int,
    rng: np.random.Generator,
) -> tuple[float, float]:
    """λ and γ for all rows, with whichever is None chosen on about ``most`` of them."""
    rows, local_codes, local_shares, part = draw_pilot(X, codes, shares, most, rng)
    # More rows need less smoothing.
    scale = part * min(1.0, len(rows) / (part * len(codes))) ** 0.5
    hedge = len(codes) > most >= MOST_EXACT_ROWS
    found, gamma = exact.select(
        X[rows], local_codes, local_shares, loss, lam and lam / scale, gamma, rng, hedge
    )
    return lam or found * scale, gamma


def draw_pilot(
    X: Rows, codes: np.ndarray, shares: np.ndarray, most: int, rng: np.random.Generator
) -> Pilot:
    """A sample of all classes or, if that would thin them too much, of some classes' region."""
    rows = subsample(codes, most, rng)
    thin = np.sum(codes[rows] >= 0) < min(LEAST_CLASS_ROWS * len(shares), np.sum(codes >= 0))
    if not thin or len(shares) <= MOST_CLASSES:
        return Pilot(rows, codes[rows], shares, 1.0)

    chosen = np.sort(rng.choice(len(shares), MOST_CLASSES, replace=False))
    labelled, hidden = rows[codes[rows] >= 0], np.flatnonzero(codes < 0)
    hidden = np.sort(rng.permutation(hidden)[: most * len(shares) // MOST_CLASSES])
    nearest = np.concatenate(
        [
            squared_distances(X[hidden[block]], X[labelled]).argmin(axis=1)
            for block in block_slices(len(hidden))
        ]
    )
    inside = hidden[np.isin(codes[labelled[nearest]], chosen)]
    if len(inside) < MOST_CLASSES or not shares[chosen].any():
        return Pilot(rows, codes[rows], shares, 1.0)
    region = np.union1d(np.flatnonzero(np.isin(codes, chosen)), inside)
    renumbered = np.where(codes[region] < 0, -1, np.searchsorted(chosen, codes[region]))
    kept, part = subsample(renumbered, most, rng), len(inside) / len(hidden)
    local = shares[chosen] / max(part, shares[chosen].sum())
    return Pilot(region[kept], renumbered[kept], local, part)
