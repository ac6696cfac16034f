"""A bounded sample of both kinds of row, and a space in which their distances mean something."""

import numpy as np
from scipy import sparse
from sklearn.utils.extmath import randomized_svd

from .._core.rows import Rows, twin_groups

MOST_DENSE_COLUMNS = 2000  # wider sparse rows, such as counts of words, stay sparse


def drawn(
    codes: np.ndarray, most: int, rng: np.random.Generator, even_classes: bool = False
) -> np.ndarray:
    """Sorted indices of about ``most`` rows, as evenly of both kinds as the data allow.

    The classes keep their shares or, with ``even_classes``, only the largest are thinned.
    """
    labelled, hidden = np.flatnonzero(codes >= 0), np.flatnonzero(codes < 0)
    room = min(len(labelled), max(most // 2, most - len(hidden)))
    labelled = rng.permutation(labelled)
    labelled = labelled[np.argsort(codes[labelled], kind="stable")]
    own = codes[labelled]
    rank = np.arange(len(own)) - np.searchsorted(own, own)
    # Each class's first row is kept either way.
    if even_classes:
        kept = rank <= np.sort(rank)[room - 1]
    else:
        kept = rank < np.bincount(own)[own] * room / len(own)
    hidden = rng.choice(hidden, min(len(hidden), most - room), replace=False)
    return np.sort(np.r_[labelled[kept], hidden])


def as_floats(rows: Rows) -> Rows:
    if sparse.issparse(rows) and rows.shape[1] <= MOST_DENSE_COLUMNS:
        rows = rows.toarray()
    return rows.astype(float)


def without_copies(rows: Rows, codes: np.ndarray) -> np.ndarray:
    """Indices that keep one of each labelled row's copies, and one of each unlabelled row's."""
    return np.sort(np.unique(2 * twin_groups(rows) + (codes < 0), return_index=True)[1])


def scales(rows: Rows) -> tuple[np.ndarray, np.ndarray]:
    """Each column's middle, and half the range of all but its outliers."""
    if sparse.issparse(rows):
        return np.zeros(rows.shape[1]), np.full(rows.shape[1], abs(rows).max() or 1.0)
    some = np.sort(rows[:: -(-len(rows) // 1000)], axis=0)
    lowest, low, middle, high, highest = some[
        np.round(np.array([0.01, 0.1, 0.5, 0.9, 0.99]) * (len(some) - 1)).astype(int)
    ]
    # In a column that is mostly constant, the outliers are the signal.
    width = np.where(high > low, highest - lowest, np.ptp(rows, axis=0))
    return middle, np.where(width > 0, width / 2, 1.0)


def compressed(rows: Rows, origin: np.ndarray, unit: np.ndarray) -> Rows:
    """Columns of like size, with far values drawn in."""
    return rows / unit[0] if sparse.issparse(rows) else np.arcsinh((rows - origin) / unit)


def leading_directions(rows: Rows, most: int) -> np.ndarray:
    """A matrix that keeps the principal directions, which drops much noise from wide data."""
    if rows.shape[1] <= most:
        return np.eye(rows.shape[1])
    rows = rows if sparse.issparse(rows) else rows - rows.mean(axis=0)
    rank = min(most, rows.shape[0])
    directions = randomized_svd(rows.astype(np.float32), rank, n_iter=2, random_state=0)[2]
    return directions.T.astype(float)


def smallest(distances: np.ndarray, count: int) -> np.ndarray:
    """The columns of each row's ``count`` least values, least first."""
    count = min(count, distances.shape[1])
    found = np.argpartition(distances, count - 1, axis=1)[:, :count]
    return np.take_along_axis(found, np.take_along_axis(distances, found, 1).argsort(axis=1), 1)
