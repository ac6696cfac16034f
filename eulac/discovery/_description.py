"""Telling a group in the user's terms: the columns and words that set it apart."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, CountVectorizer

from .._core.rows import Rows, block_slices

MOST_COLUMNS, MOST_WORDS, MOST_CATEGORIES = 5, 8, 200
LEAST_STRENGTH = 0.05
# In a short message these carry the meaning: "top up", "not working", "bill".
MEANINGFUL = {
    "amount",
    "back",
    "bill",
    "call",
    "down",
    "fire",
    "interest",
    "name",
    "not",
    "top",
    "up",
}


@dataclass(frozen=True)
class Contrast:
    """A column's mean in a group, in the labelled rows, and in the nearest known class.

    For a category, named as in ``"protocol = tcp"``, the means are shares of rows. ``strength`` is
    the share of the column's variance that the difference explains, with both sides weighed
    equally, averaged over the two comparisons: 0 is no difference and 1 a perfect separation.
    """

    name: str
    value: float
    known: float
    nearest: float
    strength: float


@dataclass(frozen=True)
class Group:
    """A group of new rows.

    Attributes
    ----------
    number : int
        What ``predict_group`` answers for its rows.
    size, share : int, float
        Its unlabelled rows, and their share of all unlabelled rows.
    typical : tuple of int
        Up to five row numbers of the fitted X, the most typical first.
    nearest_class : label
        The known class whose centre is nearest to the group's.
    spread : float
        The group's radius over a known class's. Below 1 it is tighter than they are.
    columns : tuple of Contrast
        What sets it apart, the strongest first.
    words : tuple of str
        The same for text; ``NewClassFinder.describe`` fills it.
    """

    number: int
    size: int
    share: float
    typical: tuple[int, ...]
    nearest_class: Any
    spread: float
    columns: tuple[Contrast, ...] = ()
    words: tuple[str, ...] = ()


class Moments:
    """Each column's count, sum and sum of squares in each part of the rows. Gaps do not count."""

    def __init__(self, X: Rows, parts: np.ndarray, count: int):
        self._sums = np.zeros((3, count, X.shape[1]))
        for rows in block_slices(X.shape[0]):
            member = sparse.csr_matrix(parts[rows] == np.arange(count)[:, None], dtype=float)
            block = X[rows].astype(float)
            if sparse.issparse(block):
                self._sums[0] += np.asarray(member.sum(axis=1))
                self._sums[1] += (member @ block).toarray()
                self._sums[2] += (member @ block.power(2)).toarray()
            else:
                present = np.isfinite(block)
                block = np.where(present, block, 0)
                self._sums += [member @ present, member @ block, member @ block**2]

    def __getitem__(self, parts: Any) -> tuple[np.ndarray, np.ndarray]:
        """The mean and the variance over one part or a slice of them."""
        sums = self._sums[:, parts].reshape(3, -1, self._sums.shape[2]).sum(axis=1)
        with np.errstate(invalid="ignore"):
            mean, square = sums[1:] / sums[0]
        # The floor is the subtraction's rounding error, lest that pass for a difference.
        return mean, np.maximum(square - mean**2, 1e-14 * square)


def _strength(one: tuple[np.ndarray, ...], other: tuple[np.ndarray, ...]) -> np.ndarray:
    between = (one[0] - other[0]) ** 2 / 4
    with np.errstate(invalid="ignore"):
        return np.nan_to_num(between / (between + (one[1] + other[1]) / 2))


def contrasts(
    X: Rows, names: Sequence[str], parts: np.ndarray, known: int, nearest: Sequence[int]
) -> Iterator[tuple[Contrast, ...]]:
    """For each group, its columns. ``parts`` is a labelled row's class, or ``known`` + a group."""
    moments = Moments(X, parts, known + len(nearest))
    labelled = moments[:known]
    for number, code in enumerate(nearest):
        own, near = moments[known + number], moments[code]
        strengths = (_strength(own, labelled) + _strength(own, near)) / 2
        values = np.column_stack([own[0], labelled[0], near[0], strengths])
        telling = np.flatnonzero((strengths > LEAST_STRENGTH) & np.isfinite(values).all(axis=1))
        telling = telling[np.argsort(-strengths[telling], kind="stable")[:MOST_COLUMNS]]
        yield tuple(Contrast(str(names[at]), *values[at].tolist()) for at in telling)


def as_numbers(table: pd.DataFrame) -> tuple[np.ndarray, list[str]]:
    """Numeric columns as they are, and a column of 0 and 1 for each frequent category."""
    columns: list[tuple[str, np.ndarray]] = []
    for name, column in table.items():
        if pd.api.types.is_numeric_dtype(column):
            columns.append((str(name), column.to_numpy(float, na_value=np.nan)))
            continue
        codes, values = pd.factorize(column)
        counts = np.bincount(codes[codes >= 0])
        frequent = np.argsort(-counts, kind="stable")[:MOST_CATEGORIES]
        columns += [(f"{name} = {values[at]}", codes == at) for at in frequent if counts[at] > 1]
    values = [values for _, values in columns]
    return np.column_stack([np.empty((len(table), 0)), *values]), [name for name, _ in columns]


def telling_words(texts: Any, groups: np.ndarray, count: int) -> Iterator[tuple[str, ...]]:
    """For each group, the words with the largest terms in its divergence from all other rows."""
    counter = CountVectorizer(binary=True, stop_words=sorted(ENGLISH_STOP_WORDS - MEANINGFUL))
    texts = pd.Series(texts, dtype="string").fillna("")
    if not any(map(counter.build_analyzer(), texts)):
        yield from [()] * count
        return
    present = counter.fit_transform(texts)
    words, everywhere = counter.get_feature_names_out(), np.ravel(present.sum(axis=0))
    for number in range(count):
        member = groups == number
        inside = np.ravel(present[member].sum(axis=0))
        share = (inside + 1e-9) / member.sum()
        elsewhere = (everywhere - inside + 0.5) / np.sum(~member)
        weights = share * np.log(share / elsewhere) * (inside > 1) * (share > 2 * elsewhere)
        best = np.argsort(-weights, kind="stable")[:MOST_WORDS]
        yield tuple(words[best[weights[best] > 0]].tolist())
