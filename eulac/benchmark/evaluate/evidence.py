"""What is known of one fit: its record, its stored outputs, and the truth that it never saw."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from .verdicts import implied


@dataclass(frozen=True)
class Truth:
    test: np.ndarray  # labels as a method gives them: 0..K-1, or -1 for a new class
    unlabelled: np.ndarray
    n_labelled: int
    test_classes: np.ndarray  # the data set's class numbers, as are the next two
    unlabelled_classes: np.ndarray
    known: np.ndarray
    class_names: Sequence[str] | np.ndarray | None = None
    posterior: np.ndarray | None = None  # P(class | test row), where the data are generated

    @property
    def theta(self) -> float:
        return float(np.mean(self.unlabelled >= 0))

    def name(self, number: int) -> str:
        return str(number if self.class_names is None else self.class_names[number])


@dataclass(frozen=True)
class Fit:
    row: Mapping[str, Any]  # goes to trials.csv as it is
    arrays: Mapping[str, np.ndarray] = field(default_factory=dict)
    truth: Truth | None = None  # None where the data set is unavailable


@dataclass(frozen=True)
class Evidence:
    """The arguments that a metric may ask for. Arrays are over the test rows unless it says so."""

    y_true: np.ndarray
    classes: np.ndarray  # the true class, with the new ones kept apart
    y_unlabelled: np.ndarray  # the true labels of the unlabelled rows
    theta_true: float
    n_new_true: int  # new classes among the unlabelled rows
    y_pred: np.ndarray | None
    novelty: np.ndarray | None
    best_known: np.ndarray | None  # the best known class, even of a row that is called new
    probabilities: np.ndarray | None  # the new class last
    clusters: np.ndarray | None  # the known class, or else a number for the row's group
    groups: np.ndarray | None  # -1 for a known row, and -2 for a new one in no group
    selected: np.ndarray | None  # over the unlabelled rows
    transduction: np.ndarray | None  # the answers on the unlabelled rows
    asked: np.ndarray | None  # the unlabelled rows whose labels the method asked for
    audit_scores: np.ndarray | None  # over the unlabelled rows; audits are drawn from them
    accuracy_estimate: float | None  # of `transduction`, made without labels
    accuracy_low: float | None
    accuracy_high: float | None
    theta_used: float | None
    theta_low: float | None
    theta_high: float | None
    share_bound: float | None
    n_new: int | None
    verdict: str | None  # the method's own, or else that of `verdicts.implied`

    @classmethod
    def of(cls, fit: Fit, truth: Truth) -> "Evidence":
        stored, clusters = fit.arrays.get, None
        predictions, novelty, groups = stored("predictions"), stored("novelty"), stored("groups")
        if groups is not None and predictions is not None:
            # Rows that are new but in no group (-2) are one further cluster.
            clusters = np.where(
                groups == -1, predictions, len(truth.known) + 2 + groups.astype(int)
            )
        probabilities, selected = stored("probabilities"), stored("selected")
        figures = ["theta_used", "theta_low", "theta_high", "share_bound", "n_new"]
        figures += ["accuracy_estimate", "accuracy_low", "accuracy_high"]
        return cls(
            y_true=truth.test,
            classes=truth.test_classes,
            y_unlabelled=truth.unlabelled,
            theta_true=truth.theta,
            n_new_true=len(np.unique(truth.unlabelled_classes[truth.unlabelled < 0])),
            y_pred=predictions,
            novelty=None if novelty is None else np.nan_to_num(novelty),
            best_known=stored("best_known"),
            probabilities=None if probabilities is None else probabilities.astype(float),
            clusters=clusters,
            groups=groups,
            selected=None if selected is None else selected.astype(bool),
            transduction=stored("transduction"),
            asked=stored("asked"),
            audit_scores=stored("audit_scores"),
            verdict=fit.row.get("verdict") or implied(fit.row, fit.arrays),
            **{name: fit.row.get(name) for name in figures},  # type: ignore[arg-type]
        )
