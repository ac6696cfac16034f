"""Columns that tell how or when a row was made, and so would make known rows look new."""

import warnings
from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import stats

from .._features import Encoder
from .._tables import Table
from .._tables.notes import DoubtWarning, note
from .columns import raw_numbers, spaced, used

LEAST_ROWS = 20
CHANCE = 0.001
EPOCH = (9.4e8, 2.6e9)  # the seconds from 1970 to the years 2000 and 2052
SORTED = 0.99  # the rank correlation of a counter with the rows' order
MOST_CLASSES_SHOWN = 300  # wider tables are not searched for probabilities
LEAST_EXPECTED_ERRORS = 5


class InSampleWarning(DoubtWarning):
    code = "in_sample"


def clocks(
    encoder: Encoder, labelled: Table, labels: np.ndarray, batches: Sequence[Table]
) -> list[str]:
    """Columns of numbers in which a batch runs on past the labelled rows, as time does."""
    names, chosen = used(encoder, "numbers"), spaced(len(labelled))
    if len(used(encoder)) < 2 or not names or len(labelled) < LEAST_ROWS:
        return []
    before, found = raw_numbers(encoder, labelled.take(chosen), names), set[str]()
    for batch in batches:
        now = raw_numbers(encoder, batch.take(spaced(len(batch))), names)
        later = np.sum(now > np.fmax.reduce(before), axis=0)
        # If both were alike, the largest values would come from either at random.
        for at in np.flatnonzero((len(now) / (len(now) + len(before))) ** later < CHANCE):
            if _is_clock(before[:, at], labels[chosen], now[:, at]):
                found.add(names[at])
    return [name for name in names if name in found] if len(found) < len(used(encoder)) else []


def _is_clock(before: np.ndarray, labels: np.ndarray, now: np.ndarray) -> bool:
    """A measurement can run on too, with a new class or a drift. So a clock must show more."""
    labels, before, now = labels[~np.isnan(before)], before[~np.isnan(before)], now[~np.isnan(now)]
    if len(np.unique(before)) < LEAST_ROWS:
        return False
    low, high = min(before.min(), now.min()), max(before.max(), now.max())
    if any(EPOCH[0] * unit < low and high < EPOCH[1] * unit for unit in (1, 1e3, 1e6, 1e9)):
        return True
    classes = [before[labels == label] for label in pd.unique(labels)]
    if len(classes) > 1 and stats.kruskal(*classes).pvalue < CHANCE:
        return False
    if all(abs(_order(values)) > SORTED for values in (before, now)):
        return True
    # A new class only adds rows. A clock also leaves the early times behind, at an even pace.
    earlier = np.sum(before < now.min())
    is_even = stats.kstest(before, stats.uniform(before.min(), np.ptp(before)).cdf).pvalue > CHANCE
    return bool(is_even and (len(before) / (len(before) + len(now))) ** earlier < CHANCE)


def _order(values: np.ndarray) -> float:
    return stats.spearmanr(values, np.arange(len(values))).statistic if np.ptp(values) else 0


def check_probabilities(encoder: Encoder, labelled: Table, labels: np.ndarray) -> None:
    """A classifier is surer of its training rows than of any others, which then look new."""
    names, chosen = used(encoder, "numbers"), spaced(len(labelled))
    codes, classes = pd.factorize(labels[chosen])
    if not 1 < len(classes) <= len(names) <= MOST_CLASSES_SHOWN:
        return
    values = raw_numbers(encoder, labelled.take(chosen), names)
    values = values[:, ((values >= 0) & (values <= 1)).all(axis=0)]
    if not values.size:
        return
    means = pd.DataFrame(values).groupby(codes).mean().to_numpy()
    own = (means - values.mean(axis=0)).argmax(axis=1)  # each class's column
    chances = values[:, own]
    if len(set(own)) < len(own) or not np.allclose(chances.sum(axis=1), 1, atol=0.02):
        return
    if np.isin(chances, (0, 1)).all() or np.mean(chances.argmax(axis=1) != codes) > CHANCE:
        return
    text = (
        f"The columns hold a classifier's probabilities, which are right on all rows of "
        f"{labelled.source}. If it was trained on those, known rows of the batch look new: use "
        "probabilities from cross-validation."
    )
    if np.sum(1 - chances.max(axis=1)) < LEAST_EXPECTED_ERRORS:  # the classes may be that easy
        note(text)
    else:
        warnings.warn(text, InSampleWarning, stacklevel=2)
