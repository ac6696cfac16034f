"""EULAC in the form that the paper's convergence theorem is about."""

from typing import Any

import numpy as np
from scipy import optimize

from eulac import EULAC
from eulac.toolkit import AugmentedClassifier

LOG_LAM_RANGE = (-16.0, 3.0)


class BoundedEULAC(AugmentedClassifier):
    """The squared risk's minimiser among functions with √Σ‖f‖² ≤ ``bound``, at a fixed γ.

    That is the penalised solution at the λ where the norm meets the bound.

    Parameters
    ----------
    theta : float, default=0.5
        The known classes' share of the unlabelled rows.
    gamma : float, default=1.0
        Of the kernel exp(-γ‖a - b‖²).
    bound : float, default=5.0
        The largest norm.
    n_components : int or None, default=200
        The number of landmarks; None solves exactly.
    random_state : int, Generator, RandomState or None, default=None
        Seeds every random choice.
    unlabelled : object, default=-1
        What y holds where the label is hidden.
    augmented_label : object, default=-1
        What ``predict`` answers for a row of no known class.

    Attributes
    ----------
    classes_ : ndarray of shape (K + 1,)
        The sorted known classes, then ``augmented_label``.
    model_ : EULAC
        Fitted at that λ.

    References
    ----------
    Zhang, Zhao, Ma, Zhou. An Unbiased Risk Estimator for Learning with Augmented Classes. NeurIPS
    2020.
    """

    def __init__(
        self,
        theta: float = 0.5,
        gamma: float = 1.0,
        bound: float = 5.0,
        n_components: int | None = 200,
        random_state: Any = None,
        unlabelled: Any = -1,
        augmented_label: Any = -1,
    ):
        self.unlabelled, self.augmented_label = unlabelled, augmented_label
        self.theta, self.gamma, self.bound = theta, gamma, bound
        self.n_components, self.random_state = n_components, random_state

    def _fit(self, X: np.ndarray, codes: np.ndarray, rng: np.random.Generator) -> None:
        seed = int(rng.integers(2**31))
        self.model_ = EULAC(
            self.theta, gamma=self.gamma, n_components=self.n_components, random_state=seed
        )

        def excess(log_lam: float) -> float:
            return np.log(
                self.model_.set_params(lam=np.exp(log_lam)).fit(X, codes).norm_ / self.bound
            )

        if excess(LOG_LAM_RANGE[0]) > 0:
            excess(optimize.brentq(excess, *LOG_LAM_RANGE, xtol=1e-2))

    def _scores(self, X: np.ndarray) -> np.ndarray:
        return self.model_.decision_function(X)
