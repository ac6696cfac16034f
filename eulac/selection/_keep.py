"""Adding the answer "new" to a classifier that is already in use."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils.validation import check_is_fitted

from .._core import labels
from .._core.contract import seeded_generator
from .._core.seeds import child_seed, seed_parts
from .._core.unwrap import attribute, is_new, novelty_score
from .._refined import RefinedEULAC

PASSED_ON = "theta_", "theta_interval_", "detection_limit_", "doubts_", "drift_detected_", "drift_"


class KeepPredictions(ClassifierMixin, BaseEstimator):
    """Keep a fitted classifier's answers, except on the rows that a detector calls new.

    Parameters
    ----------
    classifier : anything with ``predict``
        It is never refitted or changed, and a clone of this estimator shares it.
    detector : estimator, optional
        Any of this package's methods, of which a copy is fitted; None is ``RefinedEULAC()``. Both
        get X as it is given, so put the detector in a pipeline if the classifier takes raw text.
    unlabelled, augmented_label : label, default=-1
        The marker of a hidden label in y, and the answer for a new class.
    random_state : int, optional
        Seeds the detector.

    Attributes
    ----------
    detector_ : the fitted detector
    classes_ : array
        The classifier's classes or, if it lists none, those of y; then the augmented label.
    theta_, theta_interval_, detection_limit_, doubts_, drift_detected_, drift_
        The detector's, where it has them.

    Examples
    --------
    >>> from sklearn.datasets import make_blobs
    >>> from sklearn.linear_model import LogisticRegression
    >>> X, y = make_blobs(600, centers=[[0, 0], [8, 0], [0, 8]], random_state=0)
    >>> y[(y == 2) | (np.arange(600) >= 300)] = -1
    >>> mine = LogisticRegression().fit(X[y >= 0], y[y >= 0])
    >>> KeepPredictions(mine, random_state=0).fit(X, y).predict([[0, 0], [8, 0], [0, 8]]).tolist()
    [0, 1, -1]
    """

    def __init__(
        self,
        classifier: Any,
        detector: Any = None,
        unlabelled: Any = -1,
        augmented_label: Any = -1,
        random_state: Any = None,
    ):
        self.classifier = classifier
        self.detector = detector
        self.unlabelled = unlabelled
        self.augmented_label = augmented_label
        self.random_state = random_state

    def __sklearn_clone__(self) -> Self:
        params = self.get_params(deep=False)
        del params["classifier"]
        return type(self)(self.classifier, **clone(params, safe=False))

    def fit(self, X: Any, y: Any) -> Self:
        """Fit the detector on labelled and unlabelled rows stacked.

        Parameters
        ----------
        X : array, sparse matrix or DataFrame
            Rows with the columns of the fit.
        y : array of shape (rows,)
            The labels, with ``unlabelled`` where one is hidden.

        Returns
        -------
        self
        """
        if not hasattr(self.classifier, "predict"):
            raise TypeError(f"The classifier {type(self.classifier).__name__} has no predict.")
        if isinstance(self.classifier, BaseEstimator):
            check_is_fitted(self.classifier, msg="Fit your %(name)s before you wrap it.")
        known = labels.encode(y, self.unlabelled)[0]
        known = np.asarray(getattr(self.classifier, "classes_", known))
        classes = labels.with_augmented(known, self.augmented_label)

        detector = RefinedEULAC() if self.detector is None else clone(self.detector)
        markers = {"unlabelled": self.unlabelled, "augmented_label": self.augmented_label}
        names = {key: key.rpartition("__")[2] for key in detector.get_params()}
        detector.set_params(**{k: markers[name] for k, name in names.items() if name in markers})
        seed_parts(detector, child_seed(seeded_generator(self.random_state)))
        self.detector_, self.classes_ = detector.fit(X, y), classes
        for name in PASSED_ON:
            if (value := attribute(detector, name, ...)) is not ...:
                setattr(self, name, value)
        return self

    def is_new(self, X: Any) -> np.ndarray:
        """True where ``predict`` says "augmented".

        Parameters
        ----------
        X : array, sparse matrix or DataFrame
            Rows with the columns of the fit.

        Returns
        -------
        array of shape (rows,)
        """
        check_is_fitted(self)
        return is_new(self.detector_, X)

    def predict(self, X: Any) -> np.ndarray:
        """The classifier's answer, or ``augmented_label``, for each row.

        Parameters
        ----------
        X : array, sparse matrix or DataFrame
            Rows with the columns of the fit.

        Returns
        -------
        array of shape (rows,)
        """
        new, answers = self.is_new(X), np.asarray(self.classifier.predict(X))
        if answers.shape != new.shape:
            raise ValueError(
                f"The classifier must give one label for each of {len(new)} rows, "
                f"but gave the shape {answers.shape}."
            )
        # Not np.where alone, which would turn numbers into text beside a label such as "new".
        alike = (answers.dtype.kind == "U") == (self.classes_.dtype.kind == "U")
        return np.where(new, self.classes_[-1:], answers if alike else answers.astype(object))

    def novelty_score(self, X: Any) -> np.ndarray:
        """The detector's: larger means more likely augmented.

        Parameters
        ----------
        X : array, sparse matrix or DataFrame
            Rows with the columns of the fit.

        Returns
        -------
        array of shape (rows,)
        """
        check_is_fitted(self)
        return novelty_score(self.detector_, X)

    def score(self, X: Any, y: Any) -> float:
        """Accuracy on the labelled rows. Rows with a hidden label do not count.

        Parameters
        ----------
        X : array, sparse matrix or DataFrame
            Rows with the columns of the fit.
        y : array of shape (rows,)
            The labels, with ``unlabelled`` where one is hidden.

        Returns
        -------
        float
        """
        y = labels.as_labels(y)
        labelled = ~labels.marked(y, self.unlabelled)
        return float(np.mean(self.predict(X)[labelled] == y[labelled]))
