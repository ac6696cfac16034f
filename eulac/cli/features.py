"""From a file's columns to the numbers that a model is fitted on."""

import warnings
from dataclasses import dataclass, field
from typing import Self

import numpy as np
import pandas as pd
from sklearn.impute import SimpleImputer
from sklearn.preprocessing import MinMaxScaler, OneHotEncoder

from .._core.rows import Rows
from ..io.delimited import find_column
from ..io.libsvm import widened
from . import cells
from .inputs import Input
from .suspicions import check_identifier, warn_if_one_sided, warn_if_out_of_range

MOST_CATEGORIES = 100
CATEGORY_WEIGHT = 0.3  # two categories then lie about as far apart as two typical scaled numbers


@dataclass
class Features:
    """What was learnt about the columns, as plain data that a model file can hold."""

    numeric: list[str] = field(default_factory=list)
    medians: list[float] = field(default_factory=list)
    ranges: list[list[float]] = field(default_factory=list)  # each column's least, then greatest
    categories: dict[str, list[str]] = field(default_factory=dict)
    libsvm_width: int | None = None

    @property
    def names(self) -> list[str]:
        return [*self.numeric, *self.categories]

    @classmethod
    def learn(
        cls, inputs: list[Input], columns: list[str], categorical: list[str], decimal: str | None
    ) -> Self:
        if inputs[0].matrix is not None:
            return cls(libsvm_width=max(_matrix(data).shape[1] for data in inputs))
        features, numbers = cls(), []
        for name in columns:
            parts = [(_column(data, name), data.source) for data in inputs]
            if name not in categorical and cells.looks_numeric(parts[0][0]):
                values = [cells.numbers(*part, decimal) for part in parts]
                check_identifier(name, *values)
                if np.isnan(values[0]).all():
                    warnings.warn(
                        f"Column {name!r} is left out: the labelled rows have no value.",
                        stacklevel=1,
                    )
                    continue
                features.numeric.append(name)
                numbers.append(np.concatenate(values))
                continue
            texts = [cells.categories(part) for part, _ in parts]
            counts = pd.Series(np.concatenate(texts)).value_counts()
            if name not in categorical and len(counts) > max(10, 0.3 * counts.sum()):
                raise ValueError(
                    f"column {name!r} has {len(counts)} different texts, so it seems to identify "
                    f"rows. Leave it out with --ignore, or keep it with --categorical."
                )
            warn_if_one_sided(name, *texts)
            features.categories[name] = sorted(counts.index[:MOST_CATEGORIES])
        if not features.names:
            raise ValueError(f"{inputs[0].source} has no column to use as a feature.")
        if numbers:
            table = np.column_stack(numbers)
            features.medians = SimpleImputer(strategy="median").fit(table).statistics_.tolist()
            features.ranges = [np.nanmin(table, axis=0).tolist(), np.nanmax(table, axis=0).tolist()]
        return features

    def transform(self, data: Input, decimal: str | None) -> Rows:
        if self.libsvm_width is not None:
            matrix = _matrix(data)
            if matrix[:, self.libsvm_width :].nnz:
                warnings.warn(
                    f"{data.source} has features that the model never saw; they are ignored.",
                    stacklevel=1,
                )
            return widened(matrix[:, : self.libsvm_width], self.libsvm_width)
        parts = []
        if self.numeric:
            values = [
                cells.numbers(_column(data, name), data.source, decimal) for name in self.numeric
            ]
            for column in zip(self.numeric, values, *self.ranges, strict=True):
                warn_if_out_of_range(*column)
            filled = SimpleImputer().fit([self.medians]).transform(np.column_stack(values))
            parts.append(MinMaxScaler().fit(self.ranges).transform(filled))
        if self.categories:
            texts = np.column_stack([cells.categories(_column(data, n)) for n in self.categories])
            known = list(self.categories.values())
            encoder = OneHotEncoder(categories=known, handle_unknown="ignore", sparse_output=False)
            parts.append(CATEGORY_WEIGHT * encoder.fit_transform(texts))
        return np.hstack(parts)


def _matrix(data: Input) -> Rows:
    if data.matrix is None:
        raise ValueError(f"{data.source} is not in LIBSVM format, as the labelled file is.")
    return data.matrix


def _column(data: Input, name: str) -> pd.Series:
    return data.frame[find_column(data.frame, name, data.source)]
