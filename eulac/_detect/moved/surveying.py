"""Rounds of aligning the samples and measuring the unlabelled rows."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from ..._core.labels import one_hot
from ..._core.rows import Rows
from ..._geometry.views import View
from ..settings import DEFAULTS, Settings
from .alignment import aligned, anchored, bridged
from .features import Features, drift_by_gap, measure
from .frame import Frame
from .odds import log_odds


@dataclass
class Survey:
    view: View
    points: np.ndarray  # in that view: the aligned labelled rows, then the unlabelled ones
    features: Features
    names: np.ndarray  # each unlabelled row's score for each known class
    unaligned: float  # the feature "drift by gap" of the rows as they came
    gain: float  # the median column's

    @property
    def left(self) -> float:
        """The same feature, after aligning."""
        return float(self.features["drift by gap"][0])

    @property
    def is_far(self) -> bool:
        """Whether the classes, even aligned, are almost as far from the rows as from each other."""
        return self.left > DEFAULTS.nearly_one_gap

    @property
    def is_slight(self) -> bool:
        """Whether the classes have moved by less than their rows lie apart."""
        return bool(self.features["drift by spacing"][0] < DEFAULTS.slight_drift)

    @property
    def is_known(self) -> np.ndarray:
        return log_odds(self.features) < 0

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
        elsewhere = self.features["drift by spacing"][0] > DEFAULTS.far_drift_threshold
        if elsewhere and self.matches >= max(3, DEFAULTS.far_drift_classes * classes):
            return False
        helped = (
            self.left < DEFAULTS.one_gap or self.unaligned - self.left > DEFAULTS.min_alignment_gain
        )
        explained = (
            helped and self.matches >= min(2, classes) and self.gain >= DEFAULTS.min_column_gain
        )
        return self.unaligned > DEFAULTS.one_gap and not explained


def survey(rows: Rows, known: np.ndarray, settings: Settings = DEFAULTS) -> Survey:
    """Measure the unlabelled rows, which follow the labelled ones, against the known classes."""
    frame = Frame.of(rows, known.max() + 1)
    first = _survey(frame, known, level=False)
    if first.unaligned < DEFAULTS.nearly_one_gap or not settings.uses("second_start"):
        return first
    # Rounds that start far off settle on wrong classes, so a second start is tried.
    second = _survey(frame, known, level=True)
    # That start can also squeeze the classes into one new cluster, but then few rows fit them.
    if first.is_unexplained and (
        second.matches < 3 or second.is_known.mean() < DEFAULTS.min_second_start_share
    ):
        return first
    return second if second.left < first.left - DEFAULTS.min_second_start_gain else first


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
    for round_ in range(DEFAULTS.align_rounds):
        if round_:
            own = carried((labels, trusted))
        view, points = whitened()
        features, names = measure(points[: len(known)], points[len(known) :], known)
        is_known = special.expit(-log_odds(features) - DEFAULTS.align_caution)
        sure = special.softmax(DEFAULTS.align_sharpness * names, axis=1).max(axis=1)
        trusted = one_hot(names.argmax(axis=1), classes) * ((is_known * sure) ** 2)[:, None]
    before = frame.columns[: len(known)].std(axis=0)
    gains = own.std(axis=0)[before > 0] / before[before > 0]
    gain = float(np.median(gains)) if len(gains) else 1.0
    return Survey(frame.for_rows(view), points, features, names, unaligned, gain)
