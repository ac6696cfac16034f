"""The user's columns behind an encoder's features."""

import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np

from .._features import Audit, Encoder
from .._features.part import Reading, named_numbers
from .._tables import Table
from .._tables.table import MATRIX


def feature_names(encoder: Encoder) -> list[str]:
    """For each feature, the column that a user knows it by."""
    pairs = zip(encoder.origins_, encoder.get_feature_names_out(), strict=True)
    return [name if origin == MATRIX else origin for origin, name in pairs]


@contextmanager
def named_in_warnings(encoder: Encoder) -> Iterator[None]:
    """An estimator sees a bare matrix, so its warnings give "Column 3, 7" for the user's names."""

    def named(positions: re.Match[str]) -> str:
        names = feature_names(encoder)
        return ", ".join(dict.fromkeys(repr(names[int(at)]) for at in positions[0].split(", ")))

    with warnings.catch_warnings(record=True) as caught:
        yield
    for warning in caught:
        text = re.sub(r"(?<=\bColumn )\d+(?:, \d+)*", named, str(warning.message))
        warnings.warn(text, warning.category, stacklevel=1)


def used(encoder: Encoder, kind: str | None = None) -> list[str]:
    """The columns that are features: all, or the "numbers" or the "categories"."""
    parts = (part for part in encoder._state.parts if kind in (None, part.kind))
    return [name for part in parts for name in part.columns()]


def quiet_reading(encoder: Encoder) -> Reading:
    """For a second look at rows, whose slips have been told."""
    return Reading(encoder.decimal, encoder._state.decimal, Audit())


def raw_numbers(encoder: Encoder, table: Table, names: Sequence[str]) -> np.ndarray:
    """In the user's units, with NaN in the gaps."""
    if not names or not len(table):
        return np.empty((len(table), len(names)))
    values = named_numbers(table, names, quiet_reading(encoder))
    return values if isinstance(values, np.ndarray) else values.toarray()


def spaced(rows: int, most: int = 2000) -> slice:
    """Evenly spaced rows, which are enough for a look at a column."""
    return slice(None, None, max(1, -(-rows // most)))
