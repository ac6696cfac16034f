"""The paper's theorems, checked on mixtures whose Bayes risk is known."""

import numpy as np
import pandas as pd

from ...evaluate.statistics import mean_and_margin
from ..settings import View
from .looks import PALETTE
from .style import Drawing, band, decades, legend, panels, plain_log_axis

RISKS = ["lac_risk", "lac_bayes", "lac_estimate", "error", "error_bayes"]
TRIAL = ["dataset", "method", "configuration", "sample"]


def excess_risks(trials: pd.DataFrame) -> pd.DataFrame:
    """The fits on the largest sample stand for the best function within the bound."""
    trials = trials.reindex(columns=trials.columns.union(RISKS))
    largest = trials["set_rows"] == trials["set_rows"].max()
    best = trials.loc[largest, [*TRIAL, "lac_risk"]].rename(columns={"lac_risk": "lac_best"})
    fits = trials[~largest].merge(best, on=TRIAL).dropna(subset="lac_risk")
    fits["above_best"] = fits["lac_risk"] - fits["lac_best"]
    fits["error_above_bayes"] = fits["error"] - fits["error_bayes"]
    fits["error_bound"] = np.sqrt(2 * (fits["lac_risk"] - fits["lac_bayes"]))
    fits["bound_broken"] = (fits["error_above_bayes"] > fits["error_bound"]).astype(float)
    fits["estimate_bias"] = fits["lac_estimate"] - fits["lac_risk"]
    return fits


def convergence(trials: pd.DataFrame, view: View) -> Drawing:
    fits = excess_risks(trials)
    parts = {
        name: mean_and_margin(fits, ["dataset", "set_rows"], name)
        for name in (
            "above_best",
            "error_above_bayes",
            "error_bound",
            "bound_broken",
            "estimate_bias",
        )
    }
    figure, (rate, bound, bias) = panels(3, height=2.9)
    for dataset, (colour, marker) in zip(fits["dataset"].unique(), PALETTE, strict=False):
        for axes, name in (rate, "above_best"), (bias, "estimate_bias"):
            points = parts[name][parts[name]["dataset"] == dataset]
            band(axes, points["set_rows"], points, dataset, color=colour, marker=marker)
        own = fits[fits["dataset"] == dataset]
        bound.plot(own["error_bound"], own["error_above_bayes"], marker, c=colour, ms=2, alpha=0.5)
    if len(fits):
        sizes, top = np.unique(fits["set_rows"]), parts["above_best"]["mean"].max()
        rate.plot(sizes, top * np.sqrt(sizes[0] / sizes), "k--", lw=1, label="Slope of 1/√n")
        rate.set_yscale("log")
        plain_log_axis(rate.yaxis, decades(*rate.get_ylim()))
        for axes in rate, bias:
            axes.set(xscale="log", xlabel="Rows of each kind, n")
            plain_log_axis(axes.xaxis, sizes[::2])
    bound.axline((0, 0), slope=1, color="black", linestyle=":", label="Theorem 2's bound")
    bias.axhline(0, color="black", lw=0.8)
    rate.set(ylabel="LAC risk above the best")
    bound.set(xlabel="√(2 × LAC risk above Bayes)", ylabel="Error rate above Bayes")
    bound.set_ylim(0, bound.get_xlim()[1])
    bias.set(ylabel="Estimated - true LAC risk")
    legend(figure)
    return figure, pd.concat(parts, names=["quantity"]).reset_index(0)
