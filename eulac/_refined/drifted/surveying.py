"""Rounds of aligning the samples and measuring the unlabelled rows."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from ..._core.labels import one_hot
from ..._core.rows import Rows
from ..views import View
from . import settings
from .alignment import aligned, anchored, bridged
from .frame import Frame
from .signs import Signs, drift_by_gap, measure
from .verdict import log_odds


@dataclass
class Survey:
    view: View
    points: np.ndarray  # in that view: the aligned labelled rows, then the unlabelled ones
    signs: Signs
    names: np.ndarray  # each unlabelled row's score for each known class
    unaligned: float  # the sign "drift by gap" of the rows as they came
    gain: float  # the median column's

    @property
    def left(self) -> float:
        """The same sign, after aligning."""
        return float(self.signs["drift by gap"][0])

    @property
    def is_far(self) -> bool:
        """Whether the classes, even aligned, are almost as far from the rows as from each other."""
        return self.left > settings.NEARLY_A_GAP

    @property
    def is_known(self) -> np.ndarray:
        return log_odds(self.signs) < 0

    @property
    def matches(self) -> int:
        """The number of classes that have found their rows."""
        sizes = np.bincount(self.names[self.is_known].argmax(axis=1))
        return int(np.sum(sizes > 0.02 * sizes.sum()))

    @property
    def is_unexplained(self) -> bool:
        """Whether the classes moved by a whole gap, and no gain and offset account for it.

        Any cluster can be laid on one class, or all classes squeezed into it: neither counts.
        """
        classes = self.names.shape[1]
        # Other classes of the same source lie between the known ones, not far from them all.
        elsewhere = self.signs["drift by spacing"][0] > settings.ELSEWHERE
        if elsewhere and self.matches >= max(3, settings.MOST_CLASSES * classes):
            return False
        helped = self.left < settings.A_GAP or self.unaligned - self.left > settings.HELP
        explained = helped and self.matches >= min(2, classes) and self.gain >= settings.SQUEEZE
        return self.unaligned > settings.A_GAP and not explained


def survey(rows: Rows, known: np.ndarray) -> Survey:
    """Measure the unlabelled rows, which follow the labelled ones, against the known classes."""
    frame = Frame.of(rows, known.max() + 1)
    first = _survey(frame, known, level=False)
    if first.unaligned < settings.NEARLY_A_GAP:
        return first
    # Rounds that start far off settle on wrong classes, so a second start is tried.
    second = _survey(frame, known, level=True)
    # That start can also squeeze the classes into one new cluster, but then few rows fit them.
    if first.is_unexplained and (
        second.matches < 3 or second.is_known.mean() < settings.MOST_ROWS_FIT
    ):
        return first
    return second if second.left < first.left - settings.BETTER_START else first


def _survey(frame: Frame, known: np.ndarray, level: bool) -> Survey:
    """With ``level``, the samples start with equal means and spreads, as if nothing were new."""
    classes = known.max() + 1
    labels = one_hot(known, classes)
    own, others = np.split(frame.columns, [len(known)])
    still, fixed = anchored(own, others), frame.view(others)
    trusted = np.zeros((len(others), classes))

    def whitened() -> tuple[View, np.ndarray]:
        return frame.whitened(np.vstack([frame.view(own), fixed]), np.vstack([labels, trusted]))

    def carried(weights: tuple[np.ndarray, np.ndarray]) -> np.ndarray:
        moved = aligned(own, others, weights, frame.view.origin, frame.view.unit)
        return np.where(still, own, moved)

    points = whitened()[1]
    unaligned = drift_by_gap(points[: len(known)], points[len(known) :], known)
    own = bridged(own, others)
    if level:
        own = carried((np.ones((len(own), 1)), np.ones((len(others), 1))))
    for round_ in range(settings.ROUNDS):
        if round_:
            own = carried((labels, trusted))
        view, points = whitened()
        signs, names = measure(points[: len(known)], points[len(known) :], known)
        is_known = special.expit(-log_odds(signs) - settings.CAUTION)
        sure = special.softmax(settings.SHARPNESS * names, axis=1).max(axis=1)
        trusted = one_hot(names.argmax(axis=1), classes) * ((is_known * sure) ** 2)[:, None]
    before = frame.columns[: len(known)].std(axis=0)
    gains = own.std(axis=0)[before > 0] / before[before > 0]
    gain = float(np.median(gains)) if len(gains) else 1.0
    return Survey(frame.for_rows(view), points, signs, names, unaligned, gain)
