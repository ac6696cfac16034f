"""A model that the command fitted: an estimator with the encoder of the files' columns."""

import os
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np
import pandas as pd

from .._core.rows import Rows
from .._features import Encoder
from ..discovery import KNOWN, SCATTERED, NewClassFinder


class Answers(NamedTuple):
    group: np.ndarray  # as NewClassFinder.predict_group's
    best_known: np.ndarray  # a position among the known classes
    novelty: np.ndarray


@dataclass
class Reference:
    """The batch that a model was fitted on, for later ones to be compared with."""

    MOST_ROWS: ClassVar[int] = 1500
    MOST_COLUMNS: ClassVar[int] = 512

    sample: np.ndarray
    rows: int
    new_rows: int


@dataclass(repr=False)
class Model:
    """What ``eulac.load`` gives for a file of ``eulac fit`` or ``eulac scan --model``.

    Its methods take rows as they are in the files: a DataFrame, whose columns are matched by
    name, or an array if the model was fitted on one. It can be pickled.

    Attributes
    ----------
    classes_ : array of shape (K + 1,)
        The known classes' names, then ``augmented_label``.
    estimator
        The fitted estimator, which takes encoded rows.
    """

    estimator: Any
    encoder: Encoder
    classes_: np.ndarray
    reference: Reference | None = None

    @property
    def augmented_label(self) -> str:
        return self.classes_[-1]

    def __repr__(self) -> str:
        return f"<eulac model of {len(self.classes_) - 1} known classes>"

    def _answers(self, X: Rows) -> Answers:
        estimator = self.estimator
        if isinstance(estimator, NewClassFinder):
            return Answers(*estimator._answers(X))
        novelty = estimator.novelty_score(X)
        group = np.where(novelty > 0, SCATTERED, KNOWN)
        return Answers(group, estimator.decision_function(X)[:, :-1].argmax(axis=1), novelty)

    def _named(self, answers: Answers) -> dict[str, np.ndarray]:
        group, best, novelty = answers
        return {
            "prediction": self.classes_[np.where(group == KNOWN, best, -1)],
            "novelty": novelty,
            "best_known": self.classes_[best],
            "group": group,
        }

    def _columns(self, rows: Any) -> dict[str, np.ndarray]:
        if not rows.shape[0]:  # as a partition may be
            return self._named(Answers(np.empty(0, int), np.empty(0, int), np.empty(0)))
        columns = self._named(self._answers(self.encoder.transform(rows)))
        return self._without_skipped(columns, rows)

    def _without_skipped(self, columns: dict[str, np.ndarray], rows: Any) -> dict[str, np.ndarray]:
        """A row whose image cannot be read has no class."""
        if self.encoder.image_columns_ and (skipped := self.encoder.skipped(rows)).any():
            empty: dict[str, Any] = {
                "prediction": "",
                "best_known": "",
                "novelty": 0,
                "group": KNOWN,
            }
            return {name: np.where(skipped, empty[name], columns[name]) for name in columns}
        return columns

    def use_embedder(self, embedder: str | os.PathLike) -> None:
        """Take the model that embeds text or images from another folder, or under another name.

        Parameters
        ----------
        embedder : str or path
            A copy of the one that was fitted with.

        Raises
        ------
        ValueError
            If its fingerprint is not the recorded one.
        """
        self.encoder.use_embedder(str(embedder))

    def predict(self, rows: Any) -> np.ndarray:
        """Name each row's class.

        Parameters
        ----------
        rows : DataFrame or array
            As they are in the files.

        Returns
        -------
        array of shape (rows,)
            A known class's name, or ``augmented_label``.
        """
        return self._columns(rows)["prediction"]

    def novelty_score(self, rows: Any) -> np.ndarray:
        """Say how new each row seems.

        Parameters
        ----------
        rows : DataFrame or array
            As they are in the files.

        Returns
        -------
        array of shape (rows,)
            Larger means more likely new; positive where ``predict`` says so.
        """
        return self._columns(rows)["novelty"]

    def predict_group(self, rows: Any) -> np.ndarray:
        """Name each row's group.

        Parameters
        ----------
        rows : DataFrame or array
            As they are in the files.

        Returns
        -------
        array of shape (rows,)
            0, 1, … for a group's rows, -1 for a known class's, and -2 for other new rows.
        """
        return self._columns(rows)["group"]

    def annotate(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Add all answers to the rows.

        Parameters
        ----------
        rows : DataFrame
            As they are in the files.

        Returns
        -------
        DataFrame
            A copy with the columns ``prediction``, ``novelty``, ``best_known`` and ``group``.
        """
        columns = self._columns(rows)
        return rows.assign(**{free_name(n, rows.columns): values for n, values in columns.items()})


def free_name(name: str, taken: Any) -> str:
    """The name for an added column, so that none of the user's is lost."""
    folded = {str(column).strip().casefold() for column in taken}
    while name in folded:
        name = f"eulac_{name}"
    return name
