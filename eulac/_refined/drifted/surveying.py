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
    def is_far(self) -> bool:
        """Whether the classes, even aligned, are almost as far from the rows as from each other."""
        return bool(self.signs["drift by gap"][0] > settings.NEARLY_A_GAP)

    def is_unexplained(self, is_known: np.ndarray) -> bool:
        """Whether the classes moved by a whole gap, and no gain and offset account for it.

        Any cluster can be laid on one class, or all classes squeezed into it: neither counts.
        """
        left = self.signs["drift by gap"][0]
        helped = left < settings.A_GAP or self.unaligned - left > settings.HELP
        sizes = np.bincount(self.names[is_known].argmax(axis=1))
        matched, classes = np.sum(sizes > 0.02 * is_known.sum()), self.names.shape[1]
        # Other classes of the same source lie between the known ones, not far from them all.
        carried = self.signs["drift by spacing"][0] > settings.ELSEWHERE
        if carried and matched >= max(3, settings.MOST_CLASSES * classes):
            return False
        explained = helped and matched >= min(2, classes) and self.gain >= settings.SQUEEZE
        return self.unaligned > settings.A_GAP and not explained


def survey(rows: Rows, known: np.ndarray) -> Survey:
    """Measure the unlabelled rows, which follow the labelled ones, against the known classes."""
    classes = known.max() + 1
    frame, labels = Frame.of(rows, classes), one_hot(known, classes)
    own, others = np.split(frame.columns, [len(known)])
    still, fixed = anchored(own, others), frame.view(others)
    trusted = np.zeros((len(others), classes))

    def whitened() -> tuple[View, np.ndarray]:
        return frame.whitened(np.vstack([frame.view(own), fixed]), np.vstack([labels, trusted]))

    points = whitened()[1]
    unaligned = drift_by_gap(points[: len(known)], points[len(known) :], known)
    own = bridged(own, others)
    for round_ in range(settings.ROUNDS):
        if round_:
            moved = aligned(own, others, (labels, trusted), frame.view.origin, frame.view.unit)
            own = np.where(still, own, moved)
        view, points = whitened()
        signs, names = measure(points[: len(known)], points[len(known) :], known)
        is_known = special.expit(-log_odds(signs) - settings.CAUTION)
        sure = special.softmax(settings.SHARPNESS * names, axis=1).max(axis=1)
        trusted = one_hot(names.argmax(axis=1), classes) * ((is_known * sure) ** 2)[:, None]
    before = frame.columns[: len(known)].std(axis=0)
    gains = own.std(axis=0)[before > 0] / before[before > 0]
    gain = float(np.median(gains)) if len(gains) else 1.0
    return Survey(frame.for_rows(view), points, signs, names, unaligned, gain)
