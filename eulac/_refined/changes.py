"""Telling what has changed between the samples, once each unlabelled row has an answer."""

import warnings
from typing import Any

import numpy as np
from scipy import stats
from sklearn.utils import Bunch

from .._core.columns import column_names
from .._core.exceptions import AssumptionWarning
from .._drift.columns import differing_columns
from .._drift.examination import CHANCE, Examination, listed, shares_differ

WIDE = 0.2  # an interval for θ this wide leaves the answer open
LEAST_STAYING = 0.7  # of a class's unlabelled rows, if it is not to count as moved
# Of the labelled neighbours that known rows have. New classes have a tenth to a half of them.
FRINGE_COMPANY, LEAST_FRINGE = 0.55, 0.03
COLLAPSE = 0.65  # of the rough θ; overlapping new classes alone give 0.65 to 1
LEAST_COLLAPSE = 0.02  # of θ; a few rows lie among labelled ones by chance
LEAST_CLASS_ROWS = 8  # labelled, on average; fewer make no core, and the rough θ can pass 1


def no_changes() -> Bunch:
    return Bunch(moved=[], vanished=[], shares_changed=False, columns=[], separating=[])


def only_vanished(found: Examination, codes: np.ndarray, answers: np.ndarray) -> bool:
    """Whether no class moved after all, as those that left their place are nowhere else."""
    return not found.moved and bool(_vanished(_counts(codes, answers))[found.empty].all())


def has_collapsed(found: Examination, codes: np.ndarray, theta: float) -> bool:
    """Whether a plain fit's θ is far below the share of rows that lie among the labelled ones.

    A slight offset does that where many rows share a value, which then tells the samples apart.
    """
    if np.sum(codes[found.sample] >= 0) < LEAST_CLASS_ROWS * (codes.max() + 1):
        return False
    return theta < COLLAPSE * found.rough_theta(codes) - LEAST_COLLAPSE


def is_fringe(found: Examination, codes: np.ndarray, answers: np.ndarray) -> bool:
    """Whether the rows called new lie around the known classes, and not with each other.

    Added noise does that. It leaves no clear hole, so the test for drift may miss it.
    """
    hidden = codes[found.sample] < 0
    called, company = answers[found.sample][hidden] < 0, found.mixing.company[hidden]
    if called.mean() < LEAST_FRINGE or called.all():
        return False
    return bool(company[called].mean() > FRINGE_COMPANY * company[~called].mean())


def report(
    estimator: Any,
    found: Examination,
    codes: np.ndarray,
    answers: np.ndarray,
    has_moved: bool,
    expects_shift: bool,
) -> Bunch:
    """The estimator's ``drift_``. Warns of what the user should check."""
    if not (found.detected or has_moved):
        return no_changes()
    classes, vanished = estimator.classes_[:-1], _vanished(_counts(codes, answers))
    codes, answers = codes[found.sample], answers[found.sample]
    counts = _counts(codes, answers)
    names = column_names(estimator)
    differing = differing_columns(found.rows, codes, answers)
    told = Bunch(
        moved=classes[_moved(found, counts, vanished)].tolist() if has_moved else [],
        vanished=classes[vanished].tolist(),
        shares_changed=shares_differ(counts) if has_moved else found.shifted,
        columns=names[np.r_[found.separating, differing]].tolist(),
        separating=names[found.separating].tolist(),
    )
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
    if (has_moved or found.apart) and high - low > WIDE:
        check = " Check that both have the same units and preprocessing." if found.apart else ""
        _warn(
            "The known classes differ between labelled and unlabelled rows, and that drift cannot "
            f"be told from novelty here: between {1 - high:.0%} and {1 - low:.0%} of the "
            f"unlabelled rows are new.{check} Labels for some unlabelled rows would settle it."
        )
    return told


def _counts(codes: np.ndarray, answers: np.ndarray) -> np.ndarray:
    """Each class's labelled and unlabelled rows."""
    kinds = codes, answers[codes < 0]
    return np.array([np.bincount(own[own >= 0], minlength=codes.max() + 1) for own in kinds])


def _vanished(counts: np.ndarray) -> np.ndarray:
    own, others = counts
    expected = own * others.sum() / own.sum()
    return (expected >= 8) & (others < 1 + 0.02 * expected) | (others.sum() == 0)


def _moved(found: Examination, counts: np.ndarray, vanished: np.ndarray) -> np.ndarray:
    """The classes whose unlabelled rows are too seldom in their core, most moved first."""
    (own, others), core = counts, found.mixing.core
    usual = (core[0] / np.maximum(own, 1)).clip(0.05, 0.95)
    staying = core[1] / np.maximum(others * usual, 1)
    moved = (staying < LEAST_STAYING) & (stats.binom.cdf(core[1], others, usual) < CHANCE)
    order = np.argsort(staying, kind="stable")
    return order[(moved & ~vanished)[order]]


def _warn(message: str) -> None:
    warnings.warn(message, AssumptionWarning, stacklevel=5)
