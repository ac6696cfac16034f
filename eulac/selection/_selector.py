"""The selector."""

import warnings
from typing import Any, ClassVar

import numpy as np

from .._core.columns import narrowed, used_columns
from .._core.constraints import HasMethods
from .._core.exceptions import AssumptionWarning
from .._core.rows import Rows
from .._core.seeds import child_seed
from .._drift import examine
from ._procedure import ConformalSelector, Mixed
from ._score import default_scores
from ._scorers import scores_of


class NewRowSelector(ConformalSelector):
    """Pick the unlabelled rows that are new, with a bound on the false discovery rate.

    Some labelled rows are hidden among the unlabelled ones. A row's p-value is its score's rank
    among theirs, and the Benjamini-Hochberg procedure selects. If the known unlabelled rows are
    drawn like the labelled ones, the expected share of known rows among the selected is at most
    ``fdr``, for any number of rows and any score. Drift voids that, and gives an
    ``eulac.AssumptionWarning``. Only the rows of the fit are judged: there is no ``predict``.

    Parameters
    ----------
    fdr : float, default=0.1
        The bound on the expected share of known rows among the selected.
    random_state : int, optional
        Decides which rows are hidden. Choose it before you look at the flags.
    scorer : estimator or function, optional
        None measures how long a walk over neighbouring rows avoids the labelled ones. An
        estimator needs ``novelty_score``, as this package's methods have, or ``score_samples``,
        as outlier detectors have; a copy is fitted. A function of X and y gives a score for each
        row, larger for newer. Each sees the rows shuffled, and the hidden ones as unlabelled.
    unlabelled : label, default=-1
        The marker of a hidden label in y.

    Attributes
    ----------
    selected_ : boolean array with an entry for each row of X
        False on labelled rows.
    p_values_, q_values_ : arrays of the same shape
        1 on labelled rows. A q-value is the least ``fdr`` that selects the row.
    scores_ : array of the same shape
        Larger means newer; NaN on labelled rows.
    new_share_bound_ : float or None
        A 95% lower bound on the new share of the unlabelled rows. New classes may overlap known.
        None under drift, which voids it.
    drift_detected_ : bool
        If so, the bound on false flags is not guaranteed.

    Examples
    --------
    >>> from sklearn.datasets import make_blobs
    >>> X, truth = make_blobs(900, centers=[[0, 0], [8, 0], [0, 8]], random_state=0)
    >>> y = np.where((truth == 2) | (np.arange(900) >= 450), -1, truth)
    >>> bool(NewRowSelector(fdr=0.1, random_state=0).fit(X, y).selected_[truth == 2].all())
    True
    """

    _parameter_constraints: ClassVar[dict] = ConformalSelector._parameter_constraints | {
        "scorer": [None, HasMethods("fit"), callable]
    }

    def __init__(
        self, fdr: float = 0.1, random_state: Any = None, scorer: Any = None, unlabelled: Any = -1
    ):
        self.fdr = fdr
        self.random_state = random_state
        self.scorer = scorer
        self.unlabelled = unlabelled

    def _hidden_count(self, labelled: int, unlabelled: int) -> int:
        """Hidden rows refine the p-values and are lost to the score: hide 40%, or 60% of a few."""
        count = max(0.4 * labelled, min(0.6 * labelled, 500))
        return int(min(count, max(2 * unlabelled, 2000)))

    def _scores(self, mixed: Mixed, rng: np.random.Generator) -> np.ndarray:
        if self.scorer is None:
            return default_scores(mixed.X, mixed.codes, rng)
        names = getattr(self, "feature_names_in_", None)
        return scores_of(self.scorer, mixed, names, child_seed(rng))

    def _check_assumption(
        self, X: Rows, codes: np.ndarray, known: np.ndarray, rng: np.random.Generator
    ) -> None:
        used = used_columns(X)
        found = examine(narrowed(X, used), codes, rng)
        self.drift_detected_ = found.detected
        if found.detected:
            self.new_share_bound_ = None
            names: Any = getattr(self, "feature_names_in_", None) if used is None else used.tolist()
            told = found.explain(known, names)
            warnings.warn(
                f"{told} That voids the guarantee: more than {self.fdr:g} of the flags may be "
                "false, and the new share has no bound. Label some rows of the current data.",
                AssumptionWarning,
                stacklevel=4,
            )
