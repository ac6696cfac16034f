"""How evenly the unlabelled rows mix with the labelled ones.

If the known classes are the same in both samples, unlabelled rows stand among labelled ones in a
fixed proportion, and new classes can only raise it. So where a row's neighbours happen to be
labelled, the row itself is no likelier to be. Drift breaks that: it leaves holes, in which
labelled rows have only each other. Nothing here depends on an estimate of θ.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from .._kernels.distances import squared_distances
from .sample import smallest

NEIGHBOURS, VOTERS, COMPANIONS = 24, 5, 8
# Quantiles of a class's labelled rows. New classes blur the lowest band, which is left out.
MIDDLE, TOP = (0.15, 0.55), (0.7, 1.0)
DEPENDENCE = 2.0  # neighbours count each other, which doubles the variance of the counts


@dataclass
class Mixing:
    """Counts of shape (2, K): labelled and unlabelled rows, by the class that they lie in."""

    middle: np.ndarray  # rows with a middling share of labelled neighbours
    top: np.ndarray  # rows with the most
    core: np.ndarray  # rows in the upper half
    company: np.ndarray  # for each row, the labelled share of its nearest neighbours

    @classmethod
    def measure(cls, points: np.ndarray, codes: np.ndarray, rng: np.random.Generator) -> Self:
        labelled, classes = codes >= 0, codes.max() + 1
        distances = squared_distances(points).astype(np.float32)
        # Ties would otherwise go to whichever kind of row comes first.
        distances += np.float32(1e-6 * (distances[0].max() or 1)) * rng.random(len(codes), "f")
        np.fill_diagonal(distances, np.inf)
        around = smallest(distances, min(NEIGHBOURS, len(codes) - 1))
        score = labelled[around] @ (1 / (2 + np.arange(around.shape[1])))
        score += 1e-9 * rng.random(len(score))
        voters = codes[labelled][smallest(distances[:, labelled], VOTERS)]
        support = (voters[:, :, None] == voters[:, None]) @ (1 / (2 + np.arange(voters.shape[1])))
        place = voters[np.arange(len(codes)), support.argmax(axis=1)]

        # A labelled row is ranked among the others, so that both kinds are ranked alike.
        keys = place + score / (score.max() + 1)
        ladder, sizes = np.sort(keys[labelled]), np.bincount(place[labelled], minlength=classes)
        below = np.searchsorted(ladder, keys) - np.searchsorted(ladder, place)
        rungs = sizes[place] + ~labelled
        quantile = np.where(sizes[place] > 0, (below + rng.random(len(codes))) / rungs, 0)

        def count(low: float, high: float) -> np.ndarray:
            within = (low < quantile) & (quantile <= high)
            cells = place[within] + classes * ~labelled[within]
            return np.bincount(cells, minlength=2 * classes).reshape(2, classes).astype(float)

        company = labelled[around[:, :COMPANIONS]].mean(axis=1)
        return cls(count(*MIDDLE), count(*TOP), count(0.5, 1), company)

    def thinning(self) -> tuple[float, float]:
        """The odds of being unlabelled in the top band over those in the middle, and its z.

        These are Mantel and Haenszel's ratio and test, so each class has odds of its own.
        """
        excess, variance = self._excess()
        total = np.maximum(self.top.sum(axis=0) + self.middle.sum(axis=0), 1)
        odds = (self.top[1] * self.middle[0] / total).sum() + 0.25
        odds /= (self.top[0] * self.middle[1] / total).sum() + 0.25
        return float(odds), float(excess.sum() / np.sqrt(variance.sum() + 1e-9))

    def class_thinning(self) -> np.ndarray:
        excess, variance = self._excess()
        return excess / np.sqrt(variance + 1e-9)

    def _excess(self) -> tuple[np.ndarray, np.ndarray]:
        kinds, top = self.top + self.middle, self.top.sum(axis=0)
        total = np.maximum(kinds.sum(axis=0), 2)
        variance = kinds.prod(axis=0) * top * (total - top) / (total**2 * (total - 1))
        return self.top[1] - top * kinds[1] / total, DEPENDENCE * variance
