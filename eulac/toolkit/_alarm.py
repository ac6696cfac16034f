"""Methods that judge a whole batch, and name no class."""

from numbers import Real
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils import Tags, check_consistent_length
from sklearn.utils.validation import check_is_fitted

from .._core import labels
from .._core.constraints import Interval
from .._core.contract import seeded_generator, unfitted_on_failure, validate_rows
from .._core.rows import Rows


class BatchAlarm(BaseEstimator):
    """Base class of a test whether the unlabelled rows hold anything new.

    A subclass implements two methods. ``_test(X, codes, rng)`` gets codes that are 0..K-1, or -1
    on the batch, and returns a p-value, or NaN where the test does not apply. ``_novelty(X)``
    scores rows afterwards, larger for newer ones.

    Parameters
    ----------
    level : float, default=0.05
        The alarm is raised at a p-value below this.
    unlabelled : object, default=-1
        What y holds on the batch's rows.
    random_state : int, Generator, RandomState or None, default=None
        Seeds ``rng``.

    Attributes
    ----------
    p_value_ : float
        For the hypothesis that the batch is like the labelled rows.
    verdict_ : {"new_classes", "nothing_new", "inconclusive"}
        The alarm, its absence, or that the test does not apply.

    Examples
    --------
    >>> from scipy import stats
    >>> class LargerValues(BatchAlarm):
    ...     def _test(self, X, codes, rng):
    ...         return stats.mannwhitneyu(X[codes < 0, 0], X[codes >= 0, 0], method="exact").pvalue
    ...
    ...     def _novelty(self, X):
    ...         return X[:, 0]
    >>> LargerValues().fit(np.arange(12)[:, None], [0] * 6 + [-1] * 6).verdict_
    'new_classes'
    """

    _parameter_constraints: ClassVar[dict] = {"level": [Interval(Real, 0, 1, closed="neither")]}

    def __init__(self, level: float = 0.05, unlabelled: Any = -1, random_state: Any = None):
        self.level, self.unlabelled, self.random_state = level, unlabelled, random_state

    def _test(self, X: Rows, codes: np.ndarray, rng: np.random.Generator) -> float:
        raise NotImplementedError

    def _novelty(self, X: Rows) -> np.ndarray:
        raise NotImplementedError

    def fit(self, X: Any, y: Any) -> Self:
        """Test the batch against the labelled rows.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (rows, features)
            The labelled rows and the batch, stacked.
        y : array-like of shape (rows,)
            The classes, and ``unlabelled`` on the batch.

        Returns
        -------
        self
            With the verdict.
        """
        with unfitted_on_failure(self):
            self._validate_params()
            X, codes = validate_rows(self, X, reset=True), labels.encode(y, self.unlabelled)[1]
            check_consistent_length(X, codes)
            labels.require_unlabelled(codes, self.unlabelled)
            self.p_value_ = float(self._test(X, codes, seeded_generator(self.random_state)))
            self.verdict_ = verdict_of(self.p_value_, self.level)
        return self

    def novelty_score(self, X: Any) -> np.ndarray:
        """Rank rows by how new they look.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (rows, features)
            Any rows.

        Returns
        -------
        ndarray of shape (rows,)
            Larger for newer rows.
        """
        check_is_fitted(self)
        return self._novelty(validate_rows(self, X, reset=False))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.target_tags.required = True
        return tags


def verdict_of(p_value: float, level: float = 0.05) -> str:
    """A test's outcome, as the suite reads it from a method's ``verdict_``.

    Parameters
    ----------
    p_value : float
        For the hypothesis that nothing is new; NaN where there is no test.
    level : float, default=0.05
        The test's level.

    Returns
    -------
    {"new_classes", "nothing_new", "inconclusive"}
        Below the level, not below it, and for NaN.
    """
    if np.isnan(p_value):
        return "inconclusive"
    return "new_classes" if p_value < level else "nothing_new"
