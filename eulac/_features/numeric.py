"""Columns of numbers: gaps filled with the median, and the range scaled to [0, 1]."""

from collections.abc import Sequence
from functools import cached_property
from typing import Literal, Self

import numpy as np
from pydantic import Field, model_validator
from scipy import sparse

from .._tables.names import by_name
from .._tables.notes import listed, note
from .._tables.table import Table
from .audit import Audit, Suspicion
from .part import Part, Reading, named_numbers
from .suspicions import LEAST_ROWS, check_numbers, dated

CODES = [sign * (10**digits - 1) for digits in range(2, 10) for sign in (1, -1)]  # as -9999
FAR = 10  # in ranges of the other values
STRAY_SHARE = 0.005
CLIPPED = (-2, 3)

OUT_OF_RANGE = Suspicion(
    "In column {column}, {share} of the rows lie outside the range that the model was fitted on "
    "({detail}); is the unit the same?",
    above=0.5,
    least_rows=LEAST_ROWS,
)
EMPTY = Suspicion(
    "In column {column} of {source}, {share} of the rows have no value, and get the median. That "
    "can hide new rows.",
    above=0.2,
)
BLANK = Suspicion("{source} has {rows} row(s) with no number in any column; they get the medians.")
CHANGED = Suspicion(
    "Column {column} has changed in {share} of the rows; in all the fitted ones it was {detail}."
)
CODED = Suspicion("In column {column} of {source}, {detail} is taken as missing ({rows} cell(s)).")


class Numbers(Part):
    kind: Literal["numbers"] = "numbers"
    names: list[str]
    medians: list[float]
    lows: list[float]
    highs: list[float]
    gaps: list[float]  # each column's share of missing cells
    clipped: list[int] = Field([])  # the columns that had strays
    guarded: bool = True  # codes such as -9999 are missing, and a constant column does not count

    @model_validator(mode="after")
    def _check(self) -> Self:
        lists: tuple[list, ...] = (self.names, self.medians, self.lows, self.highs, self.gaps)
        if len(set(map(len, lists))) > 1 or not self.names:
            raise ValueError("the columns and their statistics differ in number")
        if (self._limits[0] > self._limits[1]).any():
            raise ValueError("a column's range is reversed")
        if not all(0 <= at < len(self.names) for at in self.clipped):
            raise ValueError("a clipped column does not exist")
        return self

    @cached_property
    def _limits(self) -> np.ndarray:
        return np.array([self.lows, self.highs])

    @cached_property
    def _order(self) -> list[int]:
        """The features'. The first model format kept the file's."""
        places = range(len(self.names))
        return sorted(places, key=lambda at: by_name(self.names[at])) if self.guarded else [*places]

    def columns(self) -> list[str]:
        return self.names

    def features(self) -> list[tuple[str, str]]:
        return [(self.names[at], self.names[at]) for at in self._order]

    def transform(self, table: Table, reading: Reading) -> np.ndarray:
        values, (low, high) = _floats(table, self.names, reading), self._limits
        size = np.abs(self._limits).max(axis=0).clip(1e-200) if self.guarded else 1
        constant = high - low < 10 * np.finfo(float).eps * size
        self._inspect(values, constant, reading.audit)
        if (gaps := np.isnan(values)).any():
            for at in np.flatnonzero(counts := gaps.sum(axis=0)):
                reading.audit.count(EMPTY, self.names[at], counts[at], usual=self.gaps[at])
            reading.audit.count(BLANK, "", gaps.all(axis=1).sum() * (len(self.names) > 1))
            np.copyto(values, self.medians, where=gaps)
        scale = 1 / np.where(constant, 1, high - low)
        if self.guarded:
            scale[constant] = 0
        values *= scale
        values -= low * scale
        if self.clipped:
            values[:, self.clipped] = values[:, self.clipped].clip(*CLIPPED)
        return np.ascontiguousarray(values[:, self._order])

    def _inspect(self, values: np.ndarray, constant: np.ndarray, audit: Audit) -> None:
        low, high = self._limits
        outside = (values < low) | (values > high)
        for at in np.flatnonzero(counts := outside.sum(axis=0)):
            name, rows = self.names[at], counts[at]
            if constant[at]:
                effect = "It does not count" if self.guarded else "Such rows may be called new"
                audit.count(CHANGED, name, rows, f"{low[at]:g}. {effect}")
                continue
            column, reach = values[:, at], FAR * (high[at] - low[at])
            far = (column < low[at] - reach) | (column > high[at] + reach)
            if self.guarded and far.any() and (coded := far & np.isin(column, CODES)).any():
                audit.count(CODED, name, coded.sum(), f"{column[coded][0]:.0f}")
                column[coded], rows = np.nan, rows - coded.sum()
            audit.count(OUT_OF_RANGE, name, rows, f"{low[at]:g} to {high[at]:g}")


