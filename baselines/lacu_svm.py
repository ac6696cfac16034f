"""LACU-SVM: one-versus-rest machines pulled tight by the unlabelled rows."""

from numbers import Real
from typing import Any, ClassVar

import numpy as np

from eulac.toolkit import AugmentedClassifier, Interval, solve_dual, squared_distances

from ._constraints import AUTO, COUNT, NON_NEGATIVE, POSITIVE
from ._gaussian import gaussian
from ._svm import Machines, tune


class LACUSVM(AugmentedClassifier):
    """Per class, a semi-supervised SVM with the ramp loss, solved by the concave-convex procedure.

        minimise    ½‖w‖² + C·Σ_i H₁(y_i·f(x_i)) + C*·Σ_j [R_s(f(u_j)) + R_s(-f(u_j))]
        subject to  max(-0.9, η·ȳ) ≤ mean_j f(u_j) ≤ ȳ,  and  f(x_i) ≤ -V where y_i = -1

    f can only veto a class; accepted classes are ranked by the plain SVM. The interval for the
    mean is empty when a class has over 50% or under 5% of the labelled rows, and the authors'
    program then hangs; here its lower end becomes (2 - η)·ȳ or ȳ.

    A far cluster gets each machine's offset as its score, so it need not rank as the most novel.

    Parameters
    ----------
    C : float, default=1.0
        The cost of a labelled row's margin error.
    C_star : "auto" or float, default="auto"
        That of an unlabelled row's. "auto" is C·L/U.
    gamma : "auto" or float, default="auto"
        Of the kernel exp(-γ‖a - b‖²). "auto" is the choice of OVR-SVM's cross-validation.
    s : float, default=-0.3
        Where the ramp loss levels off, in (-1, 0].
    eta : float, default=1.3
        How far below the labelled rows' mean ȳ the unlabelled rows' mean score may lie.
    lam : float, default=0.1
        How much V exceeds the class's least margin in each round.
    rounds : int, default=10
        Of the concave-convex procedure.
    as_released : bool, default=False
        Reproduce two slips of the authors' code: the unlabelled rows' mean is replaced by the
        labelled rows' at prediction, and the last unlabelled row gets a wrong box.
    solver_tol : float, default=1e-3
        The solver stops when no optimality condition is violated by more.
    unlabelled : object, default=-1
        What y holds where the label is hidden.
    augmented_label : object, default=-1
        What ``predict`` answers for a row of no known class.
    random_state : int, Generator, RandomState or None, default=None
        Seeds every random choice.

    Attributes
    ----------
    classes_ : ndarray of shape (K + 1,)
        The sorted known classes, then ``augmented_label``.
    gamma_ : float
        The value that was used.
    V_ : ndarray of shape (K, rounds)
        Each class's margin in each round.

    References
    ----------
    Da, Yu, Zhou. Learning with Augmented Class by Exploiting Unlabeled Data. AAAI 2014.
    Checked against the authors' MATLAB package.
    """

    _min_classes = 2
    _parameter_constraints: ClassVar[dict] = {
        "C": [POSITIVE],
        "C_star": [AUTO, POSITIVE],
        "gamma": [AUTO, POSITIVE],
        "s": [Interval(Real, -1, 0, closed="right")],
        "eta": [Interval(Real, 1, None, closed="left")],
        "lam": [NON_NEGATIVE],
        "rounds": [COUNT],
        "as_released": ["boolean"],
        "solver_tol": [POSITIVE],
    }

    def __init__(
        self,
        C: float = 1.0,
        C_star: float | str = "auto",
        gamma: float | str = "auto",
        s: float = -0.3,
        eta: float = 1.3,
        lam: float = 0.1,
        rounds: int = 10,
        as_released: bool = False,
        solver_tol: float = 1e-3,
        unlabelled: Any = -1,
        augmented_label: Any = -1,
        random_state: Any = None,
    ):
        self.C, self.C_star, self.gamma, self.s, self.eta = C, C_star, gamma, s, eta
        self.lam, self.rounds, self.as_released = lam, rounds, as_released
        self.solver_tol = solver_tol
        self.unlabelled, self.augmented_label = unlabelled, augmented_label
        self.random_state = random_state

    def _fit(self, X: np.ndarray, codes: np.ndarray, rng: np.random.Generator) -> None:
        labelled, y = X[codes >= 0], codes[codes >= 0]
        rows, n = np.vstack([labelled, X[codes < 0]]), len(y)
        self.gamma_ = tune(labelled, y, "auto" if self.gamma == "auto" else 1, self.gamma, rng)[1]
        self.plain_ = Machines.one_versus_rest(labelled, y, self.C, self.gamma_, self.solver_tol)

        # The last point is the unlabelled rows' mean in the kernel's space.
        gram = np.empty((len(rows) + 1, len(rows) + 1))
        gram[:-1, :-1] = gaussian(squared_distances(rows), self.gamma_)
        gram[-1, :-1] = gram[:-1, -1] = gram[n:-1, :-1].mean(axis=0)
        gram[-1, -1] = gram[-1, n:-1].mean()

        start = gram[:, :n] @ self.plain_.coef + self.plain_.offset
        fits = [self._fit_class(gram, y == code, f) for code, f in enumerate(start.T)]
        weights, offset, self.V_ = map(np.array, zip(*fits, strict=True))
        coef, mean_of = weights.T[:-1], slice(0, n) if self.as_released else slice(n, None)
        coef[mean_of] += weights.T[-1] / len(coef[mean_of])
        self.machines_ = Machines(rows, self.gamma_, coef, offset)

    def _fit_class(
        self, gram: np.ndarray, own: np.ndarray, f: np.ndarray
    ) -> tuple[np.ndarray, float, list[float]]:
        """The weight of each point, the offset, and V by round. ``f`` starts as the plain SVM."""
        n, mean_point = len(own), len(gram) - 1
        y, others, hidden = np.where(own, 1.0, -1.0), np.flatnonzero(~own), np.arange(n, mean_point)
        c_star = self.C * n / len(hidden) if self.C_star == "auto" else float(self.C_star)
        upper = y.mean()
        lower = (2 - self.eta) * upper if upper > 0 else min(upper, max(-0.9, self.eta * upper))

        alpha, margins, previous = None, [], None
        for _ in range(self.rounds):
            least = f[:n][own].min()
            margins.append(least + self.lam if least > 0 else 0.5)
            as_positive, as_negative = c_star * (f[hidden] < self.s), c_star * (f[hidden] > -self.s)
            variables: list[tuple[Any, ...]] = [  # point, target, low, high
                (np.arange(n), y, np.minimum(0, self.C * y), np.maximum(0, self.C * y)),
                (hidden, 1, -as_positive, c_star - as_positive),
                (hidden, -1, as_negative - c_star, as_negative),
                ([mean_point], upper, -np.inf, 0),
                ([mean_point], lower, 0, np.inf),
                (others, -margins[-1], -np.inf, 0),
            ]
            problem = np.hstack([np.broadcast_arrays(*group) for group in variables])
            if self.as_released:
                problem[2:, mean_point - 1] = as_positive[-1] - c_star, as_positive[-1]
            if previous is not None and np.array_equal(problem, previous):
                continue
            previous, point = problem, problem[0].astype(int)
            target, low, high = map(np.ascontiguousarray, problem[1:])
            start = np.zeros(len(point)) if alpha is None else _rebalanced(alpha.clip(low, high))
            alpha, offset = solve_dual(gram, point, target, low, high, start, self.solver_tol)
            weights = np.bincount(point, alpha)
            f = gram @ weights + offset
        return weights, offset, margins

    def _scores(self, X: np.ndarray) -> np.ndarray:
        f = self.machines_(X)
        return np.column_stack([np.where(f > 0, self.plain_(X), f), np.zeros(len(X))])


def _rebalanced(alpha: np.ndarray) -> np.ndarray:
    """Shrink the entries on the heavier side until the sum is 0 again."""
    heavy = alpha * alpha.sum() > 0
    if heavy.any():
        alpha[heavy] *= max(0, 1 - alpha.sum() / alpha[heavy].sum())
    return alpha
