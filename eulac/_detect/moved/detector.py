"""From a survey of a sample to a detection."""

import numpy as np

from ..._core.labels import one_hot
from ..._core.rows import Rows
from ..._drift.sample import as_floats, drawn
from ..detection import DRIFT, Moved
from ..settings import Settings
from .odds import by_rank, interval, log_odds
from .surveying import survey


def detect_moved(
    X: Rows,
    codes: np.ndarray,
    theta: float | None,
    apart: bool,
    reason: str,
    settings: Settings,
    rng: np.random.Generator,
) -> Moved | None:
    """``theta`` is the known classes' share, if it is given.

    Samples that are ``apart`` may also have no class in common. If that is likelier, it gives None.
    """
    sample = drawn(codes, settings.moved_rows, rng, even_classes=True)
    sample = sample[np.argsort(codes[sample] < 0, kind="stable")]
    known = codes[sample][codes[sample] >= 0]
    found = survey(as_floats(X[sample]), known, settings)
    if apart and theta is None and found.is_unexplained:
        return None
    odds = log_odds(found.features)
    low, high = interval(odds)
    odds = odds if theta is None else by_rank(odds, 1 - theta)
    return Moved(
        detector=DRIFT,
        reason=reason,
        rows=sample,
        codes=codes[sample],
        log_odds=np.r_[np.full(len(known), -np.inf), odds],
        class_scores=np.vstack([one_hot(known, known.max() + 1), found.names]),
        interval=(low, 1.0 if apart and found.is_far else high),
        survey=found,
    )
