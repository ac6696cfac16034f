"""Format 1, with the rule by which its models predict. The estimators have moved on; this stays."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from scipy import sparse

from .._core.contract import AugmentedClassifier, novelty
from .._core.rows import Rows, block_slices
from .._features import Encoder
from .._kernels.distances import squared_distances
from .estimator import Kind, sized
from .fields import (
    FLAG,
    INTEGER,
    NUMBER,
    TEXT,
    Array,
    Converted,
    Field,
    ListOf,
    Maybe,
    Reading,
    Record,
)


@dataclass
class Term:
    """A Gaussian or Laplace kernel expansion, on features that may be transformed first."""

    centres: Rows
    gamma: float
    laplace: bool
    coef: np.ndarray
    reach: float
    origin: np.ndarray | None
    unit: Any
    compress: bool | None
    weights: np.ndarray | None
    matrix: np.ndarray | None

    def _viewed(self, rows: Rows) -> Rows:
        if self.origin is None:
            return rows
        weights = 1 if self.weights is None else self.weights
        if sparse.issparse(rows) and not (self.compress or self.origin.any()):
            rows = rows @ sparse.diags(weights / self.unit)
        else:
            rows = ((rows.toarray() if sparse.issparse(rows) else rows) - self.origin) / self.unit
            rows = (np.arcsinh(rows) if self.compress else rows) * weights
        return rows if self.matrix is None else rows @ self.matrix

    def __call__(self, rows: Rows) -> tuple[np.ndarray, np.ndarray]:
        """The values, and each row's remoteness, which exceeds 1 beyond the kernel's reach."""
        exponents = self.gamma * squared_distances(self._viewed(rows), self.centres)
        kernel = np.exp(-np.minimum(np.sqrt(exponents) if self.laplace else exponents, 40))
        return kernel @ self.coef, exponents.min(axis=1) / self.reach


class Version1Classifier(AugmentedClassifier):
    """A fitted model from a file of format 1. It predicts, and cannot be fitted again."""

    _dense: ClassVar[bool] = False
    _terms: list[Term]
    _support: Term | None  # Refined EULAC's; EULAC's only term is its own support
    _lift: np.ndarray
    _novelty_bound: float

    def _evaluate(self, X: Rows) -> tuple[np.ndarray, np.ndarray]:
        def block(rows: Rows) -> tuple[np.ndarray, np.ndarray]:
            if self._support is None:
                return self._terms[0](rows)
            total = sum(term(rows)[0] for term in self._terms)
            return 2 * self._lift * total - 1, self._support(rows)[1]

        blocks = [block(X[rows]) for rows in block_slices(X.shape[0])]
        scores, remoteness = map(np.concatenate, zip(*blocks, strict=True))
        return scores, remoteness

    def _scores(self, X: Rows) -> np.ndarray:
        return self._evaluate(X)[0]

    def predict(self, X: Any) -> np.ndarray:
        scores, remoteness = self._evaluate(self._rows(X))
        return self.classes_[np.where(remoteness > 1, -1, scores.argmax(axis=1))]

    def novelty_score(self, X: Any) -> np.ndarray:
        scores, remoteness = self._evaluate(self._rows(X))
        far = self._novelty_bound + np.log(np.maximum(remoteness, 1))
        return np.where(remoteness > 1, far, novelty(scores))


def _term(outputs: str | None) -> Field:
    return Record(
        Term,
        centres=Array("n", None, sparse=True),
        gamma=NUMBER,
        laplace=FLAG,
        coef=Array("n", outputs),
        reach=NUMBER,
        origin=Maybe(Array("D")),
        unit=Maybe(Array("D")),
        compress=Maybe(FLAG),
        weights=Maybe(Array("D")),
        matrix=Maybe(Array("D", None)),
    )


KIND = Kind(
    Version1Classifier,
    theta=NUMBER.at("theta_"),
    class_shares=Array("K").at("class_shares_"),
    novelty_bound=NUMBER.at("_novelty_bound"),
    terms=ListOf(_term("C")).at("_terms"),
    support=Maybe(_term(None)).at("_support"),
    lift=Maybe(Array("C")).at("_lift"),
)
SHAPE = Record(dict, classes_=Array(None), n_features_in_=INTEGER)
TABLE = Record(
    dict,
    classes=ListOf(TEXT),
    augmented_label=TEXT,
    features=Converted(Encoder.state, Encoder.from_version_1),
)


def _merged(parts: Any) -> dict[str, Any]:
    """A view and an expansion, as one term."""
    return {key: value for part in parts for key, value in part["fields"].items()}


def read_estimator(document: dict[str, Any], reading: Reading) -> Version1Classifier:
    state = document["state"]
    stored = {
        "theta": state["theta_"],
        "class_shares": state["class_shares_"],
        "novelty_bound": state["_novelty_bound"],
    }
    if document["method"] == "eulac":
        stored["terms"] = [_merged([state["_function"]])]
    else:
        stored["terms"] = [_merged(pair) for pair in state["_functions"]]
        stored |= {"support": _merged(state["_support"]), "lift": state["_lift"]}
    shape = SHAPE.read(state, reading)
    reading = sized(reading, len(shape["classes_"]), shape["n_features_in_"])
    estimator: Any = Version1Classifier()
    vars(estimator).update(KIND.state.read(stored, reading), **shape)
    return estimator


def read_table(document: dict[str, Any], reading: Reading) -> dict[str, Any]:
    names, augmented, encoder = TABLE.read(document, reading).values()
    return {"classes_": np.array([*names, augmented], object), "encoder": encoder}
