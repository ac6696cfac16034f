"""Checking that the unlabelled rows contain the labelled rows' distribution."""

import warnings

import numpy as np

from .._core.exceptions import AssumptionWarning
from .._core.rows import Rows, subsample, twin_groups
from .._kernels.distances import squared_distances
from .decision import Fit
from .views import View

CHANCE, MOST_LONELY = 0.002, 0.06
LEAST_THETA = 0.01


def check_assumption(
    X: Rows,
    codes: np.ndarray,
    fit: Fit,
    classes: np.ndarray,
    per_class: bool,
    rng: np.random.Generator,
) -> None:
    chosen, view = subsample(codes, 4000, rng), fit.decision.support[0]
    rows, codes = view(X[chosen].astype(float)), codes[chosen]
    rows = View(np.zeros(rows.shape[1]), np.ones(rows.shape[1])).reduced(rows, 0)(rows)
    distinct = np.unique([twin_groups(X[chosen]), codes], axis=1, return_index=True)[1]
    warn_if_violated(rows[distinct], codes[distinct], fit.class_shares, classes, per_class)


def warn_if_violated(
    X: Rows, codes: np.ndarray, shares: np.ndarray, classes: np.ndarray, per_class: bool
) -> None:
    """Under the assumption, a known row's neighbours are unlabelled in a fixed proportion."""
    if shares.sum() < LEAST_THETA:
        warnings.warn(
            "Almost no unlabelled row resembles a labelled one. Check that both have the same "
            "columns, units and preprocessing.",
            AssumptionWarning,
            stacklevel=5,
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
            stacklevel=5,
        )
