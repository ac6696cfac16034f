"""Shares from out-of-sample scores that are high on known rows.

Augmented rows rarely score high, so above a cut the unlabelled rows are nearly all known, and
θ ≈ share of unlabelled rows above the cut ÷ share of labelled rows above it.
"""

import numpy as np

LEAST_THETA = 1e-3


def passing(scores: np.ndarray, cuts: np.ndarray) -> np.ndarray:
    """The share of scores at or above each cut."""
    return 1 - np.searchsorted(np.sort(scores), cuts) / len(scores)


def bounded(theta: float) -> float:
    return float(np.clip(theta, LEAST_THETA, 1))


def tail_ratio(margins: np.ndarray, hidden: np.ndarray, quantile: float) -> float:
    cut = np.quantile(margins[~hidden], quantile, method="lower")
    return bounded(np.mean(margins[hidden] >= cut) / np.mean(margins[~hidden] >= cut))


def class_tail_ratios(
    margins: np.ndarray, best: np.ndarray, codes: np.ndarray, quantile: float
) -> np.ndarray:
    """One ratio per known class, among the rows whose best known class it is."""
    shares = np.empty(codes.max() + 1)
    for code in range(len(shares)):
        own = np.where(best == code, margins, -np.inf)
        recognised = own[(codes == code) & (best == code)]
        # A class that is never recognised (one row, say) borrows the other classes' cut.
        reference = own[codes == code] if len(recognised) else margins[codes >= 0]
        cut = np.quantile(recognised if len(recognised) else reference, quantile, method="lower")
        shares[code] = np.mean(own[codes < 0] >= cut) / np.mean(reference >= cut)
    shares += 1e-9
    return shares * bounded(shares.sum()) / shares.sum()


def best_bin_ratio(margins: np.ndarray, hidden: np.ndarray) -> float:
    """The ratio at the cut where its upper confidence bound is least."""
    cuts = np.unique(margins[~hidden])
    labelled, unlabelled = passing(margins[~hidden], cuts), passing(margins[hidden], cuts)
    slack = 1.01 * sum(np.sqrt(np.log(4 / 0.1) / (2 * rows.sum())) for rows in (hidden, ~hidden))
    best = np.argmin((unlabelled + slack) / labelled)
    return bounded(unlabelled[best] / labelled[best])
