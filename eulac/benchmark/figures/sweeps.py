"""Figures of a score against the setting that an experiment varies."""

from collections.abc import Iterator
from itertools import product

import pandas as pd
from matplotlib.axes import Axes

from ..statistics import mean_and_margin
from .style import Drawing, band, look, panels, plain_log_axis, shared_legend

AXIS_LABELS = {
    "set_labelled": "Labelled rows",
    "set_unlabelled": "Unlabelled rows",
    "set_rows": "Rows of each kind",
    "set_shift": "Largest ÷ smallest known share",
    "set_theta_true": "True θ",
    "set_theta_given": "θ given",
    "set_epochs": "Epochs",
}


def _by_method(numbers: pd.DataFrame, view: dict) -> Iterator[tuple[str, pd.DataFrame]]:
    drawn = numbers.dropna(subset="mean")
    return (
        (m, drawn[drawn["method"] == m]) for m in view["methods"] if (drawn["method"] == m).any()
    )


def _lines(axes: Axes, numbers: pd.DataFrame, view: dict, x: str) -> None:
    for method, points in _by_method(numbers, view):
        band(axes, points[x], points, method)
    axes.set_xlabel(AXIS_LABELS[x])
    if x in ("set_shift", "set_epochs", "set_rows"):
        axes.set_xscale("log")
        plain_log_axis(axes.xaxis, numbers[x].unique())


def curves(trials: pd.DataFrame, view: dict) -> Drawing:
    (x,) = (f"set_{key}" for key in view["vary"])
    trials = trials.assign(macro_f1=100 * trials["macro_f1"])
    numbers = mean_and_margin(trials, ["dataset", "method", x], "macro_f1")
    figure, grid = panels(len(view["datasets"]), height=3.3)
    for axes, dataset in zip(grid, view["datasets"], strict=True):
        _lines(axes, numbers[numbers["dataset"] == dataset], view, x)
        axes.set(title=dataset, ylabel="Macro-F1 (%)")
    shared_legend(figure)
    return figure, numbers


def theta_sensitivity(trials: pd.DataFrame, view: dict) -> Drawing:
    keys = ["dataset", "set_theta_true", "method", "set_theta_given"]
    numbers = mean_and_margin(trials.assign(f1=100 * trials["macro_f1"]), keys, "f1")
    numbers["theta_used"] = mean_and_margin(trials, keys, "theta_used")["mean"]
    truths = sorted(numbers["set_theta_true"].unique())
    figure, grid = panels(len(view["datasets"]) * len(truths), len(truths), height=2.3)
    for axes, (dataset, truth) in zip(grid, product(view["datasets"], truths), strict=True):
        here = numbers[(numbers["dataset"] == dataset) & (numbers["set_theta_true"] == truth)]
        estimated = here["set_theta_given"].isna()
        _lines(axes, here[~estimated], view, "set_theta_given")
        for method, point in _by_method(here[estimated], view):
            star = {"markersize": 13, "markeredgecolor": "black", "color": look(method)["color"]}
            axes.plot(
                point["theta_used"], point["mean"], "*", label=f"{method}, θ estimated", **star
            )
        axes.axvline(truth, color="0.3", linestyle=":", label="True θ")
        axes.set(title=f"{dataset}, true θ = {truth:g}", ylabel="Macro-F1 (%)", ylim=(0, 104))
    shared_legend(figure)
    return figure, numbers


def theta_estimation(trials: pd.DataFrame, view: dict) -> Drawing:
    keys, count = ["dataset", "method", "set_theta_true"], len(view["datasets"])
    numbers = mean_and_margin(trials, keys, "theta_used")
    errors = mean_and_margin(
        trials.assign(e=trials["theta_used"] - trials["theta_true"]), keys, "e"
    )
    figure, grid = panels(2 * count, count, height=2.6)
    for above, below, dataset in zip(grid, grid[count:], view["datasets"], strict=False):
        for axes, points, truth in (above, numbers, [0, 1]), (below, errors, [0, 0]):
            axes.plot([0, 1], truth, color="black", linestyle=":", label="Truth")
            _lines(axes, points[points["dataset"] == dataset], view, "set_theta_true")
        above.set(title=dataset, ylabel="Estimated θ", ylim=(0, 1.03))
        below.set(ylabel="Estimated - true θ (detail)", ylim=(-0.1, 0.1))
    shared_legend(figure)
    return figure, numbers.assign(error=errors["mean"])


def epochs(trials: pd.DataFrame, view: dict) -> Drawing:
    trials = trials.reindex(columns=trials.columns.union(["training_risk"]))
    trials = trials.assign(test_error=100 * (1 - trials["accuracy"]))
    labels = {"training_risk": "Unbiased risk on the training rows", "test_error": "Test error (%)"}
    figure, grid = panels(2)
    grid[0].set_yscale("symlog", linthresh=1)  # an uncorrected risk falls without bound
    grid[0].yaxis.set_major_formatter("{x:g}")
    parts = [mean_and_margin(trials, ["method", "set_epochs"], column) for column in labels]
    for axes, numbers, label in zip(grid, parts, labels.values(), strict=True):
        _lines(axes, numbers, view, "set_epochs")
        axes.set_ylabel(label)
    grid[0].axhline(0, color="black", linestyle=":")
    shared_legend(figure)
    return figure, pd.concat(parts, keys=labels, names=["quantity"]).reset_index(0)
