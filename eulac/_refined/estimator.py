"""The estimator."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np

from .._core.constraints import StrOptions
from .._core.rows import Rows
from .._drift import Examination, examine, warn_of_drift
from .._drift.columns import blanked
from .._kernels.classifier import KernelClassifier
from .._kernels.landmarks import N_COMPONENTS, landmark_count
from ..theta._shares import known_shares
from .changes import has_collapsed, is_fringe, no_changes, only_vanished, report
from .decision import Decision, Fit
from .drifted import train_drifted
from .settings import DEFAULTS, Settings
from .streaming import eased_count
from .training import train


class RefinedEULAC(KernelClassifier):
    """Estimate θ, label the unlabelled rows in that proportion, refit, and repeat.

    The model is a blend of kernel ridge regressions in several views of the features. Each step
    uses leave-one-out scores, so no row votes on its own label. This is self-training: it is more
    accurate than ``EULAC``, but the paper's theorems do not cover it. It needs no tuning and no
    scaling, and warns with ``eulac.AssumptionWarning`` when the data contradict its assumption.

    Parameters
    ----------
    theta : "auto", float, mapping from class to share, or estimator
        The known classes' share of the unlabelled rows. "auto" estimates it.
    prior_shift : bool
        Let the known classes' shares differ between labelled and unlabelled rows.
    unlabelled, augmented_label : label
        The marker of a hidden label in y, and the answer for a new class.
    random_state : int or None
    n_components : "auto", int or None
        The number of landmarks, or None for the exact solution. "auto" is exact up to 4000 rows.
    verbose : bool
        Show progress while streaming.
    drift : "auto" or bool
        "auto" tests whether the known classes have moved or their shares have changed, and if so
        allows for it. False assumes that they have not, and True that they have moved.

    Attributes
    ----------
    classes_ : array of shape (K + 1,)
        The known classes, then the augmented label; so it is not sorted.
    theta_ : float
    theta_interval_ : (float, float)
        A 95% interval, which reaches 1 unless a new class is proven. Its lower end assumes that
        the new classes separate from the known ones. It has no width unless ``theta`` is "auto".
    class_shares_ : array of shape (K,)
        Each known class's share of the unlabelled rows. They sum to ``theta_``.
    drift_detected_ : bool
        Whether the fit allowed for drift. If classes moved, ``theta_interval_`` allows for the
        rows that may be either moved or new.
    drift_ : Bunch
        ``moved`` and ``vanished`` list classes, ``shares_changed`` is a bool, ``columns`` lists
        those that differ most, and ``separating`` those that alone tell the samples apart, which
        the model ignores. Columns are given by name if X has names, and otherwise by position.

    Examples
    --------
    >>> from sklearn.datasets import make_blobs
    >>> X, y = make_blobs(600, centers=[[0, 0], [8, 0], [0, 8]], random_state=0)
    >>> y[(y == 2) | (np.arange(600) >= 300)] = -1
    >>> RefinedEULAC(random_state=0).fit(X, y).predict([[0, 0], [8, 0], [0, 8]]).tolist()
    [0, 1, -1]
    """

    _parameter_constraints: ClassVar[dict] = {
        "prior_shift": ["boolean"],
        "n_components": N_COMPONENTS,
        "drift": ["boolean", StrOptions({"auto"})],
    }
    _settings: ClassVar[Settings] = DEFAULTS
    _ignored: list[int] | None = None  # columns that separate the samples

    def __init__(
        self,
        theta: Any = "auto",
        prior_shift: bool = False,
        unlabelled: Any = -1,
        augmented_label: Any = -1,
        random_state: Any = None,
        n_components: int | str | None = "auto",
        verbose: bool = False,
        drift: bool | str = "auto",
    ):
        self.theta = theta
        self.prior_shift = prior_shift
        self.unlabelled = unlabelled
        self.augmented_label = augmented_label
        self.random_state = random_state
        self.n_components = n_components
        self.verbose = verbose
        self.drift = drift

    def _fit(self, X: Rows, codes: np.ndarray, rng: np.random.Generator) -> None:
        count = landmark_count(self.n_components, X, 10)
        if count and self.n_components == "auto":
            count = max(count, eased_count(X.shape[0]))
        per_class = self.prior_shift or isinstance(self.theta, Mapping)
        if not self.drift:
            warn_of_drift(self, X, codes, per_class)
            self._ignored, self.drift_detected_, self.drift_ = None, False, no_changes()
            self._keep(self._train(X, codes, per_class, count, rng))
            return

        found = examine(X, codes)
        self._ignored = found.separating.tolist()
        X, moved = blanked(X, self._ignored), None
        if self.drift != "auto" or found.moved or len(found.empty):
            given = self._given(X, codes, False, rng)
            theta = None if given is None else float(given.sum())
            moved = train_drifted(X, codes, theta, found.apart, rng)
            if moved and self.drift == "auto" and only_vanished(found, codes, moved.held_out_codes):
                moved = None
        shifted = found.shifted or bool(len(found.empty))
        fit = moved or self._train(X, codes, per_class or shifted, count, rng)
        if not moved and self._estimates_theta:
            moved = _second_opinion(X, codes, found, fit, rng)
            fit = moved or fit
        # With the samples apart and unexplained, every row is new or every class has moved far.
        self._keep(replace(fit, interval=(0.0, 1.0)) if found.apart and not moved else fit)
        self.drift_detected_ = found.detected or moved is not None
        self.drift_ = report(self, found, codes, fit.held_out_codes, moved is not None, per_class)

    @property
    def _estimates_theta(self) -> bool:
        return isinstance(self.theta, str) and self.theta == "auto"

    def _given(
        self, X: Rows, codes: np.ndarray, per_class: bool, rng: np.random.Generator
    ) -> np.ndarray | None:
        if self._estimates_theta:
            return None
        return known_shares(self.theta, X, codes, self.classes_[:-1], rng, per_class)

    def _train(
        self,
        X: Rows,
        codes: np.ndarray,
        per_class: bool,
        count: int | None,
        rng: np.random.Generator,
    ) -> Fit:
        given = self._given(X, codes, per_class, rng)
        return train(X, codes, given, per_class, count, self._settings, rng, self.verbose)

    def _keep(self, fit: Fit) -> None:
        self._decision, self.class_shares_ = fit.decision, fit.class_shares
        self._held_out_codes, self._held_out_novelty = fit.held_out_codes, fit.held_out_novelty
        self.theta_ = min(1.0, round(float(fit.class_shares.sum()), 12))
        self.theta_interval_ = fit.interval if self._estimates_theta else (self.theta_, self.theta_)

    def _evaluate(self, X: Rows) -> tuple[np.ndarray, np.ndarray]:
        return self._decision.evaluate(blanked(X, self._ignored))

    def _probabilities(self, scores: np.ndarray) -> np.ndarray:
        return (self._decision.calibration or super()._probabilities)(scores)

    @property
    def _novelty_bound(self) -> float:  # type: ignore[override]
        return self._decision.novelty_bound

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "_functions" in state:  # the first release kept the decision's parts loose
            parts = ("_functions", "_lift", "_support", "_novelty_bound")
            state["_decision"] = Decision(*(state.pop(name) for name in parts))
        super().__setstate__({"drift": "auto", **state})


def _second_opinion(
    X: Rows, codes: np.ndarray, found: Examination, plain: Fit, rng: np.random.Generator
) -> Fit | None:
    """The fit under drift, if the plain one shows signs of drift that the test missed."""
    collapsed = has_collapsed(found, codes, 1 - plain.new_share)
    if not (collapsed or is_fringe(found, codes, plain.held_out_codes)):
        return None
    second = train_drifted(X, codes, None, found.apart, rng)
    if second is None:
        return None
    if not collapsed:
        return second if second.new_share < plain.new_share / 2 else None
    rough = 1 - found.rough_theta(codes)
    return second if abs(second.new_share - rough) < abs(plain.new_share - rough) else None
