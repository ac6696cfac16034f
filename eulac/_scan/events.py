"""Naming what happened in a batch, other than a new class."""

from typing import Any

import numpy as np

from . import describing
from .findings import Drift, Event
from .fitting import Fit, Fitted
from .unusable import BLANK, BROKEN, STUCK
from .wording import counted, listed

MOST_COLUMNS, MOST_BURSTS = 20, 5
OF_CLASSES = {
    "moved": "Known classes have moved, so their rows look different: {}.",
    "vanished": "Absent from the batch: {}.",
    "grew": "More common than in the labelled rows: {}.",
    "shrank": "Less common than in the labelled rows: {}.",
}
OF_ROWS = {
    BLANK: "Blank, and left out of the fit: {}",
    STUCK: "Stuck at one value, as by a sensor's fault, and left out of the fit: {}",
    BROKEN: "With an image that cannot be read, and skipped: {}",
    "copies": "Copies, which are no class: {}",
}


def drift(estimator: Any, features: list[str]) -> Drift:
    if not (told := getattr(estimator, "drift_", None)):
        return Drift()
    columns, separating = (
        list(dict.fromkeys(features[at] for at in told[key])) for key in ("columns", "separating")
    )
    return Drift(
        detected=bool(estimator.drift_detected_),
        shares_changed=bool(told["shares_changed"]),
        columns=columns[:MOST_COLUMNS],
        separating=separating,
        **{kind: [*map(str, told[kind])] for kind in OF_CLASSES},
    )


def events(fitted: Fitted, fit: Fit, changes: Drift, among: np.ndarray) -> list[Event]:
    """``among`` marks the unlabelled rows that the fit is about."""
    found = [
        Event(kind, sentence.format(listed(classes)), classes)
        for kind, sentence in OF_CLASSES.items()
        if (classes := getattr(changes, kind))
    ]
    bursts = sorted((rows[among[rows]] for rows in fit.bursts), key=len, reverse=True)
    kinds = BLANK, STUCK, BROKEN
    odd = [(kind, np.flatnonzero(among & (fitted.unusable == kind))) for kind in kinds]
    odd += [("copies", rows) for rows in bursts[:MOST_BURSTS]]
    odd += [("copies", np.concatenate(rest)) for rest in [bursts[MOST_BURSTS:]] if rest]
    return found + [_of_rows(fitted, kind, rows) for kind, rows in odd if len(rows)]


def _of_rows(fitted: Fitted, kind: str, rows: np.ndarray) -> Event:
    count = round(fitted.weights[rows].sum())
    (first,) = describing.examples(fitted, rows[:1], describing.shown_columns(fitted, []))
    place = f"{counted(count, 'row')}, such as {first.unit} {first.line} of {first.file}."
    return Event(kind, OF_ROWS[kind].format(place), rows=count, example=first)
