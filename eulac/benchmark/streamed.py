"""The methods of the stream track. Each meets the unlabelled rows as batches, one after another.

A row keeps the answer that it got in its own batch, so there are answers for those rows only.
"""

import warnings
from collections.abc import Iterator
from tempfile import TemporaryDirectory
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator

from .. import Monitor, scan
from ..baselines import HDBSCANGroups
from .splits.streams import BATCHES

Answer = tuple[np.ndarray, np.ndarray]  # predictions and groups


def _answer(result: Any) -> Answer:
    names = result.answers["prediction"].replace("augmented", "-1")
    return names.to_numpy().astype(int), result.answers["group"].to_numpy()


class _Streamed(BaseEstimator):
    def __init__(self, random_state: int = 0):
        self.random_state = random_state

    def _answers(self, X: Any, y: np.ndarray, batches: list[Any]) -> Iterator[Answer]:
        raise NotImplementedError

    def fit(self, X: Any, y: np.ndarray) -> Self:
        take = X.iloc if isinstance(X, pd.DataFrame) else X
        batches = [take[rows] for rows in np.array_split(np.flatnonzero(y < 0), BATCHES)]
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", UserWarning)
            answers = zip(*self._answers(X[y >= 0], y[y >= 0], batches), strict=True)
        self.transduction_, self.groups_ = map(np.concatenate, answers)
        return self

    def predict(self, X: Any) -> np.ndarray:
        return self.transduction_

    def predict_group(self, X: Any) -> np.ndarray:
        return self.groups_


class Monitored(_Streamed):
    """``eulac.Monitor`` with its defaults. Nobody names, merges or mutes anything."""

    def _answers(self, X: Any, y: np.ndarray, batches: list[Any]) -> Iterator[Answer]:
        with TemporaryDirectory() as folder:
            monitor = Monitor.init(folder, X, label=y, seed=self.random_state)
            yield from (_answer(monitor.add(batch)) for batch in batches)


class IndependentScans(_Streamed):
    """``eulac.scan`` of each batch, which numbers its groups by size."""

    def _answers(self, X: Any, y: np.ndarray, batches: list[Any]) -> Iterator[Answer]:
        return (_answer(scan(X, batch, label=y, seed=self.random_state)) for batch in batches)


class MatchedClusters(_Streamed):
    """HDBSCAN's groups of each batch, matched to the earlier ones by their centres.

    A group takes the number of the nearest earlier one, if that centre lies within its radius.
    """

    def _answers(self, X: Any, y: np.ndarray, batches: list[Any]) -> Iterator[Answer]:
        centres = list[np.ndarray]()
        for batch in batches:
            model = HDBSCANGroups(random_state=self.random_state)
            model.fit(np.vstack([X, batch]), np.append(y, [-1] * len(batch)))
            own = model.predict_group(batch)
            groups = own.copy()
            for number in np.unique(own[own >= 0]):
                centre = (rows := batch[own == number]).mean(axis=0)
                radius = np.sqrt(np.mean(np.sum((rows - centre) ** 2, axis=1)))
                gaps = [*(np.linalg.norm(centre - other) for other in centres), radius]
                groups[own == number] = at = int(np.argmin(gaps))
                centres[at : at + 1] = [centre]
            yield model.predict(batch), groups
