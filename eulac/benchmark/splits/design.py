"""What an experiment asks of a split, and what it gets."""

from dataclasses import dataclass

import numpy as np

Classes = int | float | list[str]  # a count, a share of the classes, or their names


@dataclass(frozen=True)
class Design:
    """In a fixed split the sizes are upper limits, and None is no limit."""

    labelled: int | None = 500
    unlabelled: int | None = 1000
    test: int | None = 1000
    known: Classes | None = None  # by default half of the classes, rounded up
    theta: float | None = None  # by default the known classes' share of the data set
    shift: float | None = None  # largest known share over smallest, in unlabelled and test rows
    hidden: Classes | None = None  # instead of `known`: the classes that are not
    batch: str | None = None  # of `batches.KINDS` or `streams.STREAMS`; it decides the classes
    new_classes: int | None = None  # how many of the other classes occur; by default all


@dataclass(frozen=True)
class Split:
    known: np.ndarray  # the known classes, as the data set's class numbers
    labelled: np.ndarray  # row indices, as are the next two
    unlabelled: np.ndarray
    test: np.ndarray

    def codes(self, y: np.ndarray) -> np.ndarray:
        """Class numbers as a method sees them: 0..K-1 where known, else -1."""
        return np.where(np.isin(y, self.known), np.searchsorted(self.known, y), -1)
