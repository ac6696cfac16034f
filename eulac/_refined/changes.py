"""Telling what has changed between the samples, once each unlabelled row has an answer."""

import warnings
from typing import Any

import numpy as np
from scipy import stats
from sklearn.utils import Bunch

from .._core.columns import column_names
from .._core.exceptions import AssumptionWarning
from .._detect import Detection, Moved
from .._drift.columns import differing_columns
from .._drift.examination import CHANCE, Examination, listed, shares_differ

WIDE = 0.2  # an interval for θ this wide leaves the answer open
LEAST_STAYING = 0.7  # of a class's unlabelled rows, if it is not to count as moved
LEAST_CHANGE = 1.5  # the factor by which a class must have grown or shrunk, beside the others


def no_changes() -> Bunch:
    lists = "moved", "vanished", "grew", "shrank", "columns", "separating"
    return Bunch(**{key: [] for key in lists}, shares_changed=False, slight=False)


def doubts(found: Detection, classes: np.ndarray) -> list[tuple[str, str]]:
    if not found.may_have_grown:
        return []
    sentence = (
        f"Either class {listed(classes[list(found.may_have_grown)].tolist())} has grown, or a new "
        "class resembles it. The labelled rows are too few to tell."
    )
    return [("grew_or_new", sentence)]


def report(
    estimator: Any,
    drift: Examination,
    found: Detection,
    codes: np.ndarray,
    answers: np.ndarray,
    expects_shift: bool,
) -> Bunch:
    """The estimator's ``drift_``. Warns of what the user should check."""
    classes, has_moved, told = estimator.classes_[:-1], isinstance(found, Moved), no_changes()
    # Held-out answers in both samples, so that a class which is often mistaken counts alike.
    counts = _counts(codes, np.where(codes < 0, -1, codes if has_moved else answers), answers)
    vanished, change = _vanished(counts), _share_changes(counts)
    told.vanished, told.grew = classes[vanished].tolist(), classes[change > 0].tolist()
    told.shrank = classes[(change < 0) & ~vanished].tolist()
    told.shares_changed = bool(change.any()) or (
        shares_differ(counts) if has_moved else drift.shifted
    )
    if not (drift.detected or has_moved):
        return told
    codes, answers, names = codes[drift.sample], answers[drift.sample], column_names(estimator)
    if isinstance(found, Moved):
        told.slight = found.survey.is_slight
        told.moved = classes[_moved(drift, _counts(codes, codes, answers), vanished)].tolist()
    differing = differing_columns(drift.rows, codes, answers)
    told.columns = names[np.r_[drift.separating, differing]].tolist()
    told.separating = names[drift.separating].tolist()
    if told.separating:
        _warn(
            f"Column {listed(told.separating)} alone tells labelled from unlabelled rows, as a "
            "date or a running number would. It is ignored."
        )
    if told.vanished and not expects_shift:
        _warn(
            f"No unlabelled rows were found of class {listed(told.vanished)}. If such a class has "
            "not vanished but moved far, its rows count as new."
        )
    low, high = estimator.theta_interval_
    if (has_moved or drift.apart) and high - low > WIDE:
        check = " Check that both have the same units and preprocessing." if drift.apart else ""
        _warn(
            "The known classes differ between labelled and unlabelled rows, and that drift cannot "
            f"be told from novelty here: between {1 - high:.0%} and {1 - low:.0%} of the "
            f"unlabelled rows are new.{check} Labels for some unlabelled rows would settle it."
        )
    return told


def _counts(codes: np.ndarray, labelled: np.ndarray, answers: np.ndarray) -> np.ndarray:
    """Each class's labelled and unlabelled rows."""
    kinds = labelled, answers[codes < 0]
    return np.array([np.bincount(own[own >= 0], minlength=codes.max() + 1) for own in kinds])


def _vanished(counts: np.ndarray) -> np.ndarray:
    own, others = counts
    expected = own * others.sum() / max(own.sum(), 1)
    return (expected >= 8) & (others < 1 + 0.02 * expected) | (others.sum() == 0)


def _share_changes(counts: np.ndarray) -> np.ndarray:
    """1 for a class that has grown beyond chance, -1 for one that has shrunk, and otherwise 0.

    The yardstick is the median labelled row's class, or one surge would shrink all the others.
    """
    (own, others), ratios = counts, (counts[1] + 0.5) / (counts[0] + 0.5)
    if not own.any():
        return np.zeros(len(own), int)
    typical = np.median(np.repeat(ratios, np.ceil(np.sqrt(own)).astype(int)))
    alike = abs(np.log(ratios / typical)) <= np.log(LEAST_CHANGE)
    share = (others[alike].sum() + typical) / (counts[:, alike].sum() + typical + 1)
    total, level = own + others, CHANCE / 2 / len(own)
    grew = ~alike & (ratios > typical) & (stats.binom.sf(others - 1, total, share) < level)
    shrank = ~alike & (ratios < typical) & (stats.binom.cdf(others, total, share) < level)
    return grew.astype(int) - shrank


def _moved(found: Examination, counts: np.ndarray, vanished: np.ndarray) -> np.ndarray:
    """The classes whose unlabelled rows are too seldom in their core, most moved first."""
    (own, others), core = counts, found.mixing.core
    usual = (core[0] / np.maximum(own, 1)).clip(0.05, 0.95)
    staying = core[1] / np.maximum(others * usual, 1)
    moved = (staying < LEAST_STAYING) & (stats.binom.cdf(core[1], others, usual) < CHANCE)
    order = np.argsort(staying, kind="stable")
    return order[(moved & ~vanished)[order]]


def _warn(message: str) -> None:
    warnings.warn(message, AssumptionWarning, stacklevel=6)
