"""A column of free text as TF-IDF."""

from collections.abc import Sequence
from typing import Literal, Self

import numpy as np
from pydantic import model_validator
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer

from .._core.words import pieces, runs
from .._tables.cells import texts
from .._tables.table import Table
from .audit import Suspicion
from .part import Embedding, Part, Reading
from .text_embedder import TFIDF

MOST_TERMS = 20_000
EMPTY = Suspicion("In column {column} of {source}, {share} of the rows have no text.", above=0.05)
NO_WORDS = Suspicion(
    "In column {column} of {source}, {share} of the texts have no word that the model knows.",
    above=0.2,
    doubt_above=0.2,
)


def column_texts(table: Table, name: str, reading: Reading) -> list[str]:
    cells = texts(table, name)
    reading.audit.count(EMPTY, name, np.sum(cells == ""))
    return cells.tolist()


def _piece_counts(
    cells: Sequence[str], terms: list[str] | None = None
) -> tuple[sparse.csr_matrix, np.ndarray]:
    """Each distinct word is cut up once, which is ten times quicker on long texts."""
    whole = CountVectorizer(analyzer=runs)
    counts = whole.fit_transform([*cells, "a"])[:-1]  # it refuses texts with no word at all
    cutter = CountVectorizer(analyzer=pieces, vocabulary=terms)
    counts = counts @ cutter.fit_transform(whole.get_feature_names_out())
    return sparse.csr_matrix(counts).sorted_indices(), cutter.get_feature_names_out()


class Words(Part):
    kind: Literal["tfidf"] = "tfidf"
    name: str
    terms: list[str]
    weights: list[float]
    unit: Literal["words", "pieces"] = "words"  # whole words before version 3 of the model file
    reason: str = ""  # why it was chosen, if the user named no embedder

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not 0 < len(set(self.terms)) == len(self.terms) == len(self.weights):
            raise ValueError("the words and their weights disagree")
        return self

    def columns(self) -> list[str]:
        return [self.name]

    def features(self) -> list[tuple[str, str]]:
        return [(self.name, f"{self.name}:{term}") for term in self.terms]

    def embedding(self) -> Embedding:
        return Embedding(self.name, TFIDF, None, self.reason)

    def encode(self, cells: Sequence[str]) -> sparse.csr_matrix:
        if self.unit == "words":
            counter = CountVectorizer(vocabulary=self.terms, strip_accents="unicode")
            counts = counter.transform(cells)
        else:
            counts = _piece_counts(cells, self.terms)[0]
        weigher = TfidfTransformer(sublinear_tf=True)
        weigher.idf_ = np.array(self.weights)
        return sparse.csr_matrix(weigher.transform(counts))

    def transform(self, table: Table, reading: Reading) -> sparse.csr_matrix:
        values = self.encode(cells := column_texts(table, self.name, reading))
        unknown = (np.diff(values.indptr) == 0) & (np.array(cells, object) != "")
        reading.audit.count(NO_WORDS, self.name, np.sum(unknown))
        return values


def learn_words(cells: Sequence[str], name: str) -> Words | None:
    """None where the texts have nothing in common."""
    counts, terms = _piece_counts(cells)
    holders = counts.getnnz(axis=0)
    kept = np.sort(np.argsort(-holders, kind="stable")[:MOST_TERMS])
    kept = kept[holders[kept] >= (2 if len(cells) > 100 else 1)]
    if not len(kept):
        return None
    weights = TfidfTransformer().fit(counts[:, kept]).idf_
    return Words(name=name, terms=terms[kept].tolist(), weights=weights.tolist(), unit="pieces")
