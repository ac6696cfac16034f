"""Telling a group in the user's terms: the columns and words that set it apart."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, CountVectorizer

from .._core.rows import Rows, block_slices
from .._core.words import is_unspaced, words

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

    Attributes
    ----------
    name : str
        The column, or a category as in ``"protocol = tcp"``, whose means are shares of rows.
    value, known, nearest : float
        The three means.
    strength : float
        The share of the column's variance that the difference explains, with both sides weighed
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


def _moments(X: Rows, chosen: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each column's mean and variance over the chosen rows. Gaps do not count."""
    rows, sums = np.flatnonzero(chosen), np.zeros((3, X.shape[1]))
    for some in block_slices(len(rows)):
        block = X[rows[some]].astype(float)
        if sparse.issparse(block):
            sums[0] += block.shape[0]
            sums[1:] += [np.ravel(block.sum(axis=0)), np.ravel(block.power(2).sum(axis=0))]
        else:
            present = np.isfinite(block)
            block[~present] = 0
            sums += [present.sum(axis=0), block.sum(axis=0), (block**2).sum(axis=0)]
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
    labelled = _moments(X, (parts >= 0) & (parts < known))
    for number, code in enumerate(nearest):
        own, near = _moments(X, parts == known + number), _moments(X, parts == code)
        strengths = (_strength(own, labelled) + _strength(own, near)) / 2
        values = np.column_stack([own[0], labelled[0], near[0], strengths])
        telling = np.flatnonzero((strengths > LEAST_STRENGTH) & np.isfinite(values).all(axis=1))
        telling = telling[np.argsort(-strengths[telling], kind="stable")[:MOST_COLUMNS]]
        yield tuple(Contrast(str(names[at]), *values[at].tolist()) for at in telling.tolist())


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
    stop_words = ENGLISH_STOP_WORDS - MEANINGFUL
    counter = CountVectorizer(binary=True, analyzer=lambda text: {*words(text)} - stop_words)
    texts = pd.Series(texts, dtype="string").fillna("")
    if not any(map(counter.build_analyzer(), texts)):
        yield from [()] * count
        return
    present = counter.fit_transform(texts)
    terms, everywhere = counter.get_feature_names_out(), np.ravel(present.sum(axis=0))
    lengths = np.array([len(term) if is_unspaced(term) else 0 for term in terms])
    for number in range(count):
        member = groups == number
        inside = np.ravel(present[member].sum(axis=0))
        share = (inside + 1e-9) / member.sum()
        elsewhere = (everywhere - inside + 0.5) / np.sum(~member)
        weights = share * np.log(share / elsewhere) * (inside > 1) * (share > 2 * elsewhere)
        best = np.lexsort([-lengths, -weights])
        yield tuple(islice(_without_overlaps(terms[best[weights[best] > 0]]), MOST_WORDS))


def _without_overlaps(terms: Iterable[str]) -> Iterator[str]:
    """Where no spaces part the words, a stretch that overlaps a better one says nothing more."""
    seen = set[tuple[str, str]]()
    for term in terms:
        pairs = set(pairwise(term)) if is_unspaced(term) else set()
        if 2 * len(pairs & seen) < max(1, len(pairs)):
            seen |= pairs
            yield term
