"""A column of free text, as sentence embeddings or as TF-IDF."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field, model_validator
from sklearn.feature_extraction.text import TfidfVectorizer

from .._core.rows import Rows
from .._tables.cells import texts
from .._tables.limits import MOST_COLUMNS
from .._tables.notes import note
from .._tables.table import Table
from . import embedder
from .audit import Suspicion
from .part import Part, Reading

MOST_TERMS = 20_000
TFIDF_SETTINGS: dict[str, Any] = {"sublinear_tf": True, "strip_accents": "unicode"}
EMPTY = Suspicion("In column {column} of {source}, {share} of the rows have no text.", above=0.05)
NO_WORDS = Suspicion(
    "In column {column} of {source}, {share} of the texts have no word that the model knows.",
    above=0.2,
)


def _texts(table: Table, name: str, reading: Reading) -> list[str]:
    cells = texts(table, name)
    reading.audit.count(EMPTY, name, np.sum(cells == ""))
    return cells.tolist()


class Sentences(Part):
    kind: Literal["sentences"] = "sentences"
    name: str
    model: str
    width: Annotated[int, Field(gt=0, le=MOST_COLUMNS)]

    def columns(self) -> list[str]:
        return [self.name]

    def features(self) -> list[tuple[str, str]]:
        return [(self.name, f"{self.name}[{at}]") for at in range(self.width)]

    def transform(self, table: Table, reading: Reading) -> np.ndarray:
        if not len(table):
            return np.empty((0, self.width), np.float32)
        values = embedder.embed(_texts(table, self.name, reading), self.model)
        if values.shape[1] != self.width:
            raise ValueError(
                f"{self.model} now gives {values.shape[1]} numbers for a text, not {self.width}."
            )
        return values


class Words(Part):
    kind: Literal["tfidf"] = "tfidf"
    name: str
    terms: list[str]
    weights: list[float]

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not 0 < len(set(self.terms)) == len(self.terms) == len(self.weights):
            raise ValueError("the words and their weights disagree")
        return self

    def columns(self) -> list[str]:
        return [self.name]

    def features(self) -> list[tuple[str, str]]:
        return [(self.name, f"{self.name}:{term}") for term in self.terms]

    def transform(self, table: Table, reading: Reading) -> Rows:
        vectorizer = TfidfVectorizer(vocabulary=self.terms, **TFIDF_SETTINGS)
        vectorizer.idf_ = np.array(self.weights)
        values = vectorizer.transform(_texts(table, self.name, reading))
        reading.audit.count(NO_WORDS, self.name, np.sum(np.diff(values.indptr) == 0))
        return values


def learn_text(tables: Sequence[Table], name: str, model: str | None) -> Sentences | Words:
    if not any(texts(tables[0], name)):
        raise ValueError(f"{tables[0].source} has no text in column {name!r}.")
    if model is None and not embedder.is_installed():
        model = embedder.TFIDF
        note(
            f"Column {name!r} is encoded by its words (TF-IDF). A sentence embedder finds new "
            "classes much better: `pip install 'eulac[text]'`."
        )
    if model != embedder.TFIDF:
        model = str(model or embedder.DEFAULT_MODEL)
        model = str(Path(model).resolve()) if Path(model).is_dir() else model
        return Sentences(name=name, model=model, width=embedder.embed(["a"], model).shape[1])
    cells = np.concatenate([texts(table, name) for table in tables])
    vectorizer = TfidfVectorizer(
        min_df=2 if len(cells) > 100 else 1, max_features=MOST_TERMS, **TFIDF_SETTINGS
    )
    try:
        terms = vectorizer.fit(cells).get_feature_names_out()
    except ValueError:
        raise ValueError(f"the texts in column {name!r} have no word in common.") from None
    return Words(name=name, terms=terms.tolist(), weights=vectorizer.idf_.tolist())
