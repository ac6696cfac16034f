"""The Weibull-calibrated support vector machine."""

from typing import Any, ClassVar

import numpy as np
from sklearn.base import clone

from eulac.toolkit import AugmentedClassifier, squared_distances

from ._constraints import AUTO, OPEN_UNIT, POSITIVE, SVM, UNIT
from ._gaussian import gaussian
from ._libsvm import Solver
from ._simulation import simulate
from ._svm import Machines, evaluated, tune
from ._weibull import WeibullTail

LEAST_CLASS_ROWS = 3


class WSVM(AugmentedClassifier):
    """Weibull tails turn each class's SVM into a probability, gated by a one-class SVM.

    The score of class k is P⁺·P⁻ where Pᴼ > ``delta_tau`` and 0 elsewhere; P⁺ and P⁻ are fitted
    to the binary machine's scores on the class and on the rest, Pᴼ to the one-class machine's.
    A row whose best score is at most ``delta_r`` is augmented. A class of under three rows, which
    stops the authors' program, gets a step for P⁺ and no gate.

    Parameters
    ----------
    C : "auto" or float, default="auto"
        The cost of a margin error. "auto" is 3-fold cross-validation on the labelled rows. That C
        then competes with the authors' C = 1, in a simulation where known classes play augmented.
    gamma : "auto" or float, default="auto"
        Of the kernel exp(-γ‖a - b‖²). "auto" is ¼ to 8 over the median squared distance, on the
        same folds.
    gamma_one_class : "auto" or float, default="auto"
        That of the gates. "auto" is ``gamma``.
    nu : float, default=0.5
        The most of a class that may lie outside its gate's boundary.
    delta_tau : float, default=0.001
        A gate is shut at this probability and below.
    delta_r : float, default=0.1
        A best score of this or less is rejected.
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
    C_, gamma_ : float
        The values that were used.

    References
    ----------
    Scheirer, Jain, Boult. Probability Models for Open Set Recognition. IEEE TPAMI 36(11), 2014.
    Checked against https://github.com/ljain2/libsvm-openset.
    """

    _uses_unlabelled, _min_classes = False, 2
    _parameter_constraints: ClassVar[dict] = {
        **SVM,
        "gamma_one_class": [AUTO, POSITIVE],
        "nu": [OPEN_UNIT],
        "delta_tau": [UNIT],
        "delta_r": [UNIT],
        "solver_tol": [POSITIVE],
    }

    def __init__(
        self,
        C: float | str = "auto",
        gamma: float | str = "auto",
        gamma_one_class: float | str = "auto",
        nu: float = 0.5,
        delta_tau: float = 0.001,
        delta_r: float = 0.1,
        solver_tol: float = 1e-3,
        unlabelled: Any = -1,
        augmented_label: Any = -1,
        random_state: Any = None,
    ):
        self.C, self.gamma, self.gamma_one_class, self.nu = C, gamma, gamma_one_class, nu
        self.delta_tau, self.delta_r, self.solver_tol = delta_tau, delta_r, solver_tol
        self.unlabelled, self.augmented_label = unlabelled, augmented_label
        self.random_state = random_state

    def _fit(self, X: np.ndarray, codes: np.ndarray, rng: np.random.Generator) -> None:
        self.C_, self.gamma_ = tune(X, codes, self.C, self.gamma, rng)

        def answers(fitted: np.ndarray, judged: np.ndarray) -> np.ndarray:
            fixed = {"gamma": self.gamma_, "unlabelled": -1, "augmented_label": -1}
            positions = np.unique(codes[fitted], return_inverse=True)[1]
            models = (clone(self).set_params(C=C, **fixed).fit(X[fitted], positions) for C in costs)
            return np.array([model.predict(X[judged]) for model in models])

        # A C that suits the sign of f often leaves only margin vectors in the tails. P⁺ is then a
        # step at f = 1, which rejects many known rows.
        if self.C == "auto" and self.C_ > 1:
            costs = np.array([1, self.C_])
            self.C_ = simulate(answers, codes, costs, self.C_, rng, repeats=4)
        distances, others = squared_distances(X), codes.max()
        kernel = gaussian(distances, self.gamma_)
        machines = Solver(kernel, self.solver_tol).one_versus_rest(
            codes, np.arange(len(X)), self.C_
        )
        self.machines_ = Machines(X, self.gamma_, *machines)
        gate_gamma = self.gamma_ if self.gamma_one_class == "auto" else float(self.gamma_one_class)
        solver = Solver(kernel if gate_gamma == self.gamma_ else gaussian(distances, gate_gamma))
        members = [codes == code for code in range(others + 1)]
        gates = [solver.one_class(np.flatnonzero(own), self.nu) for own in members]
        coef, offset = map(np.array, zip(*gates, strict=True))
        self.gates_ = Machines(X, gate_gamma, coef.T, offset)

        binary, gate = evaluated(self.machines_, self.gates_, X)
        self.tails_ = []
        for code, own in enumerate(members):
            support, rows = self.machines_.coef[:, code], own.sum()
            p, q, r = (support > 0).sum(), (support < 0).sum(), (coef[code] > 0).sum()
            positive = int(1.5 * p) if 3 < int(1.5 * p) < rows else p
            negative = (
                int(1.5 * q / others) if int(1.5 * q / others) < len(X) - rows else q // others
            )
            self.tails_.append(
                (
                    WeibullTail.fit(binary[own, code], positive, -1),
                    WeibullTail.fit(binary[~own, code], negative if negative > 3 else q, 1),
                    WeibullTail.fit(
                        gate[own, code], int(1.5 * r) if int(1.5 * r) < rows else r, -1
                    ),
                )
            )
        self.tiny_ = np.bincount(codes) < LEAST_CLASS_ROWS

    def _scores(self, X: np.ndarray) -> np.ndarray:
        binary, gate = evaluated(self.machines_, self.gates_, X)
        columns = [
            (f > 0) * negative(f)
            if tiny
            else (1 - positive(f)) * negative(f) * (1 - one_class(g) > self.delta_tau)
            for f, g, (positive, negative, one_class), tiny in zip(
                binary.T, gate.T, self.tails_, self.tiny_, strict=True
            )
        ]
        return np.column_stack([*columns, np.full(len(X), np.nextafter(self.delta_r, 2))])

    def novelty_score(self, X: Any) -> np.ndarray:
        """``delta_r`` less the best score. The many rows that score 0 rank by their remoteness.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (rows, features)
            Any rows.

        Returns
        -------
        ndarray of shape (rows,)
            Positive where ``predict`` says "augmented".
        """
        scores, gates = self.decision_function(X), self.gates_
        closeness = ((gates(self._rows(X)) - gates.offset) / gates.coef.sum(axis=0)).max(axis=1)
        best = scores[:, :-1].max(axis=1)
        return scores[:, -1] - np.where(best > 0, best, 1e-9 * (closeness - 1))
