"""Choosing the detector: for known classes that lie in place, or for ones that have moved."""

from dataclasses import replace

import numpy as np

from .._core.rows import Rows
from .._drift import Examination
from .detection import KERNELS, Detection, Moved
from .in_place import detect_in_place
from .moved.detector import detect_moved
from .settings import Settings

MIN_FRINGE, MIN_COLLAPSE = 0.03, 0.02  # of the rows; fewer lie so by chance
MIN_CLASS_ROWS = 8  # labelled, on average; fewer make no core, and the rough θ can pass 1


def detect(
    X: Rows,
    codes: np.ndarray,
    drift: Examination | None,
    assume_moved: bool,
    theta: float | None,
    shifted: bool,
    exact: bool,
    settings: Settings,
    rng: np.random.Generator,
) -> Detection:
    """``drift`` is the test's result, or None to assume that no class has moved."""
    if drift is None:
        return detect_in_place(X, codes, theta, shifted, exact, settings, rng)
    if assume_moved or drift.moved or len(drift.empty):
        reason = "Labelled rows lie where unlabelled ones do not."
        reason = "The classes were said to have moved." if assume_moved else reason
        if moved := detect_moved(X, codes, theta, drift.apart, reason, settings, rng):
            return moved
    shifted = shifted or drift.shifted or bool(len(drift.empty))
    found = detect_in_place(X, codes, theta, shifted, exact, settings, rng)
    apart = drift.apart
    if theta is None and not apart and (apart := _is_all_new(found, settings)):
        reason = "Almost no unlabelled row lies among the labelled ones."
        if moved := detect_moved(X, codes, None, apart, reason, settings, rng):
            return moved
    elif theta is None and (moved := _missed_drift(X, codes, drift, found, settings, rng)):
        return moved
    # With the samples apart and unexplained, every row is new or every class has moved far.
    return replace(found, interval=(0.0, 1.0), detection_limit=None) if apart else found


def _is_all_new(found: Detection, settings: Settings) -> bool:
    known = np.sum(1 - found.chances)
    few = found.new_share > settings.mostly_new and known < settings.min_known_rows
    return bool(few and settings.uses("all_new_check"))


def _missed_drift(
    X: Rows,
    codes: np.ndarray,
    drift: Examination,
    found: Detection,
    settings: Settings,
    rng: np.random.Generator,
) -> Moved | None:
    """The detection under drift, if the one in place shows signs of drift that the test missed."""
    share, rough = found.new_share, 1 - drift.rough_theta(codes)
    collapsed = settings.uses("collapse_check") and has_collapsed(drift, codes, 1 - share, settings)
    if not (collapsed or (settings.uses("fringe_check") and _is_fringe(drift, found, settings))):
        return None
    reason = "The rows that look new lie among or around the known classes."
    second = detect_moved(X, codes, None, drift.apart, reason, settings, rng)
    if second is None:
        return None
    if collapsed:
        return second if abs(second.new_share - rough) < abs(share - rough) else None
    if second.new_share >= share / 2:
        return None
    # An overruled alarm may yet be right, so the interval keeps room for it.
    (low, high), alarm = second.interval, found.interval[0] > 0
    return replace(second, interval=(low, max(high, found.interval[1]))) if alarm else second


def has_collapsed(drift: Examination, codes: np.ndarray, theta: float, settings: Settings) -> bool:
    """Whether θ is far below the share of rows that lie among the labelled ones.

    A slight offset does that where many rows share a value, which then tells the samples apart.
    """
    if np.sum(codes[drift.sample] >= 0) < MIN_CLASS_ROWS * (codes.max() + 1):
        return False
    return theta < settings.collapse_ratio * drift.rough_theta(codes) - MIN_COLLAPSE


def _is_fringe(drift: Examination, found: Detection, settings: Settings) -> bool:
    """Whether the rows that look new lie around the known classes, and not with each other.

    Added noise does that. It leaves no clear hole, so the test for drift may miss it. An alarm
    that rests on distances alone is always checked, as its rows should lie apart by them.
    """
    alarm_by_distance = found.detector == KERNELS and found.interval[0] > 0
    if not alarm_by_distance and drift.mixing.thinning()[1] > settings.fringe_thinning:
        return False
    _, tested, judged = np.intersect1d(drift.sample, found.rows, return_indices=True)
    hidden = found.codes[judged] < 0
    called, company = found.log_odds[judged][hidden] > 0, drift.mixing.company[tested][hidden]
    if called.all() or called.mean() < MIN_FRINGE:
        return False
    # As odds, for beside many labelled rows even a new class has mostly labelled neighbours.
    suspects, others = company[called].mean(), company[~called].mean()
    return bool(suspects * (1 - others) > settings.fringe_odds * others * (1 - suspects))
