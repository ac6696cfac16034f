"""Carrying the labelled rows over to the unlabelled ones, by a gain and an offset per column."""

import numpy as np

from ..._drift.columns import class_moments
from ..settings import DEFAULTS


def bridged(own: np.ndarray, others: np.ndarray) -> np.ndarray:
    """``own``, with the columns that share no range with ``others`` moved onto them."""
    apart = (own.min(axis=0) > others.max(axis=0)) | (own.max(axis=0) < others.min(axis=0))
    # Not the median, which jumps from one class to another with their shares.
    before, after = (np.quantile(rows[:, apart], [0.1, 0.9], axis=0) for rows in (own, others))
    own = own.copy()
    own[:, apart] += (after - before).mean(axis=0)
    return own


def anchored(own: np.ndarray, others: np.ndarray) -> np.ndarray:
    """The columns that often hold one value, the same in both samples, as counts and flags do.

    A gain or an offset would have moved that value, so what changes there is not the instrument.
    """
    values = own.min(axis=0), np.median(own, axis=0), own.max(axis=0)
    shares = [np.minimum((own == v).mean(axis=0), (others == v).mean(axis=0)) for v in values]
    return np.max(shares, axis=0) >= DEFAULTS.anchor_share


def aligned(
    own: np.ndarray,
    others: np.ndarray,
    weights: tuple[np.ndarray, np.ndarray],
    origin: np.ndarray,
    unit: np.ndarray,
) -> np.ndarray:
    """``own``, with the mean and spread that ``others`` have in the same mixture of classes.

    ``weights`` say how far each row counts for each class, so new rows and shares have no say.
    The moments are taken of compressed values, where outliers have little.
    """
    moments = [
        class_moments(np.arcsinh((rows - origin) / unit), counts)
        for rows, counts in zip((own, others), weights, strict=True)
    ]
    common = 1 / (1 / moments[0][0] + 1 / moments[1][0])
    if common.sum() < 2:
        return own
    mixture = common / (common + 8)
    mixture /= mixture.sum()
    before, after = (mixture @ means for _, means, _ in moments)
    spreads = [
        mixture @ ((means - centre) ** 2 + variances)
        for (_, means, variances), centre in zip(moments, (before, after), strict=True)
    ]
    floor = 0.01 * spreads[0].mean() + 1e-12
    gain = np.sqrt((spreads[1] + floor) / (spreads[0] + floor)) * np.cosh(after) / np.cosh(before)
    gain = gain.clip(1 / DEFAULTS.max_column_gain, DEFAULTS.max_column_gain)
    return (own - origin - unit * np.sinh(before)) * gain + origin + unit * np.sinh(after)
