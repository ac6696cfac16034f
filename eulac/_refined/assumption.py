"""Checking that the unlabelled rows contain the labelled rows' distribution."""

import warnings

import numpy as np

from .._core.exceptions import AssumptionWarning
from .._core.rows import Rows
from .._kernels.distances import squared_distances

CHANCE, MOST_LONELY = 0.002, 0.06
LEAST_THETA = 0.01


def warn_if_violated(
    X: Rows, codes: np.ndarray, shares: np.ndarray, classes: np.ndarray, per_class: bool
) -> None:
    """Under the assumption, a known row's neighbours are unlabelled in a fixed proportion."""
    if shares.sum() < LEAST_THETA:
        warnings.warn(
            "Almost no unlabelled row resembles a labelled one. Check that both have the same "
            "columns, units and preprocessing.",
            AssumptionWarning,
            stacklevel=4,
        )
        return
    labelled, hidden = np.flatnonzero(codes >= 0), np.flatnonzero(codes < 0)
    counts = np.bincount(codes[labelled])
    labelled_share = counts / (counts + np.maximum(shares * len(hidden), 1e-3))
    longest_run = np.log(CHANCE) / np.log(labelled_share)
    judged = labelled[:: -(-len(labelled) // 1000)]
    distances = squared_distances(X[judged], X)
    nearer = distances[:, labelled] < distances[:, hidden].min(axis=1, keepdims=True)
    lonely = nearer.sum(axis=1) - 1 > longest_run[codes[judged]]
    if lonely.mean() > MOST_LONELY and lonely.sum() >= 20:
        worst = classes.tolist()[np.bincount(codes[judged][lonely]).argmax()]
        advice = "" if per_class else " If only the classes' shares differ, allow for prior shift."
        warnings.warn(
            f"{lonely.mean():.0%} of the labelled rows, mostly of class {worst!r}, lie where no "
            "unlabelled row does. The known classes seem to have changed, so θ and the predictions "
            f"may be wrong.{advice}",
            AssumptionWarning,
            stacklevel=4,
        )