def _floats(table: Table, names: Sequence[str], reading: Reading) -> np.ndarray:
    """A copy that may be changed."""
    values = named_numbers(table, names, reading)
    if sparse.issparse(values):
        return values.toarray().astype(float, copy=False)
    return np.array(values, float) if table.vectors else values


def drop_codes(values: np.ndarray) -> None:
    """Put NaN in place of a code such as -9999 that lies far from the rest of its column."""
    ends = np.isin(np.fmin.reduce(values), CODES) | np.isin(np.fmax.reduce(values), CODES)
    for column in (values[:, at] for at in np.flatnonzero(ends)):
        coded = np.isin(column, CODES)
        rest = column[~coded & ~np.isnan(column)]
        if len(rest) and (reach := FAR * np.ptp(rest)):
            column[coded & ((column < rest.min() - reach) | (column > rest.max() + reach))] = np.nan


def _statistics(values: np.ndarray) -> np.ndarray:
    """Each column's median, least and greatest value but for strays, and furthest stray."""
    drop_codes(values)
    values.sort(axis=0)  # NaN goes last
    counts, columns = np.sum(~np.isnan(values), axis=0), np.arange(values.shape[1])
    median = (values[(counts - 1) // 2, columns] + values[counts // 2, columns]) / 2
    spare = np.where(counts < LEAST_ROWS, 0, np.maximum(2, counts * STRAY_SHARE)).astype(int)
    inner_low, inner_high = values[spare, columns], values[counts - 1 - spare, columns]
    reach = np.where(inner_high > inner_low, FAR * (inner_high - inner_low), np.inf)
    low = values[np.sum(values < inner_low - reach, axis=0), columns]
    high = values[np.sum(values <= inner_high + reach, axis=0) - 1, columns]
    least, greatest = values[0], values[counts - 1, columns]
    stray = np.where(greatest > high, greatest, np.where(least < low, least, np.nan))
    return np.array([median, low, high, stray])


def learn_numbers(tables: Sequence[Table], names: list[str], reading: Reading) -> Numbers | None:
    labelled = _floats(tables[0], names, reading)
    empty, dates = np.isnan(labelled).all(axis=0), dated(labelled)
    for chosen, cause in (
        (empty, f"{tables[0].source} has no value there"),
        (dates, "it holds dates"),
    ):
        if left := [names[at] for at in np.flatnonzero(chosen)]:
            note(f"Column {listed(left)} is left out: {cause}.")
    if (left_out := empty | dates).any():
        names, labelled = [names[at] for at in np.flatnonzero(~left_out)], labelled[:, ~left_out]
    if not names:
        return None
    others = [_floats(table, names, reading) for table in tables[1:]]
    found = []
    for at in range(0, len(names), step := max(1, 2_000_000 // sum(map(len, tables)))):
        found.append(
            _statistics(np.hstack([v[:, at : at + step].T for v in (labelled, *others)]).T)
        )
    medians, lows, highs, strays = np.hstack(found)
    for table, values in zip(tables[1:], others, strict=True):
        check_numbers(names, labelled, values, table.source)
    if clipped := np.flatnonzero(~np.isnan(strays)).tolist():
        note(
            f"Column {listed([names[at] for at in clipped])} has a few values far from the rest, "
            f"such as {strays[clipped[0]]:g}. They do not set its scale."
        )
    return Numbers(
        names=names,
        medians=medians.tolist(),
        lows=lows.tolist(),
        highs=highs.tolist(),
        gaps=np.mean(np.isnan(labelled) | (labelled < lows) | (labelled > highs), axis=0).tolist(),
        clipped=clipped,
    )
