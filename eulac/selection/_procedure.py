"""From any score to flags with a guarantee."""

import warnings
from dataclasses import dataclass
from math import ceil
from numbers import Real
from typing import Any, ClassVar, Self

import numpy as np
from scipy import stats
from sklearn.base import BaseEstimator
from sklearn.utils import Tags, check_consistent_length

from .._core import labels
from .._core.constraints import Interval
from .._core.contract import seeded_generator, unfitted_on_failure, validate_rows
from .._core.rows import Rows
from ._copies import independent_labelled
from ._inference import conformal_p_values, new_share_bound

WORRYING_SHARE = 0.2  # of the unlabelled rows: a new class this large must not pass in silence


@dataclass(frozen=True)
class Mixed:
    """All that a score may see: rows in random order, the hidden ones marked as unlabelled.

    Parameters
    ----------
    X : ndarray or sparse matrix of shape (rows, features)
        The rows.
    codes : ndarray of shape (rows,)
        0..K-1, or -1 on the unlabelled and the hidden rows.
    y : ndarray of shape (rows,)
        The same as the user's labels.
    """

    X: Rows
    codes: np.ndarray
    y: np.ndarray


class ConformalSelector(BaseEstimator):
    """Hide labelled rows among the unlabelled ones, score all alike, and test each against them.

    A subclass implements ``_scores``. As it cannot tell which rows are hidden, no score breaks the
    guarantee (Marandon, Lei, Mary, Roquain, Annals of Statistics 52(1), 2024).

    It also stores ``fdr``, ``unlabelled`` and ``random_state``. ``_scores(mixed, rng)`` gets a
    ``Mixed``, and returns a number for each row whose code is -1, larger for newer ones.

    Attributes
    ----------
    selected_ : ndarray of bool of shape (rows,)
        The flags; false on labelled rows.
    p_values_, q_values_ : ndarray of shape (rows,)
        Conformal p-values, and the least ``fdr`` that would flag the row; 1 on labelled rows.
    scores_ : ndarray of shape (rows,)
        Larger for newer rows; NaN on labelled ones.
    new_share_bound_ : float
        A lower bound on the new rows' share of the unlabelled ones.
    """

    fdr: float
    random_state: Any
    unlabelled: Any

    _parameter_constraints: ClassVar[dict] = {"fdr": [Interval(Real, 0, 1, closed="neither")]}

    def _scores(self, mixed: Mixed, rng: np.random.Generator) -> np.ndarray:
        """One number for each row whose code is -1; larger means newer."""
        raise NotImplementedError

    def _hidden_count(self, labelled: int, unlabelled: int) -> int:
        return labelled // 2

    def _check_assumption(
        self, X: Rows, codes: np.ndarray, known: np.ndarray, rng: np.random.Generator
    ) -> None:
        """Warn if the known rows of the two samples are not alike."""

    def fit(self, X: Any, y: Any) -> Self:
        """Judge the rows whose y is ``unlabelled``, given the labelled rows stacked with them.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (rows, features)
            The labelled and the unlabelled rows, stacked in any order.
        y : array-like of shape (rows,)
            The classes, and ``unlabelled`` where the label is hidden.

        Returns
        -------
        self
            With the flags.
        """
        with unfitted_on_failure(self):
            self._fit(X, y)
        return self

    def _fit(self, X: Any, y: Any) -> None:
        self._validate_params()
        X, y = validate_rows(self, X, reset=True), labels.as_labels(y)
        known, codes = labels.encode(y, self.unlabelled)
        check_consistent_length(X, codes)
        labels.require_unlabelled(codes, self.unlabelled)
        rng = seeded_generator(self.random_state)

        # Hiding by class would give the hidden rows a more even mix than the unlabelled ones.
        labelled, judged = rng.permutation(independent_labelled(X, codes)), codes < 0
        hidden = labelled[: self._hidden_count(len(labelled), int(judged.sum()))]
        order = rng.permutation(np.append(labelled, np.flatnonzero(judged)))
        pooled = judged[order] | np.isin(order, hidden)
        mixed = Mixed(
            X[order],
            np.where(pooled, labels.HIDDEN, codes[order]),
            y[np.where(pooled, judged.argmax(), order)],
        )
        scores = np.full(len(codes), np.nan)
        scores[order[pooled]] = self._scores(mixed, rng)

        p_values = conformal_p_values(scores[judged], scores[hidden])
        self.scores_ = np.where(judged, scores, np.nan)
        self.p_values_, self.q_values_ = np.ones(len(codes)), np.ones(len(codes))
        self.p_values_[judged] = p_values
        self.q_values_[judged] = stats.false_discovery_control(p_values)
        self.selected_ = self.q_values_ <= self.fdr
        self.new_share_bound_: float | None = new_share_bound(p_values, len(hidden))
        if not self.selected_.any():
            _warn_if_too_few(p_values, len(labelled), len(hidden), self.fdr)
        self._check_assumption(X, codes, known, rng)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.target_tags.required = True
        return tags


def _warn_if_too_few(p_values: np.ndarray, labelled: int, hidden: int, fdr: float) -> None:
    """No p-value is below 1/(hidden + 1), so flags come in sets of a least size."""
    rows = len(p_values)
    least, on_top = ceil(rows / (fdr * (hidden + 1))), int(np.sum(p_values < 1.5 / (hidden + 1)))
    is_no_accident = stats.hypergeom.pmf(0, rows + hidden, hidden, on_top) < 0.01
    if least > rows:
        limit = "no row can be flagged, whatever it looks like"
    elif least > max(1, WORRYING_SHARE * rows) or is_no_accident:
        limit = f"flags come only in sets of at least {least:,} of the {rows:,} unlabelled rows"
        if is_no_accident:
            limit += f", and only {on_top:,} stand out"
    else:
        return
    warnings.warn(
        f"Too few labelled rows to flag anything: with {labelled:,} of them and fdr={fdr:g}, "
        f"{limit}. Label more rows, or raise fdr.",
        stacklevel=4,
    )
