"""The transformer."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from .._core.rows import Rows
from .._tables.cells import texts
from .._tables.table import Table
from .audit import Audit
from .choice import learn
from .embedder import Embedded
from .image_embedder import Images, unreadable
from .part import Embedding, Reading
from .state import State, checked, from_version_1
from .text import Sentences
from .tfidf import Words


class Encoder(TransformerMixin, BaseEstimator):
    """Turns a table's numbers, categories, vectors, text and images into features.

    What it guesses or finds odd, it says in an ``InputWarning``.

    Parameters
    ----------
    label : str or int, optional
        The column of classes, which is no feature.
    ignore, categorical, text, image : sequences of column names
        Columns that are no features, that hold categories even if they are numbers, that hold
        free text, and that hold the paths of images.
    embedder : str, optional
        A model on the Hugging Face hub, a folder that holds one, or for text "tfidf". By default,
        whichever tells the labelled texts' classes apart best; for images, DINOv2-small.
    image_embedder : str, optional
        The model for images, where ``embedder`` is that for text.
    decimal : {".", ","}, optional
        The decimal mark. By default each file's numbers tell it.
    keep_case : bool
        Whether categories that differ only in case are different.
    scale : bool
        If false, numbers stay as they are, with NaN where one is missing, and all categories
        count.
    """

    def __init__(
        self,
        label: str | int | None = None,
        ignore: Sequence[str | int] = (),
        categorical: Sequence[str | int] = (),
        text: Sequence[str | int] = (),
        embedder: str | None = None,
        decimal: str | None = None,
        keep_case: bool = False,
        scale: bool = True,
        image: Sequence[str | int] = (),
        image_embedder: str | None = None,
    ):
        self.image, self.image_embedder = image, image_embedder
        self.label, self.ignore, self.categorical, self.text = label, ignore, categorical, text
        self.embedder, self.decimal = embedder, decimal
        self.keep_case, self.scale = keep_case, scale

    def fit(self, X: Any, y: Any = None) -> Self:
        """``X`` is a table, DataFrame or matrix; or a list of them, the labelled one first.

        ``y`` has a label for each of their rows, or "", -1 or None. It serves to choose a text
        embedder, and is by default the first table's column ``label``.
        """
        several = isinstance(X, list | tuple) and X and all(hasattr(x, "take") for x in X)
        several = several and not any(getattr(x, "ndim", 2) == 1 for x in X)
        tables = [Table.of(data) for data in (X if several else [X])]
        if not len(tables[0]):
            raise ValueError(f"{tables[0].source} has no rows of data.")
        if self.decimal not in (None, ".", ","):
            raise ValueError(f"decimal must be '.' or ',', not {self.decimal!r}.")
        tables = [table for table in tables if len(table)]
        reading = Reading(self.decimal, None, Audit())
        return self._restore(learn(self, tables, self._labels(tables, y), reading))

    def _labels(self, tables: list[Table], y: Any) -> np.ndarray:
        labels, first = np.full(sum(map(len, tables)), "", object), tables[0]
        if self.text and y is not None:
            labels[:] = ["" if pd.isna(label) or label == -1 else str(label) for label in y]
        elif self.text and self.label is not None and first.has(str(self.label)):
            labels[: len(first)] = texts(first, str(self.label))
        return labels

    def use_embedder(self, name: str) -> None:
        """Take the embedder from another place. Its fingerprint must be the recorded one."""
        refusals = []
        parts = [part for part in self._state.parts if isinstance(part, Embedded)]
        for part in parts:
            try:
                part.move(name)
            except ValueError as error:
                refusals.append(error)
        if len(refusals) == len(parts):
            raise refusals[0] if parts else ValueError("the model uses no embedder.")

    def transform(self, X: Any, audit: Audit | None = None) -> Rows:
        """Dense, or CSR if any part is. Over blocks, pass one ``audit`` and call its ``warn``."""
        check_is_fitted(self)
        table, reading = Table.of(X), Reading(self.decimal, self._state.decimal, audit or Audit())
        self._check_positions(table)
        reading.audit.rows += len(table)
        reading.audit.source = table.source
        blocks = [part.transform(table, reading) for part in self._state.parts]
        if audit is None:
            reading.audit.warn()
        if len(blocks) == 1:
            return blocks[0]
        if any(map(sparse.issparse, blocks)):
            return sparse.hstack([sparse.csr_matrix(block) for block in blocks], format="csr")
        return np.hstack(blocks)

    def skipped(self, X: Any) -> np.ndarray:
        """Whether each row has an image that cannot be read, and so can get no answer."""
        return unreadable(Table.of(X), self.image_columns_)

    def _check_positions(self, table: Table) -> None:
        """With no header, a column that is gone moves those to its right."""
        width, columns = self._state.numbered_width, self._state.columns
        if width is None or not table.origin.numbered or len(table.columns) == width:
            return
        if len(table.columns) > width or columns != table.columns[: len(columns)]:
            raise ValueError(
                f"{table.source} has no header and {len(table.columns)} columns. It needs the "
                f"labelled file's {width}, or the {len(columns)} features alone."
            )

    def _restore(self, state: State) -> Self:
        self._state = state
        self.columns_ = state.columns or [n for part in state.parts for n in part.columns()]
        self.text_columns_ = [p.name for p in state.parts if isinstance(p, Sentences | Words)]
        self.image_columns_ = [p.name for p in state.parts if isinstance(p, Images)]
        self.n_features_out_ = sum(part.size() for part in state.parts)
        return self

    @property
    def embedders_(self) -> list[Embedding]:
        """How each column of text or images is encoded."""
        return [p.embedding() for p in self._state.parts if isinstance(p, Embedded | Words)]

    @property
    def fingerprints_(self) -> dict[str, str]:
        return {own.column: own.fingerprint for own in self.embedders_ if own.fingerprint}

    @property
    def origins_(self) -> list[str]:
        """The column that each feature comes from."""
        return [column for part in self._state.parts for column, _ in part.features()]

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        check_is_fitted(self)
        return np.array([name for p in self._state.parts for _, name in p.features()], object)

    def state(self) -> dict[str, Any]:
        """All that was learnt, as values that JSON can hold."""
        check_is_fitted(self)
        return self._state.model_dump()

    @classmethod
    def from_state(cls, state: Mapping[str, Any]) -> Self:
        return cls()._restore(checked(state))

    @classmethod
    def from_version_1(cls, features: Mapping[str, Any]) -> Self:
        return cls()._restore(from_version_1(features))
