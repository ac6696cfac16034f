"""The figures. Each takes trials and a view, and returns a figure with the numbers behind it."""

from collections.abc import Callable
from dataclasses import dataclass

import pandas as pd

from ..settings import View
from . import alarms, comparison, sweeps, theory
from .style import Drawing


@dataclass(frozen=True)
class Plot:
    draw: Callable[[pd.DataFrame, View], Drawing]
    caption: str


FIGURES = {
    "ranks": Plot(
        comparison.ranks,
        "Mean rank in {metric} over the data sets, each averaged over the varied settings. A bar "
        "joins methods that Nemenyi's test at 0.05 cannot tell apart.",
    ),
    "time": Plot(
        comparison.time,
        "Score against processor time for a fit with its tuning and prediction, averaged over the "
        "data sets, with 95% intervals over them. Each processor and release has its own panel.",
    ),
    "scores": Plot(comparison.scores, "{metric}, with 95% intervals over trials."),
    "alarms": Plot(
        alarms.alarms,
        "False alarms on all batches with nothing new, against detection, with exact 95% "
        "intervals. For a method with no verdict of its own, the dotted line shows every other cut "
        "on its estimate of the new share.",
    ),
    "curves": Plot(sweeps.curves, "{metric}, with 95% intervals over trials as bands."),
    "theta_sensitivity": Plot(
        sweeps.theta_sensitivity,
        "{metric} against the θ handed to the method, with 95% bands. The dotted line is the "
        "true θ; a star is the method with its own estimate.",
    ),
    "theta_estimation": Plot(
        sweeps.theta_estimation, "Estimated against true θ (above) and the error (below)."
    ),
    "epochs": Plot(
        sweeps.epochs,
        "The unbiased risk on the training rows and the test error, by epoch. A true risk "
        "cannot be negative.",
    ),
    "convergence": Plot(
        theory.convergence,
        "Left: LAC risk above the best function within the norm bound (Theorem 4). Middle: "
        "each fit's excess error against its bound (Theorem 2). Right: the risk estimate's "
        "error on fresh rows. Bands are 95% intervals.",
    ),
}
