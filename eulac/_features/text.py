"""A column of free text as sentence embeddings, alone or beside TF-IDF."""

import zlib
from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Literal

import numpy as np
from pydantic import Field
from scipy import sparse
from sklearn.preprocessing import normalize

from .._tables.table import Table
from .audit import Suspicion
from .embedder import Embedded
from .part import Embedding, Reading
from .text_embedder import MOST_WINDOWS, TFIDF, TextEmbedder
from .tfidf import Words, column_texts

HASHED_WIDTH = 640  # with the default embedders' 384, the most columns that the finder whitens
UNREAD = Suspicion(
    "In column {column} of {source}, {detail} cannot read {share} of the texts: it does not know "
    "their words. Fit with these rows and no --embedder, or name one for their language.",
    above=0.01,
    doubt_above=0.05,
)
CUT = Suspicion(
    "In column {column} of {source}, {rows} of the texts are too long for {detail}, and only their "
    "start is read. `--embedder tfidf` reads any length.",
    doubt_above=0.05,
)


class Sentences(Embedded):
    kind: Literal["sentences"] = "sentences"
    # The defaults are what model files before version 3 mean.
    prefix: str = ""
    windows: Annotated[int, Field(gt=0, le=MOST_WINDOWS)] = 1
    words: Words | None = None  # which then weigh as much as the embedding

    def features(self) -> list[tuple[str, str]]:
        width = self.width + HASHED_WIDTH * bool(self.words)
        return [(self.name, f"{self.name}[{at}]") for at in range(width)]

    def embedder(self) -> TextEmbedder:
        return TextEmbedder(
            self.model, self.revision, self.fingerprint, prefix=self.prefix, windows=self.windows
        )

    def embedding(self) -> Embedding:
        return replace(super().embedding(), model=self.model + f"+{TFIDF}" * bool(self.words))

    def encode(self, cells: Sequence[str]) -> np.ndarray:
        return self._with_words(self.embedder().embed(cells).vectors, cells)

    def transform(self, table: Table, reading: Reading) -> np.ndarray:
        if not len(table):
            return np.empty((0, self.size()), np.float32)
        cells = column_texts(table, self.name, reading)
        vectors, unread, cut = self.embedder().embed(cells)
        values = self._with_words(self._checked(vectors), cells)
        alone = ~values[:, self.width :].any(axis=1)  # TF-IDF reads any script and any length
        reading.audit.count(UNREAD, self.name, np.sum(unread & alone), self.model)
        reading.audit.count(CUT, self.name, np.sum(cut & alone), self.model)
        return values

    def _with_words(self, vectors: np.ndarray, cells: Sequence[str]) -> np.ndarray:
        """Hashing with signs keeps TF-IDF's inner products (Weinberger et al., ICML 2009)."""
        if not self.words:
            return vectors
        codes = np.array([zlib.crc32(term.encode()) for term in self.words.terms])
        signs, places = np.where(codes >> 31, -1, 1), codes % HASHED_WIDTH
        folding = sparse.csr_matrix(
            (signs, (np.arange(len(codes)), places)), (len(codes), HASHED_WIDTH)
        )
        hashed = normalize(self.words.encode(cells) @ folding).astype(np.float32).toarray()
        return np.hstack([vectors, hashed]) / np.float32(np.sqrt(2))


def learn_sentences(name: str, model: str, cells: Sequence[str]) -> tuple[Sentences, float]:
    """The part, and the share of these texts that it cannot read."""
    embedder = TextEmbedder.named(model)
    vectors, unread, cut = embedder.embed(cells)
    part = Sentences(
        name=name,
        model=embedder.name,
        width=vectors.shape[1],
        revision=embedder.revision,
        fingerprint=embedder.fingerprint,
        prefix=embedder.prefix or "",
        windows=embedder.windows,
    )
    return part, max(unread.mean(), cut.mean())
