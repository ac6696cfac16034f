"""Slips in a file that would silently make known rows look new."""

import warnings

import numpy as np
import pandas as pd

from ..io.delimited import fold

LEAST_ROWS = 20
CHANCE = 0.001


def check_identifier(name: str, labelled: np.ndarray, unlabelled: np.ndarray) -> None:
    distinct = len(np.unique(labelled)) == len(labelled) and (labelled == labelled.round()).all()
    if not (distinct and len(labelled) > LEAST_ROWS):
        return
    if np.ptp(labelled) >= 3 * len(labelled) and fold(name)[-2:] != "id":
        return
    if _share_outside(unlabelled, labelled.min(), labelled.max()) == 1:
        raise ValueError(
            f"column {name!r} seems to number the rows, and alone tells the two files apart. Leave "
            "it out with --ignore."
        )
    warnings.warn(
        f"Column {name!r} seems to identify rows. If so, leave it out with --ignore.", stacklevel=1
    )


def warn_if_one_sided(name: str, labelled: np.ndarray, unlabelled: np.ndarray) -> None:
    if (value := _missing_category(labelled, unlabelled)) is not None:
        warnings.warn(
            f"In column {name!r}, no unlabelled row has {value!r}; is it spelled differently?",
            stacklevel=1,
        )
    if (value := _missing_category(unlabelled, labelled)) is not None:
        warnings.warn(
            f"In column {name!r}, no labelled row has {value!r}, so such rows may be called new. "
            "If that is no sign of a new class, leave the column out with --ignore.",
            stacklevel=1,
        )


def warn_if_out_of_range(name: str, values: np.ndarray, low: float, high: float) -> None:
    if len(values) >= LEAST_ROWS and (share := _share_outside(values, low, high)) > 0.5:
        warnings.warn(
            f"In column {name!r}, {share:.0%} of the rows lie outside the range that the model was "
            f"fitted on ({low:g} to {high:g}); is the unit the same?",
            stacklevel=1,
        )


def _share_outside(values: np.ndarray, low: float, high: float) -> float:
    return float(np.mean((values < low) | (values > high)))


def _missing_category(own: np.ndarray, other: np.ndarray) -> str | None:
    """The commonest value in ``own`` that ``other`` lacks, unless chance explains that."""
    counts = pd.Series(own[~np.isin(own, list(set(other)))]).value_counts()
    own_share = len(own) / (len(own) + len(other))
    return str(counts.index[0]) if len(counts) and own_share ** counts.iloc[0] < CHANCE else None
