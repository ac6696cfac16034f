"""Labelling the unlabelled rows in the right proportion."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from .._core.labels import one_hot
from ..theta._ratio import bounded_shares, tail_ratios
from .settings import DEFAULTS


@dataclass
class Labeller:
    """Keeps the known shares (θ alone, or one per class) up to date with the scores.

    Only the first scores are free of pseudo-labels. Later ones separate better, but a group of
    wrongly labelled rows confirms itself, and left alone θ drifts. So later estimates are kept
    near the first.
    """

    codes: np.ndarray
    per_class: bool
    shares: np.ndarray
    errors: np.ndarray
    limits: np.ndarray  # 2 × shares

    @classmethod
    def start(
        cls, scores: np.ndarray, codes: np.ndarray, per_class: bool, given: np.ndarray | None
    ) -> "Labeller":
        if given is not None:
            shares = given if per_class else given.sum(keepdims=True)
            return cls(codes, per_class, shares, 0 * shares, np.array([shares, shares]))
        shares, errors = tail_ratios(*_margins(scores), codes, DEFAULTS.first_quantiles, per_class)
        limits = np.array(
            [shares - DEFAULTS.leeway[0] * errors, shares + DEFAULTS.leeway[1] * errors]
        )
        return cls(codes, per_class, bounded_shares(shares), errors, limits)

    def update(self, scores: np.ndarray) -> None:
        if self.errors.any():
            found = tail_ratios(
                *_margins(scores), self.codes, DEFAULTS.later_quantiles, self.per_class
            )[0]
            self.shares = bounded_shares(found.clip(*self.limits))

    def targets(self, scores: np.ndarray, sharpness: float | None = None) -> np.ndarray:
        """K + 1 targets a row: one-hot or, with a ``sharpness``, soft on unlabelled rows."""
        hidden, classes = self.codes < 0, scores.shape[1] - 1
        margins, best = _margins(scores[hidden])
        group, cuts = best * self.per_class, np.zeros(len(best))
        for number, share in enumerate(self.shares):
            ranked = np.r_[1e3, -np.sort(-margins[group == number]), -1e3]
            accepted = min(round(share * len(best)), len(ranked) - 2)
            cuts[group == number] = ranked[accepted : accepted + 2].mean()
        labels = self.codes.copy()
        labels[hidden] = np.where(margins >= cuts, best, classes)
        targets = one_hot(labels, classes + 1)
        if sharpness:
            shifted = scores[hidden]
            shifted[:, -1] += cuts
            targets[hidden] = special.softmax(sharpness * shifted, axis=1)
        return targets

    def interval(self) -> tuple[float, float]:
        """95%, for the ratio's sampling error and that of the unlabelled rows themselves."""
        theta = min(1.0, float(self.shares.sum()))
        if not self.errors.any():
            return theta, theta
        margin = 1.96 * np.sqrt(
            (self.errors**2).sum() + theta * (1 - theta) / (self.codes < 0).sum()
        )
        return float(max(0, theta - margin)), float(min(1, theta + margin))


def _margins(scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The best known score less the augmented one, and the best known class."""
    return scores[:, :-1].max(axis=1) - scores[:, -1], scores[:, :-1].argmax(axis=1)
