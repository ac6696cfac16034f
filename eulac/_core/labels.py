"""The one place that interprets labels. Inside the package a hidden label is the code -1."""

from numbers import Real
from typing import Any

import numpy as np
from sklearn.utils.validation import column_or_1d

HIDDEN = -1


def _is_missing(value: Any) -> bool:
    # pandas' NA cannot be compared, and importing pandas for it would be slow.
    return value is None or type(value).__name__ == "NAType" or value != value


def _is_marker(value: Any, marker: Any) -> bool:
    if _is_missing(marker) or _is_missing(value):
        # NumPy spells NaN as "nan" when a list mixes it with strings.
        return _is_missing(marker) and (_is_missing(value) or str(value) == str(marker))
    if isinstance(value, str) == isinstance(marker, str):
        return bool(value == marker)
    try:  # a file or a mixed list turns the marker -1 into "-1" or "-1.0"
        return float(value) == float(marker)
    except (TypeError, ValueError):
        return False


def marked(y: np.ndarray, marker: Any) -> np.ndarray:
    """Which entries of y are the marker."""
    if y.dtype == object:
        return np.fromiter((_is_marker(value, marker) for value in y), bool, len(y))
    values, inverse = np.unique(y, return_inverse=True)
    return np.array([_is_marker(value, marker) for value in values.tolist()], bool)[inverse]


def as_labels(y: Any) -> np.ndarray:
    if y is None:
        raise ValueError("This estimator requires y to be passed, but the target y is None.")
    return column_or_1d(np.asarray(y), warn=True)


def _check_known(known: np.ndarray, unlabelled: Any) -> np.ndarray:
    if known.dtype.kind == "u" and isinstance(unlabelled, Real) and float(unlabelled) < 0:
        wrapped = np.array(int(float(unlabelled))).astype(known.dtype)
        if (known == wrapped).any():
            raise ValueError(
                f"y is unsigned ({known.dtype}), so the marker {unlabelled} has wrapped round to "
                f"{wrapped}. Convert y to a signed type before hiding labels."
            )
    if known.dtype.kind in "Of" and any(map(_is_missing, set(known.tolist()))):
        raise ValueError(
            f"y contains NaN or None. Mark hidden labels with {unlabelled!r}, or pass "
            "unlabelled=None if missing labels are the hidden ones."
        )
    if known.dtype == object:
        is_text = {isinstance(value, str) for value in known}
        if len(is_text) > 1:
            raise ValueError("y mixes strings and numbers as class labels; use one kind.")
        if is_text == {False}:
            known = np.array(known.tolist())
    if known.dtype.kind == "f" and not (np.isfinite(known) & (known == known.round())).all():
        raise ValueError("Unknown label type: y is continuous or infinite, not class labels.")
    return known


def encode(y: Any, unlabelled: Any) -> tuple[np.ndarray, np.ndarray]:
    """The sorted known classes, and each row's index among them or HIDDEN."""
    y = as_labels(y)
    hidden = marked(y, unlabelled)
    if hidden.all():
        raise ValueError(f"y has no labelled row: every label is the marker {unlabelled!r}.")
    classes, known_codes = np.unique(_check_known(y[~hidden], unlabelled), return_inverse=True)
    codes = np.full(len(y), HIDDEN)
    codes[~hidden] = known_codes
    return classes, codes


def require_unlabelled(codes: np.ndarray, unlabelled: Any) -> None:
    if not (codes == HIDDEN).any():
        raise ValueError(
            f"y has no unlabelled row: no label is the marker {unlabelled!r}. Stack rows from the "
            "test distribution under the labelled ones, with that marker as their label."
        )


def with_augmented(known: np.ndarray, augmented_label: Any) -> np.ndarray:
    """The known classes, then the augmented label, in one type where they allow it."""
    if marked(known, augmented_label).any():
        raise ValueError(
            f"augmented_label={augmented_label!r} is also a known class; choose another."
        )
    if isinstance(known[0], str):
        return np.array([*known, str(augmented_label)])
    same_kind = isinstance(augmented_label, Real)
    return np.array([*known.tolist(), augmented_label], dtype=None if same_kind else object)


def one_hot(codes: np.ndarray, columns: int) -> np.ndarray:
    """A row of zeros where the code is HIDDEN."""
    return (codes[:, None] == np.arange(columns)).astype(float)
