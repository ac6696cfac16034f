"""Refined EULAC with one part taken away, for the experiment that weighs the parts."""

from .estimator import RefinedEULAC


class OneRound(RefinedEULAC):
    _rounds = 1


class HardLabels(RefinedEULAC):
    _sharpness = None


class NoLearnedMetric(RefinedEULAC):
    _learns_metric = False


class OneView(RefinedEULAC):
    _several_views = False
