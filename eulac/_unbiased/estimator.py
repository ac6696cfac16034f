"""The paper's estimator."""

import warnings
from collections.abc import Mapping
from numbers import Real
from typing import Any, ClassVar

import numpy as np
from scipy import special
from sklearn.utils.metaestimators import available_if

from .._core.constraints import Interval, StrOptions
from .._core.exceptions import AssumptionWarning
from .._core.risk import LOSSES
from .._core.rows import Rows, subsample
from .._drift import warn_of_drift
from .._kernels.classifier import KernelClassifier
from .._kernels.distances import median_squared_distance
from .._kernels.landmarks import MOST_EXACT_ROWS, N_COMPONENTS, Landmarks, landmark_count
from .._kernels.units import column_units, in_units
from ..theta._shares import known_shares
from . import exact, streamed
from .detail import LEAST_SHARE, with_detail
from .pilot import search

POSITIVE_OR_AUTO = [StrOptions({"auto"}), Interval(Real, 0, None, closed="neither")]
MOST_CLOSED_FORM_ROWS = 10_000  # up to here one Cholesky factor is quicker than landmarks


class EULAC(KernelClassifier):
    """Learning with augmented classes by minimising an unbiased risk with a Gaussian kernel.

    The test distribution is θ·P_known + (1 - θ)·P_augmented. With one score f_k per known class
    and one, f_ac, for all new classes, the estimator minimises

        θ·mean_i [f_ac - f_y](x_i) + mean_j [ψ(f_ac(u_j)) + Σ_k ψ(-f_k(u_j))] + λ·Σ‖f‖²

    over labelled rows x_i and unlabelled rows u_j. The largest score wins. Beyond the paper, a
    row out of the kernel's reach of every training row is called augmented, and columns in
    different units are divided by their ranges.

    Parameters
    ----------
    theta : "auto", float, mapping from class to share, or estimator, default="auto"
        The known classes' share of the unlabelled rows. "auto" is ``eulac.theta.BBE`` or, with
        ``prior_shift``, a ``TailRatio`` per class. Too low a value costs far more than too high.
    loss : {"squared", "logistic", "double_hinge"}, default="squared"
        ψ. The squared loss has a closed form and is by far the fastest.
    lam, gamma : "auto" or float, default="auto"
        λ, and γ in exp(-γ‖a - b‖²). "auto" cross-validates the unbiased risk of the 0-1 loss,
        with that of ψ to break ties. A given γ is in the columns' own units, which then stay.
    prior_shift : bool, default=False
        Let the known classes' shares differ between labelled and unlabelled rows.
    unlabelled, augmented_label : label, default=-1
        The marker of a hidden label in y, and the answer for a new class.
    random_state : int, optional
        Seeds folds, subsamples and landmarks.
    n_components : "auto", int or None, default="auto"
        The number of landmarks, or None for the exact solution. "auto" is exact up to 10,000 rows,
        or 4000 with another loss than the squared. Up to four times as many, it adds to the
        landmarks' solution the detail that they miss on a sample.
    verbose : bool, default=False
        Show progress while streaming.

    Attributes
    ----------
    classes_ : array of shape (K + 1,)
        The known classes, then the augmented label; so it is not sorted.
    theta_, lam_, gamma_ : float
    class_shares_ : array of shape (K,)
        Each known class's share of the unlabelled rows. They sum to ``theta_``.
    units_ : array of shape (columns,) or None
        What each column is divided by, or None where they serve as they are.
    norm_ : float
        √Σ‖f‖² in the kernel's space.

    References
    ----------
    Zhang, Zhao, Ma, Zhou. An Unbiased Risk Estimator for Learning with Augmented Classes.
    NeurIPS 2020.

    Examples
    --------
    >>> from sklearn.datasets import make_blobs
    >>> X, y = make_blobs(600, centers=[[0, 0], [8, 0], [0, 8]], random_state=0)
    >>> y[(y == 2) | (np.arange(600) >= 300)] = -1
    >>> EULAC(random_state=0).fit(X, y).predict([[0, 0], [8, 0], [0, 8]]).tolist()
    [0, 1, -1]
    """

    _parameter_constraints: ClassVar[dict] = {
        "loss": [StrOptions(set(LOSSES))],
        "lam": POSITIVE_OR_AUTO,
        "gamma": POSITIVE_OR_AUTO,
        "prior_shift": ["boolean"],
        "n_components": N_COMPONENTS,
    }
    units_: np.ndarray | None

    def __init__(
        self,
        theta: Any = "auto",
        loss: str = "squared",
        lam: float | str = "auto",
        gamma: float | str = "auto",
        prior_shift: bool = False,
        unlabelled: Any = -1,
        augmented_label: Any = -1,
        random_state: Any = None,
        n_components: int | str | None = "auto",
        verbose: bool = False,
    ):
        self.theta = theta
        self.loss = loss
        self.lam = lam
        self.gamma = gamma
        self.prior_shift = prior_shift
        self.unlabelled = unlabelled
        self.augmented_label = augmented_label
        self.random_state = random_state
        self.n_components = n_components
        self.verbose = verbose

    def _fit(self, X: Rows, codes: np.ndarray, rng: np.random.Generator) -> None:
        auto = self.n_components == "auto"
        most_exact = MOST_CLOSED_FORM_ROWS if self.loss == "squared" else MOST_EXACT_ROWS
        wanted = None if auto and len(codes) <= most_exact else self.n_components
        count = landmark_count(wanted, X, 1.2 * np.mean(codes < 0) ** 2)
        warn_of_drift(self, X, codes, self.prior_shift or isinstance(self.theta, Mapping))
        lam = None if self.lam == "auto" else float(self.lam)
        gamma = None if self.gamma == "auto" else float(self.gamma)
        if gamma is not None:
            _warn_if_mismatched(gamma, X)
        self.units_ = column_units(X, codes) if gamma is None else None
        X = in_units(X, self.units_)
        shares = known_shares(self.theta, X, codes, self.classes_[:-1], rng, self.prior_shift)

        share = most_exact / len(codes)
        detailed = auto and count is not None and share > LEAST_SHARE
        # With the squared loss, streaming can cross-validate λ on all rows.
        streams_lam = count is not None and self.loss == "squared" and not detailed
        if gamma is None or (lam is None and not streams_lam):
            most = MOST_EXACT_ROWS if count is None or detailed else 2500
            chosen, gamma = search(X, codes, shares, self.loss, lam, gamma, most, rng)
            lam = lam if streams_lam else chosen
        if count is None:
            assert lam is not None
            self._function = exact.solve(X, codes, shares, self.loss, lam, gamma)
        else:
            landmarks = Landmarks(X[subsample(codes, count, rng)], gamma)
            self._function, lam = streamed.solve(
                X, codes, shares, self.loss, lam, landmarks, rng, self.verbose
            )
            if detailed:
                rows = subsample(codes, most_exact, rng)
                sample = X[rows], codes[rows], shares, self.loss, lam
                coarse = streamed.solve(*sample, landmarks, rng, False)[0]
                fine = exact.solve(*sample, gamma)
                self._function = with_detail(self._function, fine, coarse, share)
        self.class_shares_, self.theta_ = shares, min(1.0, round(float(shares.sum()), 12))
        self.lam_, self.gamma_ = lam, gamma
        self.norm_ = float(np.linalg.norm(self._function.norms))
        self._novelty_bound = 2 * float(self._function.norms.max())

    def _evaluate(self, X: Rows) -> tuple[np.ndarray, np.ndarray]:
        return self._function.evaluate(in_units(X, self.units_))

    def _probabilities(self, scores: np.ndarray) -> np.ndarray:
        if self.loss != "logistic":
            return super()._probabilities(scores)
        probabilities = special.softmax(special.log_expit(scores), axis=1)
        # The sigmoids of several large scores all round to 1, so the largest must break the tie.
        best = np.arange(len(scores)), scores.argmax(axis=1)
        probabilities[best] = np.minimum(np.nextafter(probabilities.max(axis=1), 2), 1)
        return probabilities

    @available_if(lambda self: self.loss != "double_hinge")
    def predict_proba(self, X: Any) -> np.ndarray:
        """Probabilities in the order of ``classes_``. The double hinge has none.

        Parameters
        ----------
        X : array, sparse matrix or DataFrame
            Rows with the columns of the fit.

        Returns
        -------
        array of shape (rows, K + 1)
        """
        return super().predict_proba(X)


def _warn_if_mismatched(gamma: float, X: Rows) -> None:
    median = median_squared_distance(X)
    if not 1e-5 < gamma * median < 1e4:
        warnings.warn(
            f"gamma={gamma:g} does not suit the scale of these features, whose median squared "
            f'distance is {median:.3g}. Use gamma="auto" or rescale them.',
            AssumptionWarning,
            stacklevel=4,
        )
