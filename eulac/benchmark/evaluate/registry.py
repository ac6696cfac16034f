"""The metrics. Each is a function whose arguments name what it needs of `evidence.Evidence`.

A fit that lacks one of them has no value, and nor has one for which the function returns None.
Every Snakemake job imports this module, so scikit-learn is imported only on use.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from statistics import fmean, harmonic_mean
from typing import TYPE_CHECKING, Any

from ... import metrics
from .verdicts import INCONCLUSIVE, NEW_CLASSES, NOTHING_NEW

if TYPE_CHECKING:
    from numpy import ndarray

LARGER, SMALLER, NEITHER = 1, -1, 0


@dataclass(frozen=True)
class Metric:
    name: str  # its column in trials.csv
    title: str
    function: Callable[..., Any] | None  # None where the fit itself records the value
    better: int = LARGER
    per_cent: bool = True
    limits: tuple[float, float] = (0, 1)
    rate: bool = False  # a fit's value is 0 or 1

    @property
    def scale(self) -> int:
        return 100 if self.per_cent else 1

    @property
    def axis_label(self) -> str:
        return f"{self.title} (%)" if self.per_cent else self.title


METRICS = {
    "fit_seconds": Metric("fit_seconds", "Seconds", None, SMALLER, False, (0, math.inf)),
    "drift_detected": Metric(
        "drift_detected", "Trials with drift reported", None, NEITHER, rate=True
    ),
}


def metric(title: str, **facts: Any) -> Callable[[Callable], Callable]:
    def register(function: Callable) -> Callable:
        METRICS[function.__name__] = Metric(function.__name__, title, function, **facts)
        return function

    return register


def _mixed(y_true: ndarray) -> bool:
    return 0 < (y_true < 0).mean() < 1


@metric("Macro-F1")
def macro_f1(y_true: ndarray, y_pred: ndarray) -> float:
    return metrics.macro_f1(y_true, y_pred)


@metric("Accuracy")
def accuracy(y_true: ndarray, y_pred: ndarray) -> float:
    return (y_true == y_pred).mean()


@metric("Accuracy on known classes")
def known_accuracy(y_true: ndarray, y_pred: ndarray) -> float | None:
    return (y_true == y_pred)[y_true >= 0].mean() if (y_true >= 0).any() else None


@metric("F1 of the new class")
def new_f1(y_true: ndarray, y_pred: ndarray) -> float | None:
    new, called = y_true < 0, y_pred < 0
    return 2 * (new & called).sum() / (new.sum() + called.sum()) if new.any() else None


@metric("H-score")
def h_score(y_true: ndarray, y_pred: ndarray) -> float | None:
    """The harmonic mean of the known classes' mean recall and the new rows' recall."""
    if not _mixed(y_true):
        return None
    new, *known = ((y_pred[y_true == code] == code).mean() for code in sorted(set(y_true)))
    return harmonic_mean([float(new), fmean(known)])


@metric("Rows called new", better=NEITHER)
def rejected(y_pred: ndarray) -> float:
    return (y_pred < 0).mean()


@metric("Error of the share called new", better=SMALLER)
def rejected_error(y_true: ndarray, y_pred: ndarray) -> float:
    return abs((y_pred < 0).mean() - (y_true < 0).mean())


@metric("AUC")
def auc(y_true: ndarray, novelty: ndarray) -> float | None:
    from sklearn.metrics import roc_auc_score

    return roc_auc_score(y_true < 0, novelty) if _mixed(y_true) else None


@metric("FPR at 95% TPR", better=SMALLER)
def fpr95(y_true: ndarray, novelty: ndarray) -> float | None:
    return metrics.fpr_at_95(y_true < 0, novelty) if _mixed(y_true) else None


@metric("OSCR")
def oscr(y_true: ndarray, novelty: ndarray, best_known: ndarray) -> float | None:
    return metrics.oscr(y_true < 0, novelty, best_known == y_true) if _mixed(y_true) else None


@metric("Expected calibration error", better=SMALLER)
def ece(y_true: ndarray, probabilities: ndarray) -> float:
    correct = probabilities.argmax(axis=1) == y_true % probabilities.shape[1]
    return metrics.calibration_error(correct, probabilities.max(axis=1))


@metric("Error of the new share", better=SMALLER)
def share_error(theta_true: float, theta_used: float) -> float:
    return abs(theta_used - theta_true)


@metric("Coverage of the interval", better=NEITHER, rate=True)
def coverage(theta_true: float, theta_low: float, theta_high: float) -> float:
    return theta_low - 1e-12 <= theta_true <= theta_high + 1e-12


@metric("Width of the interval", better=NEITHER)  # a narrow one is worth only its coverage
def width(theta_low: float, theta_high: float) -> float:
    return theta_high - theta_low


@metric("False alarms", better=SMALLER, rate=True)
def false_alarm(theta_true: float, verdict: str) -> float | None:
    return verdict == NEW_CLASSES if theta_true == 1 else None


@metric("Detection", rate=True)
def detection(theta_true: float, verdict: str) -> float | None:
    return verdict == NEW_CLASSES if theta_true < 1 else None


@metric("Inconclusive verdicts", better=NEITHER, rate=True)
def inconclusive(verdict: str) -> float:
    return verdict == INCONCLUSIVE


@metric("Verdicts of nothing new", better=NEITHER, rate=True)
def nothing_new(verdict: str) -> float:
    return verdict == NOTHING_NEW


@metric("Coverage of the lower bound", better=NEITHER, rate=True)
def bound_coverage(theta_true: float, share_bound: float) -> float:
    return share_bound <= 1 - theta_true + 1e-12


@metric("Coverage of an audit's interval", better=NEITHER)
def audit_coverage(y_unlabelled: ndarray, audit_scores: ndarray) -> float:
    from .audits import repeated

    return repeated(audit_scores, y_unlabelled < 0).coverage


@metric("Width of an audit's interval", better=SMALLER)
def audit_width(y_unlabelled: ndarray, audit_scores: ndarray) -> float:
    from .audits import repeated

    return repeated(audit_scores, y_unlabelled < 0).width


@metric("Width of a plain random sample's interval", better=NEITHER)
def plain_width(y_unlabelled: ndarray, audit_scores: ndarray) -> float:
    from .audits import expected_plain_width

    return expected_plain_width(y_unlabelled < 0)


@metric("Macro-F1 on the batch's other rows")
def unasked_f1(y_unlabelled: ndarray, transduction: ndarray, asked: ndarray) -> float | None:
    return None if asked.all() else metrics.macro_f1(y_unlabelled[~asked], transduction[~asked])


@metric("Accuracy on the batch")
def batch_accuracy(y_unlabelled: ndarray, transduction: ndarray) -> float:
    return (y_unlabelled == transduction).mean()


@metric("Error of the estimated accuracy", better=SMALLER)
def accuracy_error(y_unlabelled: ndarray, transduction: ndarray, accuracy_estimate: float) -> float:
    return abs(accuracy_estimate - batch_accuracy(y_unlabelled, transduction))


@metric("Coverage of the accuracy's interval", better=NEITHER, rate=True)
def accuracy_coverage(
    y_unlabelled: ndarray, transduction: ndarray, accuracy_low: float, accuracy_high: float
) -> float:
    return accuracy_low <= batch_accuracy(y_unlabelled, transduction) <= accuracy_high


@metric("Power")
def power(y_unlabelled: ndarray, selected: ndarray) -> float | None:
    return selected[y_unlabelled < 0].mean() if (y_unlabelled < 0).any() else None


@metric("False discovery rate", better=NEITHER)  # it has a bound to keep, not a race to win
def fdr(y_unlabelled: ndarray, selected: ndarray) -> float:
    return selected[y_unlabelled >= 0].sum() / max(1, selected.sum())


@metric("Accuracy under the best matching")
def matched_accuracy(classes: ndarray, clusters: ndarray) -> float:
    return metrics.matched_accuracy(classes, clusters)


@metric("NMI")
def nmi(classes: ndarray, clusters: ndarray) -> float:
    from sklearn.metrics import normalized_mutual_info_score

    return normalized_mutual_info_score(classes, clusters)


@metric("ARI", limits=(-0.5, 1))
def ari(classes: ndarray, clusters: ndarray) -> float:
    from sklearn.metrics import adjusted_rand_score

    return adjusted_rand_score(classes, clusters)


@metric("Error in the number of groups", better=SMALLER, per_cent=False, limits=(0, math.inf))
def group_error(n_new: int, n_new_true: int) -> float:
    return abs(n_new - n_new_true)


@metric("Topic found in its first batch", rate=True)
def topic_found(y_true: ndarray, classes: ndarray, groups: ndarray) -> float | None:
    from .streams import found_at_once

    return found_at_once(y_true, classes, groups)


@metric("Its later rows under one number")
def one_number(y_true: ndarray, classes: ndarray, groups: ndarray) -> float | None:
    from .streams import under_one_number

    return under_one_number(y_true, classes, groups)


@metric("Trickle found by the eighth batch", rate=True)
def trickle_found(y_true: ndarray, classes: ndarray, groups: ndarray) -> float | None:
    from .streams import found_in_time

    return found_in_time(y_true, classes, groups)


@metric("Quiet batches with a group", better=SMALLER)
def false_groups(y_true: ndarray, groups: ndarray) -> float | None:
    from .streams import with_a_group

    return with_a_group(y_true, groups)
