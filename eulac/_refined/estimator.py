"""The estimator."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

import numpy as np
from sklearn.utils import Bunch

from .._core.constraints import StrOptions
from .._core.rows import Rows
from .._detect import DEFAULTS, InPlace, Moved, Settings, detect
from .._detect.copies import bursts, without_bursts
from .._drift import examine, warn_of_drift
from .._drift.columns import blanked
from .._kernels.classifier import KernelClassifier
from .._kernels.landmarks import N_COMPONENTS, landmark_count
from ..theta._shares import known_shares
from .changes import doubts, no_changes, report
from .decision import Fit
from .moved import train_moved
from .repeats import with_repeats
from .streaming import eased_count
from .training import train


class RefinedEULAC(KernelClassifier):
    """Estimate θ, label the unlabelled rows in that proportion, refit, and repeat.

    A detector first gives each row its odds of being new: from kernels, from a forest beside them,
    or, where the known classes have moved, after aligning the samples. Self-training then fits a
    blend of kernel ridge regressions. Each step uses held-out scores, so no row votes on its own
    label. It is more accurate than ``EULAC``, but the paper's theorems do not cover it. It needs no
    tuning and no scaling, and warns with ``eulac.AssumptionWarning`` where an assumption fails.

    Parameters
    ----------
    theta : "auto", float, mapping from class to share, or estimator, default="auto"
        The known classes' share of the unlabelled rows. "auto" estimates it.
    prior_shift : bool, default=False
        Take it as given that the known classes' shares differ between labelled and unlabelled
        rows. By default they may, and a test decides.
    unlabelled : label, default=-1
        The marker of a hidden label in y.
    augmented_label : label, default=-1
        The answer for a new class.
    random_state : int, optional
        Seeds every random choice.
    n_components : "auto", int or None, default="auto"
        The number of landmarks, or None for the exact solution. "auto" is exact up to 4000 rows.
    verbose : bool, default=False
        Show progress while streaming.
    drift : "auto" or bool, default="auto"
        "auto" tests whether the known classes have moved, and if so allows for it. False assumes
        that they have not, and True that they have.
    without : sequence of str, default=()
        Parts to switch off in an ablation, such as "forest". The error for an unknown name lists
        them all.

    Attributes
    ----------
    classes_ : array of shape (K + 1,)
        The known classes, then the augmented label; so it is not sorted.
    theta_ : float
        The known classes' share of the unlabelled rows.
    theta_interval_ : (float, float)
        It reaches 1 unless a new class is proven, whatever the known classes' shares. Its lower
        end assumes that a new class is about as distinct as the known ones. Its level is 95% unless
        classes have moved. It has no width unless ``theta`` is "auto".
    detection_limit_ : float or None
        The share from which a class as distinct as the known ones is found; None under drift.
    doubts_ : list of (str, str)
        A code and a sentence, where the rows called new may be a known class that has grown.
    class_shares_ : array of shape (K,)
        Each known class's share of the unlabelled rows. They sum to ``theta_``.
    repeats_ : list of arrays
        The numbers of the rows of each burst of copies, which counts once as evidence.
    detector_ : Bunch
        The ``name`` of the detector that ran, and the ``reason``.
    drift_detected_ : bool
        Whether the fit allowed for drift. If classes moved, ``theta_interval_`` allows for the
        rows that may be either moved or new.
    drift_ : Bunch
        ``moved``, ``vanished``, ``grew`` and ``shrank`` list classes. ``shares_changed`` is a bool,
        as is ``slight``, for a move shorter than the rows' spacing. ``columns`` lists those that
        differ most, and ``separating`` those that alone tell the samples apart, which the model
        ignores. Columns go by name if X has names, and otherwise by position.
    held_out_codes_, held_out_novelty_ : arrays with an entry for each row of the fit
        Its answer's place in ``classes_`` (-1 is augmented) and its novelty, from scores that did
        not see the row.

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
        "without": [list, tuple],
    }
    _settings: ClassVar[Settings] = DEFAULTS
    theta_interval_: tuple[float, float]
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
        without: Sequence[str] = (),
    ):
        self.theta = theta
        self.prior_shift = prior_shift
        self.unlabelled = unlabelled
        self.augmented_label = augmented_label
        self.random_state = random_state
        self.n_components = n_components
        self.verbose = verbose
        self.drift = drift
        self.without = without

    def _fit(self, X: Rows, codes: np.ndarray, rng: np.random.Generator) -> None:
        settings = self._settings.without(self.without)
        count = landmark_count(self.n_components, X, 10)
        self.repeats_ = bursts(X, codes) if settings.uses("copies") else []
        kept = without_bursts(len(codes), self.repeats_)
        fit = self._fit_distinct(X[kept] if self.repeats_ else X, codes[kept], count, settings, rng)
        if self.repeats_:
            fit, self.theta_interval_ = with_repeats(
                fit, self.theta_interval_, codes, self.repeats_, self._estimates_theta
            )
        self._decision, self.class_shares_ = fit.decision, fit.class_shares
        self.held_out_codes_, self.held_out_novelty_ = fit.held_out_codes, fit.held_out_novelty
        self.theta_ = min(1.0, round(float(fit.class_shares.sum()), 12))
        low, high = self.theta_interval_ if self._estimates_theta else (self.theta_, self.theta_)
        self.theta_interval_ = min(low, self.theta_), max(high, self.theta_)

    def _fit_distinct(
        self,
        X: Rows,
        codes: np.ndarray,
        landmarks: int | None,
        settings: Settings,
        rng: np.random.Generator,
    ) -> Fit:
        if landmarks and self.n_components == "auto":
            landmarks = max(landmarks, eased_count(X.shape[0]))
        per_class = self.prior_shift or isinstance(self.theta, Mapping)
        drift = examine(X, codes) if self.drift else None
        if drift is None:
            warn_of_drift(self, X, codes, per_class)
        self._ignored = None if drift is None else drift.separating.tolist()
        X, given = blanked(X, self._ignored), None
        if not self._estimates_theta:
            by_class = per_class or bool(drift and (drift.shifted or len(drift.empty)))
            given = known_shares(self.theta, X, codes, self.classes_[:-1], rng, by_class)
        theta = None if given is None else float(given.sum())

        assume_moved, exact = self.drift != "auto", landmarks is None
        found = detect(X, codes, drift, assume_moved, theta, per_class, exact, settings, rng)
        if isinstance(found, InPlace):
            fit = train(X, codes, found, given, per_class, landmarks, settings, rng, self.verbose)
        else:
            assert isinstance(found, Moved)
            fit = train_moved(X, codes, found, theta, settings)

        self.detector_ = Bunch(name=found.detector, reason=found.reason)
        self.detection_limit_, self.doubts_ = found.detection_limit, doubts(found, self.classes_)
        low, high = found.interval if theta is None else (1 - theta, 1 - theta)
        self.theta_interval_ = 1 - high, 1 - low
        self.drift_detected_ = bool(drift and drift.detected) or isinstance(found, Moved)
        self.drift_ = no_changes()
        if drift is not None:
            self.drift_ = report(self, drift, found, codes, fit.held_out_codes, per_class)
        return fit

    @property
    def _estimates_theta(self) -> bool:
        return isinstance(self.theta, str) and self.theta == "auto"

    def _evaluate(self, X: Rows) -> tuple[np.ndarray, np.ndarray]:
        return self._decision.evaluate(blanked(X, self._ignored))

    def _probabilities(self, scores: np.ndarray) -> np.ndarray:
        return (self._decision.calibration or super()._probabilities)(scores)

    @property
    def _novelty_bound(self) -> float:  # type: ignore[override]
        return self._decision.novelty_bound
