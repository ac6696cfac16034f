"""Refined EULAC with one part taken away, for the experiment that weighs the parts."""

from .estimator import RefinedEULAC
from .settings import Settings


class OneRound(RefinedEULAC):
    _settings = Settings(rounds=1)


class HardLabels(RefinedEULAC):
    _settings = Settings(sharpness=None)


class NoLearnedMetric(RefinedEULAC):
    _settings = Settings(learns_metric=False)


class OneView(RefinedEULAC):
    _settings = Settings(several_views=False)
