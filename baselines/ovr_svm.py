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
    C, gamma : "auto" or float
        "auto" is 3-fold cross-validation on the labelled rows.
    solver_tol : float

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
