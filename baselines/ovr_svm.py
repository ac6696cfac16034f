"""One-versus-rest support vector machines with rejection."""

from typing import Any, ClassVar

import numpy as np

from eulac.toolkit import AugmentedClassifier

from ._constraints import POSITIVE, SVM
from ._svm import Machines, tune


class OVRSVM(AugmentedClassifier):
    """One Gaussian SVM per class; a row that every machine rejects is augmented.

    With two known classes the machines mirror each other, so nothing is rejected. A far cluster
    gets each machine's offset as its score, so it need not rank as the most novel.

    Parameters
    ----------
    C : "auto" or float, default="auto"
        The cost of a margin error. "auto" is 1, 10 or 100, by 3-fold cross-validation on the
        labelled rows.
    gamma : "auto" or float, default="auto"
        Of the kernel exp(-γ‖a - b‖²). "auto" is ¼ to 8 over the median squared distance, on the
        same folds.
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
    Rifkin, Klautau. In Defense of One-Vs-All Classification. JMLR 5, 2004.
    """

    _uses_unlabelled, _min_classes = False, 2
    _parameter_constraints: ClassVar[dict] = {**SVM, "solver_tol": [POSITIVE]}

    def __init__(
        self,
        C: float | str = "auto",
        gamma: float | str = "auto",
        solver_tol: float = 1e-3,
        unlabelled: Any = -1,
        augmented_label: Any = -1,
        random_state: Any = None,
    ):
        self.C, self.gamma, self.solver_tol = C, gamma, solver_tol
        self.unlabelled, self.augmented_label = unlabelled, augmented_label
        self.random_state = random_state

    def _fit(self, X: np.ndarray, codes: np.ndarray, rng: np.random.Generator) -> None:
        self.C_, self.gamma_ = tune(X, codes, self.C, self.gamma, rng)
        self.machines_ = Machines.one_versus_rest(X, codes, self.C_, self.gamma_, self.solver_tol)
        if codes.max() == 1:  # exact mirrors, which two runs of the solver would miss by its tol
            self.machines_.coef[:, 1] = -self.machines_.coef[:, 0]
            self.machines_.offset[1] = -self.machines_.offset[0]

    def _scores(self, X: np.ndarray) -> np.ndarray:
        return np.column_stack([self.machines_(X), np.zeros(len(X))])
