"""Labelling the unlabelled rows in the right proportion."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import special

from .._core.contract import novelty
from .._core.labels import one_hot
from .._detect import InPlace, Settings
from .calibration import Calibration

FEW_CLASSES = 10
FIRM = 100.0  # a sharpness that is as good as hard
BEYOND = 0.3  # the gap that is imagined beyond the first and the last row, in units of the targets
ODDS_RANGE, LABEL_WORTH, SUSPECT = (-7, 15), 4.5, 10  # in log odds, from a typical known row's


@dataclass
class Labeller:
    """Holds the detector's odds for each row, and the new share that follows from them.

    Only those odds are free of pseudo-labels. Later scores separate better, but a group of wrongly
    labelled rows confirms itself, and left alone the share drifts. So they choose which rows are
    new, and move the number only as far as its error allows.
    """

    codes: np.ndarray
    log_odds: np.ndarray
    error: float  # of the new share; 0 if that is not to move
    anchor: float  # the weight of the odds beside later scores
    clearance: float | None  # a new row's least novelty over a typical one, while none is proven

    @classmethod
    def start(cls, found: InPlace, settings: Settings) -> Self:
        anchor, _, clearance = settings.trust[found.detector]
        cautious = not found.proven and settings.uses("clearance")
        return cls(
            found.codes, found.log_odds, found.error, anchor, clearance if cautious else None
        )

    @property
    def chances(self) -> np.ndarray:
        """Of being new, for each unlabelled row."""
        return special.expit(self.log_odds[self.codes < 0])

    def _given_targets(self, columns: int) -> np.ndarray:
        """In single precision, as there may be a thousand columns."""
        return (self.codes[:, None] == np.arange(columns)).astype(np.float32)

    def first_targets(
        self, class_scores: np.ndarray, ratios: np.ndarray | None, sharpness: float | None
    ) -> np.ndarray:
        """``ratios`` say how each class has grown, which the labelled rows' scores do not know."""
        hidden, chances = self.codes < 0, self.chances[:, None].astype(np.float32)
        targets = self._given_targets(class_scores.shape[1] + 1)
        slope = _class_slope(sharpness or FIRM, class_scores.shape[1])
        prior = 0 if ratios is None else np.log(ratios / np.median(ratios) + 1).astype(np.float32)
        known = special.softmax(slope * class_scores[hidden] + prior, axis=1)
        soft = np.hstack([known * (1 - chances), chances])
        targets[hidden] = soft if sharpness else one_hot(soft.argmax(axis=1), soft.shape[1])
        return targets

    def targets(self, scores: np.ndarray, sharpness: float | None = None) -> np.ndarray:
        """K + 1 targets a row: one-hot or, with a ``sharpness``, soft on unlabelled rows."""
        hidden, columns = self.codes < 0, scores.shape[1]
        own = scores[hidden]
        own[:, -1] += self.anchor * self.log_odds[hidden].clip(-8, 8)
        own[:, -1] -= self.cut(novelty(own))
        targets = self._given_targets(columns)
        targets[hidden] = (
            Calibration(_class_slope(sharpness, columns - 1), sharpness)(own)
            if sharpness
            else one_hot(own.argmax(axis=1), columns)
        )
        return targets

    def cut(self, novelties: np.ndarray) -> float:
        """The value above which unlabelled rows are new: in a gap, near the expected number."""
        ranked = -np.sort(-novelties)
        ranked = np.r_[ranked[0] + BEYOND, ranked, ranked[-1] - BEYOND]
        expected = self.chances.sum()
        count = round(expected)
        if self.error and len(novelties) > 2:
            count = _at_gap(-np.diff(ranked), expected, self.error * len(novelties))
        return float(ranked[count : count + 2].mean())

    def final_cut(self, novelties: np.ndarray) -> float:
        """The cut for the finished rule, from every row's novelty."""
        cut, typical = self.cut(novelties[self.codes < 0]), np.median(novelties[self.codes >= 0])
        return cut if self.clearance is None else max(cut, float(typical) + self.clearance)

    @property
    def relative_odds(self) -> np.ndarray:
        return (self.log_odds - np.median(self.log_odds[self.codes >= 0])).clip(*ODDS_RANGE)

    def odds_target(self) -> np.ndarray:
        """The odds as a part of the last target, which lets a ridge carry them to any row.

        They rank the rows to which the labels, being all or nothing, give equal scores.
        """
        # A ridge falls to 0 far from all rows, so 0 must stand for a fairly suspect row.
        return self.relative_odds - LABEL_WORTH * (self.codes >= 0) - SUSPECT


def _at_gap(gaps: np.ndarray, expected: float, error: float) -> int:
    """The count of rows above the likeliest true gap. ``gaps[i]`` has i rows above it."""
    counts = np.arange(len(gaps))
    # In any tail the gaps widen as 1/rank, which must not pass for a true one.
    gaps = gaps * np.minimum(counts, counts[::-1])
    # Single gaps are noisy, so a stretch of them is chosen first.
    counts, half = counts[1:-1], int(error / 3)
    first, end = np.maximum(counts - half, 1), np.minimum(counts + half + 1, len(gaps) - 1)
    total = np.r_[0, gaps.cumsum()]
    widths = (total[end] - total[first]) / (end - first)
    best = np.argmax(np.log(widths + 1e-12) - ((counts - expected) / (error + 1.5)) ** 2 / 2)
    return int(first[best] + gaps[first[best] : end[best]].argmax())


def _class_slope(sharpness: float, classes: int) -> float:
    """Steeper for many classes, which would otherwise outweigh the best one together."""
    return float(sharpness * max(1, np.log(classes) / np.log(FEW_CLASSES)))
