"""The contract that every method follows."""

import inspect
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, ClassVar, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, check_consistent_length
from sklearn.utils.validation import check_is_fitted, validate_data

from . import labels
from .columns import narrowed, used_columns
from .exceptions import DeclinedError
from .rows import Rows


def validate_rows(estimator: BaseEstimator, X: Any, reset: bool) -> Rows:
    # "numeric" leaves float32, integer and memory-mapped input as it is, uncopied.
    X = validate_data(estimator, X, reset=reset, accept_sparse="csr", dtype="numeric")
    if X.dtype == object:  # a list that holds None comes through unconverted
        return validate_data(estimator, X, reset=False, dtype=np.float64)
    return X


@contextmanager
def unfitted_on_failure(estimator: BaseEstimator) -> Iterator[None]:
    """Half a fit, or half a refit, must not pass for a fitted estimator."""
    try:
        yield
    except BaseException:
        arguments = inspect.signature(type(estimator).__init__).parameters
        for name in list(vars(estimator)):
            if name.endswith("_") and not name.startswith("__") and name not in arguments:
                delattr(estimator, name)
        raise


def seeded_generator(random_state: Any) -> np.random.Generator:
    """A private generator: unlike scikit-learn's, None never draws from NumPy's global one."""
    if isinstance(random_state, np.random.RandomState):
        random_state = random_state.randint(2**31)
    return np.random.default_rng(random_state)


class AugmentedClassifier(ClassifierMixin, BaseEstimator):
    """Base class that validates input and interprets labels for a method.

    A subclass stores ``unlabelled`` and ``augmented_label`` if it lets users choose them, and
    implements ``_fit(X, codes, rng)``, where codes are 0..K-1 or -1 for a hidden label, and
    ``_scores(X)``, with one column per known class and a last one for "augmented".

    Class attributes say what it needs. With ``_uses_unlabelled = False``, ``_fit`` gets the
    labelled rows alone. With fewer than ``_min_classes`` known classes the fit is declined. With
    ``_dense = False``, X stays sparse or keeps its type. ``_parameter_constraints`` maps arguments
    to lists of ``Interval``, ``StrOptions`` or None. Further public methods check their input with
    ``_rows(X)``.

    Attributes
    ----------
    classes_ : ndarray of shape (K + 1,)
        The sorted known classes, then ``augmented_label``.
    n_features_in_ : int
        The number of columns in the fit.

    Examples
    --------
    >>> class NearestMean(AugmentedClassifier):
    ...     _uses_unlabelled = False
    ...
    ...     def _fit(self, X, codes, rng):
    ...         self.means_ = np.array([X[codes == code].mean(axis=0) for code in np.unique(codes)])
    ...
    ...     def _scores(self, X):
    ...         distances = np.linalg.norm(X[:, None] - self.means_, axis=2)
    ...         return -np.column_stack([distances, np.full(len(X), 2)])  # new beyond 2
    >>> NearestMean().fit([[0], [9]], [3, 7]).predict([[1], [5], [8]]).tolist()
    [3, -1, 7]
    """

    unlabelled: Any = -1
    augmented_label: Any = -1
    random_state: Any = None

    _uses_unlabelled: ClassVar[bool] = True  # if not, _fit gets the labelled rows alone
    _min_classes: ClassVar[int] = 1
    _dense: ClassVar[bool] = True  # if so, X arrives as a dense float64 array
    _used_columns: np.ndarray | None = None

    def _fit(self, X: Rows, codes: np.ndarray, rng: np.random.Generator) -> None:
        raise NotImplementedError

    def _scores(self, X: Rows) -> np.ndarray:
        raise NotImplementedError

    def _rows(self, X: Any, reset: bool = False) -> Rows:
        if not reset:
            check_is_fitted(self)
        X = validate_rows(self, X, reset)
        if reset:
            self._used_columns = used_columns(X)
        X = narrowed(X, self._used_columns)
        if self._dense:
            return np.asarray(X.toarray() if sparse.issparse(X) else X, dtype=float)
        return X

    def fit(self, X: Any, y: Any) -> Self:
        """Learn the known classes, and what is none of them.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (rows, features)
            The labelled and the unlabelled rows, stacked in any order.
        y : array-like of shape (rows,)
            The classes, and ``unlabelled`` where the label is hidden.

        Returns
        -------
        self
            Fitted. After a failure it is unfitted.
        """
        with unfitted_on_failure(self):
            self._fit(*self._checked_input(X, y), seeded_generator(self.random_state))
        return self

    def _checked_input(self, X: Any, y: Any) -> tuple[Rows, np.ndarray]:
        if hasattr(self, "_parameter_constraints"):
            self._validate_params()
        X = self._rows(X, reset=True)
        known, codes = labels.encode(y, self.unlabelled)
        check_consistent_length(X, codes)
        if len(known) < self._min_classes:
            raise DeclinedError(
                f"{type(self).__name__} needs at least {self._min_classes} known classes, "
                f"but y has {len(known)} class."
            )
        if self._uses_unlabelled:
            labels.require_unlabelled(codes, self.unlabelled)
        else:
            X, codes = X[codes >= 0], codes[codes >= 0]
        self.classes_ = labels.with_augmented(known, self.augmented_label)
        return X, codes

    def decision_function(self, X: Any) -> np.ndarray:
        """Score each class.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (rows, features)
            Any rows.

        Returns
        -------
        ndarray of shape (rows, K + 1)
            In the order of ``classes_``.
        """
        return self._scores(self._rows(X))

    def predict(self, X: Any) -> np.ndarray:
        """Name the class of each row.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (rows, features)
            Any rows.

        Returns
        -------
        ndarray of shape (rows,)
            A known label, or ``augmented_label``.
        """
        best = self.decision_function(X).argmax(axis=1)
        return self.classes_[best]

    def is_new(self, X: Any) -> np.ndarray:
        """Tell the rows of no known class, whatever type the labels have.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (rows, features)
            Any rows.

        Returns
        -------
        ndarray of bool of shape (rows,)
            True where ``predict`` says "augmented".
        """
        return labels.marked(self.predict(X), self.augmented_label)

    def novelty_score(self, X: Any) -> np.ndarray:
        """Rank rows by how new they look.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (rows, features)
            Any rows.

        Returns
        -------
        ndarray of shape (rows,)
            Larger means more likely augmented; positive where ``predict`` says so.
        """
        return novelty(self.decision_function(X))

    def score(self, X: Any, y: Any) -> float:
        """Accuracy on the labelled rows. Rows with a hidden label do not count.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (rows, features)
            The labelled and the unlabelled rows, stacked in any order.
        y : array-like of shape (rows,)
            The classes, and ``unlabelled`` where the label is hidden.

        Returns
        -------
        float
            From 0 to 1.
        """
        y = labels.as_labels(y)
        labelled = ~labels.marked(y, self.unlabelled)
        return float(np.mean(self.predict(X)[labelled] == y[labelled]))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


def novelty(scores: np.ndarray) -> np.ndarray:
    return scores[:, -1] - scores[:, :-1].max(axis=1)
