"""What a detector found."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from .._geometry.choice import Views
from .forest import Forest
from .moved.surveying import Survey

KERNELS, BOTH, FOREST, DRIFT = "kernels", "kernels and forest", "forest", "drift"


@dataclass(kw_only=True)
class Detection:
    detector: str
    reason: str  # why this one ran
    rows: np.ndarray  # the rows of X that it judged
    codes: np.ndarray  # theirs; -1 where unlabelled
    log_odds: np.ndarray  # for each, of being new, had it been unlabelled
    class_scores: np.ndarray  # for each, from the labelled rows alone
    interval: tuple[float, float]  # for the new share
    detection_limit: float | None = None
    may_have_grown: tuple[int, ...] = ()  # classes whose growth would explain the suspect rows

    @property
    def chances(self) -> np.ndarray:
        """Of being new, for each unlabelled row."""
        return special.expit(self.log_odds[self.codes < 0])

    @property
    def new_share(self) -> float:
        return float(np.mean(self.chances > 0.5))


@dataclass(kw_only=True)
class InPlace(Detection):
    """The known classes lie where they did, in shares that may differ."""

    views: Views
    pilot: np.ndarray  # of ``rows``, on which the views were chosen
    twins: np.ndarray
    forest: Forest | None
    error: float  # the standard error of the new share; 0 if that is not to move
    proven: bool  # whether chance fails to explain the suspect rows
    class_ratios: np.ndarray | None  # each class's growth, where the shares differ


@dataclass(kw_only=True)
class Moved(Detection):
    """The known classes have moved. The labelled rows come first, and have no odds."""

    survey: Survey
