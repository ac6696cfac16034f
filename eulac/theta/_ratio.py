"""Shares from out-of-sample scores that are high on known rows.

Augmented rows rarely score high, so above a cut the unlabelled rows are nearly all known, and
θ ≈ share of unlabelled rows above the cut ÷ share of labelled rows above it.
"""

from collections.abc import Sequence

import numpy as np

LEAST_THETA = 1e-3
CONFIDENCE = 4.0  # standard errors; fewer would let noise pick the cut, and the ratio run low


def passing(scores: np.ndarray, cuts: np.ndarray) -> np.ndarray:
    """The share of scores at or above each cut."""
    return 1 - np.searchsorted(np.sort(scores), cuts) / len(scores)


def bounded(theta: float) -> float:
    return float(np.clip(theta, LEAST_THETA, 1))


def tail_ratio(
    labelled: np.ndarray, unlabelled: np.ndarray, quantiles: Sequence[float]
) -> tuple[float, float]:
    """The ratio and its standard error, cut at a quantile of the finite labelled scores.

    A low cut has little variance but lets augmented rows pass, so of several quantiles the one
    with the least upper confidence bound is taken.
    """
    cuts = np.quantile(labelled[np.isfinite(labelled)], quantiles, method="lower")
    kept = passing(labelled, cuts)
    ratios = passing(unlabelled, cuts) / kept
    known_rows = np.clip(ratios, 1 / len(unlabelled), 1) * len(unlabelled)
    errors = np.sqrt((1 - kept + 1 / len(labelled)) / kept * (1 / len(labelled) + 1 / known_rows))
    errors *= known_rows / len(unlabelled)
    best = np.argmin(ratios + CONFIDENCE * errors)
    return float(ratios[best]), float(errors[best])


def tail_ratios(
    margins: np.ndarray,
    best: np.ndarray,
    codes: np.ndarray,
    quantiles: Sequence[float],
    per_class: bool,
) -> np.ndarray:
    """Shares and their standard errors (2 × shares): θ, or one share per known class.

    A class's ratio is taken among the rows whose best known class it is.
    """
    if not per_class:
        return np.array([tail_ratio(margins[codes >= 0], margins[codes < 0], quantiles)]).T
    found = []
    for code in range(codes.max() + 1):
        own = np.where(best == code, margins, -np.inf)
        # A class that is never recognised (one row, say) borrows the other classes' cut.
        recognised = ((codes == code) & (best == code)).any()
        labelled = own[codes == code] if recognised else margins[codes >= 0]
        found.append(tail_ratio(labelled, own[codes < 0], quantiles))
    return np.array(found).T


def bounded_shares(shares: np.ndarray) -> np.ndarray:
    shares = np.maximum(shares, 1e-9)
    return shares / shares.sum() * bounded(shares.sum())


def best_bin_ratio(
    margins: np.ndarray, hidden: np.ndarray, weights: np.ndarray | None = None
) -> float:
    """Best bin estimation of θ from any score, as ``eulac.theta.BBE`` does from its own.

    It is the share of unlabelled rows above a cut over that of labelled rows, at the cut where its
    upper confidence bound is least.

    Parameters
    ----------
    margins : ndarray of shape (rows,)
        Out-of-sample scores that are high on known rows.
    hidden : ndarray of bool of shape (rows,)
        True on the unlabelled rows.
    weights : ndarray of shape (labelled rows,) or None, default=None
        The labelled rows' weights.

    Returns
    -------
    float
        From 0.001 to 1.
    """
    cuts, bins = np.unique(margins[~hidden], return_inverse=True)
    labelled, unlabelled = passing(margins[~hidden], cuts), passing(margins[hidden], cuts)
    if weights is not None:
        labelled = np.bincount(bins, weights)[::-1].cumsum()[::-1] / weights.sum()
    slack = 1.01 * sum(np.sqrt(np.log(4 / 0.1) / (2 * rows.sum())) for rows in (hidden, ~hidden))
    best = np.argmin((unlabelled + slack) / labelled)
    return bounded(unlabelled[best] / labelled[best])
