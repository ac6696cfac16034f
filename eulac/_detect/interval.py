"""The interval for the new share, where the known classes lie in place.

Its lower end needs no further assumption. Its upper end cannot do without one, as a new class may
look like a known one: it assumes that a new class is about as distinct as the known ones are.
"""

import numpy as np

from .mixture import MixtureFit
from .settings import Settings

Z = 1.96
MIN_CLASS_ROWS = 10  # labelled; fewer say little of how distinct a class is


def visibility(class_scores: np.ndarray, codes: np.ndarray, settings: Settings) -> float:
    """How distinct the known classes are, from 0 to 1.

    It is the mean share of a class's rows whose held-out score for it exceeds that of 98% of the
    other classes' rows.
    """
    if not settings.uses("visibility"):
        return 1.0
    labelled = np.flatnonzero(codes >= 0)
    scores, codes, sizes = class_scores[labelled], codes[labelled], np.bincount(codes[labelled])
    if len(sizes) == 1:
        return settings.lone_visibility
    shares = [
        np.mean(own[codes == code] > np.quantile(own[codes != code], settings.visible_specificity))
        for code, own in enumerate(scores.T)
    ]
    return float(np.average(shares, weights=np.minimum(sizes / MIN_CLASS_ROWS, 1) ** 2))


def ends(
    fit: MixtureFit,
    common: MixtureFit,
    hidden: np.ndarray,
    visible: float,
    proven: bool,
    settings: Settings,
) -> tuple[float, float]:
    """``common`` is the fit in which no known class has grown, so that all excess is new.

    That is plausible beside a proven class, and as far as the known classes overlap.
    """
    high, if_none_grew = (
        _upper_end(own, hidden, visible, proven, settings) for own in (fit, common)
    )
    high += max(0, if_none_grew - high) * (1 if proven else min(1, 2 * (1 - visible)))
    return _lower_end(fit, hidden, settings) if proven else 0.0, high


def _lower_end(fit: MixtureFit, hidden: np.ndarray, settings: Settings) -> float:
    """For a proven class. Near 0 the margin is taken on a log scale, so the end stays above it."""
    share, margin = _share_and_margin(fit, hidden)
    margin = np.hypot(
        margin, share * settings.unseen_rows / np.sum(~hidden)
    ) + settings.doubt_allowance * fit.spread(hidden)
    return float(max(share - margin, share * np.exp(-2 * min(margin / share, 3))))


def _upper_end(
    fit: MixtureFit, hidden: np.ndarray, visible: float, proven: bool, settings: Settings
) -> float:
    """What was seen and what chance may hide, over the part of a new class that would be seen."""
    share, margin = _share_and_margin(fit, hidden)
    smaller = min(hidden.sum(), np.sum(~hidden))
    hiding = settings.unseen_rows / smaller + settings.doubt_allowance * fit.spread(hidden)
    if not proven:
        hiding += settings.learning_allowance / np.sqrt(smaller)
    visible = max(visible, 0.01)
    return float(min(1, share / visible + np.hypot(margin, hiding) / visible**2))


def detection_limit(hidden: np.ndarray, visible: float, settings: Settings) -> float:
    """The share from which a class as distinct as the known ones is mostly found.

    Its visible rows must stand out from the 2% of the known rows that score as high.
    """
    false_share = 1 - settings.visible_specificity
    error = np.sqrt(false_share * (1 / hidden.sum() + 1 / np.sum(~hidden)))
    unseen = 2 * settings.unseen_rows / min(hidden.sum(), np.sum(~hidden))
    return float(min(1, (3.5 * error + unseen) / max(visible, 0.01) ** 2))


def _share_and_margin(fit: MixtureFit, hidden: np.ndarray) -> tuple[float, float]:
    """The margin is for the mixture's error, and for the rows being a sample."""
    share = float(fit.chances(hidden).mean()) + 1e-12
    return share, Z * float(np.sqrt(fit.error**2 + share * abs(1 - share) / hidden.sum()))
