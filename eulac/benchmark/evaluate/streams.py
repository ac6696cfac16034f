"""How well a stream's topics were followed. Each row has the group that it got in its own batch."""

import numpy as np

from ..splits.streams import BATCHES, TOPIC, TRICKLE

TRICKLE_BY = 8  # the batch by which it should be found


def _batches(values: np.ndarray) -> np.ndarray:
    return values.reshape(BATCHES, -1)


def rows_of(plan: tuple[int, ...], y_true: np.ndarray, classes: np.ndarray) -> np.ndarray | None:
    """A mask, with a line for each batch, of the new class that follows the plan."""
    if len(classes) % BATCHES:
        return None
    masks = (_batches(classes == number) for number in np.unique(classes[y_true < 0]))
    return next((mask for mask in masks if tuple(mask.sum(axis=1)) == plan), None)


def _is_found(own: np.ndarray, groups: np.ndarray) -> bool:
    """Whether a group has at least half of these rows, and they are most of it."""
    hits = np.bincount(groups[own & (groups >= 0)], minlength=1)
    return bool(2 * hits.max() >= own.sum() and 2 * hits.max() > np.sum(groups == hits.argmax()))


def found_at_once(y_true: np.ndarray, classes: np.ndarray, groups: np.ndarray) -> bool | None:
    if (own := rows_of(TOPIC, y_true, classes)) is None:
        return None
    first = np.flatnonzero(TOPIC)[0]
    return _is_found(own[first], _batches(groups)[first])


def under_one_number(y_true: np.ndarray, classes: np.ndarray, groups: np.ndarray) -> float | None:
    """Of the topic's rows after its first batch. One in no group counts against it."""
    if (own := rows_of(TOPIC, y_true, classes)) is None:
        return None
    later = slice(np.flatnonzero(TOPIC)[0] + 1, None)
    numbers = _batches(groups)[later][own[later]]
    return np.bincount(numbers[numbers >= 0], minlength=1).max() / len(numbers)


def found_in_time(y_true: np.ndarray, classes: np.ndarray, groups: np.ndarray) -> bool | None:
    if (own := rows_of(TRICKLE, y_true, classes)) is None:
        return None
    return any(map(_is_found, own[:TRICKLE_BY], _batches(groups)))


def with_a_group(y_true: np.ndarray, groups: np.ndarray) -> float | None:
    """Of a quiet stream's batches. A false group counts again in each batch that it lasts."""
    if (y_true < 0).any() or len(groups) % BATCHES:
        return None
    return (_batches(groups) >= 0).any(axis=1).mean()
