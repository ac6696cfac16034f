"""What the θ estimators share."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils import Tags, check_consistent_length

from .._core import labels
from .._core.columns import narrowed, used_columns
from .._core.contract import seeded_generator, unfitted_on_failure, validate_rows
from .._core.rows import Rows
from .._kernels.units import column_units, in_units


class ThetaEstimator(BaseEstimator):
    unlabelled: Any
    random_state: Any

    def _fit(self, X: Rows, codes: np.ndarray, rng: np.random.Generator) -> None:
        raise NotImplementedError

    def fit(self, X: Any, y: Any) -> Self:
        """Estimate ``theta_``.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (rows, features)
            The labelled and the unlabelled rows, stacked in any order.
        y : array-like of shape (rows,)
            The classes, and ``unlabelled`` where the label is hidden.

        Returns
        -------
        self
            Fitted.
        """
        with unfitted_on_failure(self):
            self._validate_params()
            X = validate_rows(self, X, reset=True)
            _, codes = labels.encode(y, self.unlabelled)
            check_consistent_length(X, codes)
            labels.require_unlabelled(codes, self.unlabelled)
            X = narrowed(X, used_columns(X))
            X = in_units(X, column_units(X, codes))
            self._fit(X, codes, seeded_generator(self.random_state))
        return self

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.target_tags.required = True
        return tags
