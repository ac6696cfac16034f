"""The answers of the user's own classifier: from columns of the rows, or from a fitted object."""

from typing import Any

import numpy as np
import pandas as pd

from .._features import Encoder
from .._tables import Table, read_labels
from .._tables.cells import one_spelling
from .columns import raw_numbers, used
from .request import Request

Said = tuple[np.ndarray, np.ndarray | None]  # each row's class, and the top probability


def said(request: Request, encoder: Encoder, table: Table) -> Said:
    """The class is "" where a row has none."""
    if request.classifier is not None:
        return _ask(request.classifier, encoder, table)
    if not (request.keep_prediction and table.has(request.keep_prediction)):
        return np.full(len(table), "", object), None
    classes = read_labels(table, table.find(request.keep_prediction), True, check=False)
    if not (request.confidence and table.has(request.confidence)):
        return classes, None
    return classes, _confidence(encoder, table, table.find(request.confidence))


def _confidence(encoder: Encoder, table: Table, column: str) -> np.ndarray:
    """With NaN in the gaps. It is calibrated later, so only the scale must be the same."""
    values = raw_numbers(encoder, table, [column])[:, 0].astype(float)
    for row in np.flatnonzero((values < 0) | (values > 100))[:1]:
        raise ValueError(
            f"{table.where(row, column)}: --confidence must be a probability, from 0 to 1 or in "
            "per cent."
        )
    return values / 100 if (values > 1.01).any() else values


def _ask(classifier: Any, encoder: Encoder, table: Table) -> Said:
    rows = _as_it_was_fitted(classifier, encoder, table)
    try:
        classes = np.asarray(classifier.predict(rows)).reshape(len(table))
        chances = classifier.predict_proba(rows) if hasattr(classifier, "predict_proba") else None
    except Exception as error:
        raise ValueError(
            f"the classifier fails on {table.source} ({type(error).__name__}: {error}). "
            "Put its answers in a column, and name that with keep_prediction."
        ) from error
    names = np.array([one_spelling(str(name).strip()) for name in classes.tolist()], object)
    return names, None if chances is None else np.asarray(chances, float).max(axis=1)


def _as_it_was_fitted(classifier: Any, encoder: Encoder, table: Table) -> Any:
    """A frame if it knows its columns' names; else the matrix, the one text, or the numbers."""
    wanted = getattr(classifier, "feature_names_in_", None)
    if table.vectors and (wanted is None or not all(map(table.has, wanted))):
        return next(iter(table.vectors.values())).values
    features = {table.find(name) for name in used(encoder)}
    names = [name for name in table.columns if name in features] if wanted is None else wanted
    frame = pd.DataFrame({name: _column(encoder, table, name) for name in names})
    if wanted is not None:
        return frame
    if frame.shape[1] == 1 and not used(encoder, "numbers"):
        cells = frame.iloc[:, 0]
        return cells.fillna("").tolist() if encoder.text_columns_ else np.vstack(cells.tolist())
    return frame.to_numpy()


def _column(encoder: Encoder, table: Table, name: str) -> pd.Series:
    """A text file's cells are all text."""
    column = table.column(name).reset_index(drop=True)
    if table.origin.format == "memory" or name in encoder.text_columns_:
        return column
    if name in used(encoder, "numbers"):
        return pd.Series(raw_numbers(encoder, table, [name])[:, 0])
    numbers = pd.to_numeric(column, errors="coerce")
    return numbers if numbers.notna().all() else column
