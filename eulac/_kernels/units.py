"""Columns in different units, of which a kernel would see only the widest."""

import numpy as np
from scipy import sparse

from .._core.labels import one_hot
from .._core.rows import Rows, subsample, twin_groups
from .distances import median_squared_distance, squared_distances
from .ridge import ExactRidge

ALIKE_RANGES = 2.0  # ranges within this factor count as one unit
SAMPLE_ROWS, WIDTH, RIDGE = 800, 3.0, 1.0
MIN_GAIN = 0.03  # of the held-out error; pixels and embeddings gain less, and stay as they are


def column_ranges(X: Rows) -> np.ndarray:
    """Each column's range. A constant column takes the widest."""
    low, high = (end.toarray() if sparse.issparse(end) else end for end in (X.min(0), X.max(0)))
    ranges = np.ravel(high).astype(float) - np.ravel(low)
    return np.where(ranges > 0, ranges, ranges.max() or 1.0)


def column_units(X: Rows, codes: np.ndarray) -> np.ndarray | None:
    """The ranges to divide by, or None where the columns serve about as well as they are.

    A small kernel ridge judges both ways. Its unlabelled rows aim at 0, so a column counts if it
    shows either a known class or a new one.
    """
    ranges = column_ranges(X)
    if ranges.max() <= ALIKE_RANGES * ranges.min():
        return None
    sample = subsample(codes, SAMPLE_ROWS, np.random.default_rng(0))
    rows, targets = X[sample].astype(float), one_hot(codes[sample], codes.max() + 1)
    as_given, scaled = (held_out_error(own, targets) for own in (rows, in_units(rows, ranges)))
    return ranges if scaled < (1 - MIN_GAIN) * as_given else None


def held_out_error(rows: Rows, targets: np.ndarray) -> float:
    gamma = WIDTH / median_squared_distance(rows)
    ridge = ExactRidge(rows, squared_distances(rows), gamma, RIDGE, twin_groups(rows))
    return float(np.sum((ridge.held_out(targets) - targets) ** 2))


def in_units(X: Rows, units: np.ndarray | None) -> Rows:
    if units is None:
        return X
    return sparse.csr_matrix(X) @ sparse.diags(1 / units) if sparse.issparse(X) else X / units
