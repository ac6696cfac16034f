"""Figures of a score against the setting that an experiment varies."""

from dataclasses import replace

import pandas as pd
from matplotlib.axes import Axes

from ...evaluate.registry import METRICS, NEITHER, SMALLER, Metric
from ...results.trials import setting_text
from ..settings import View
from ..shown import axis_label, cells_of, setting_label
from .looks import looks
from .style import Drawing, band, legend, names, panels, plain_log_axis, rings, within

DOUBLING = ("set_shift", "set_epochs", "set_rows")
THETA = Metric("theta_used", "Estimated θ", None, NEITHER, per_cent=False)


def _lines(axes: Axes, cells: pd.DataFrame, view: View, x: str, shown: dict[str, str]) -> None:
    cells, styles = cells[cells["n"] > 0], looks(view.methods)
    at, values = cells[x], cells[x].drop_duplicates()
    if pd.api.types.is_bool_dtype(at) or not pd.api.types.is_numeric_dtype(at) or at.isna().any():
        texts = list(map(setting_text, values))
        at = at.map(setting_text).map(texts.index)
        axes.set_xticks(range(len(texts)), texts)
    elif len(at) and at.min() > 0 and (x in DOUBLING or at.max() >= 50 * at.min()):
        axes.set_xscale("log")
        plain_log_axis(axes.xaxis, values)
    elif len(values) <= 6 and values.sort_values().diff().round(9).nunique() <= 1:
        axes.set_xticks(values, map(setting_text, values))
    elif (at == at.round()).all():
        axes.locator_params("x", integer=True)
    for method, points in cells.groupby("method", sort=False):
        band(axes, at[points.index], points, shown[method], **styles[method])
    rings(axes, at, cells["mean"], cells, view)
    axes.set_xlabel(axis_label(x))


def _numbers(cells: pd.DataFrame, view: View, keys: list[str]) -> pd.DataFrame:
    return cells[[*keys, "mean", "margin", "n", *["p_value", "outcome"] * bool(view.reference)]]


def curves(trials: pd.DataFrame, view: View) -> Drawing:
    """Of two settings, the one with more values runs along the axis; the other gets panels."""
    *rest, x = sorted(view.settings, key=lambda name: trials[name].nunique())
    cells = cells_of(trials, view)
    shown = names(cells, view)
    groups = cells[cells["n"] > 0].groupby(["dataset", *rest], sort=False, dropna=False)
    figure, grid = panels(groups.ngroups, height=3.0)
    for axes, (key, here) in zip(grid, groups, strict=False):
        _lines(axes, here, view, x, shown)
        axes.set_title(", ".join([key[0], *setting_label(rest, key[1:])]))
        within(axes, view.measure)
    legend(figure, shown)
    return figure, _numbers(cells, view, ["dataset", "method", *rest, x])


def theta_sensitivity(trials: pd.DataFrame, view: View) -> Drawing:
    cells = cells_of(trials, view).assign(theta_used=cells_of(trials, view, metric=THETA)["mean"])
    shown, styles = names(cells, view), looks(view.methods)
    groups = cells[cells["n"] > 0].sort_values("set_theta_true", kind="stable")
    groups = groups.sort_values("dataset", key=lambda d: d.map(view.datasets.index), kind="stable")
    groups = groups.groupby(["dataset", "set_theta_true"], sort=False)
    figure, grid = panels(groups.ngroups, cells["set_theta_true"].nunique(), height=2.3)
    for axes, ((dataset, truth), here) in zip(grid, groups, strict=False):
        estimated = here["set_theta_given"].isna()
        _lines(axes, here[~estimated], view, "set_theta_given", shown)
        for point in here[estimated].itertuples():
            star = {"ms": 13, "markeredgecolor": "black", "color": styles[point.method]["color"]}
            axes.plot(
                point.theta_used, point.mean, "*", label=f"{point.method}, θ estimated", **star
            )
        axes.axvline(truth, color="0.3", linestyle=":", label="True θ")
        axes.set(title=f"{dataset}, true θ = {truth:g}", xlim=(0, 1))
        if view.measure.per_cent:
            axes.set_ylim(0, 100)
        within(axes, view.measure)
    legend(figure, shown)
    keys = ["dataset", "set_theta_true", "method", "set_theta_given"]
    return figure, _numbers(cells, view, keys).assign(theta_used=cells["theta_used"])


def theta_estimation(trials: pd.DataFrame, view: View) -> Drawing:
    trials = trials.assign(bias=trials["theta_used"] - trials["theta_true"])
    cells = cells_of(trials, view, metric=THETA)
    errors = cells_of(trials, view, metric=replace(THETA, name="bias"))
    shown, datasets = names(cells, view), cells["dataset"][cells["n"] > 0].unique()
    figure, grid = panels(2 * len(datasets), max(1, len(datasets)), height=2.6)
    for above, below, dataset in zip(grid, grid[len(datasets) :], datasets, strict=False):
        for axes, points, truth in (above, cells, [0, 1]), (below, errors, [0, 0]):
            axes.plot([0, 1], truth, color="black", linestyle=":", label="Truth")
            _lines(axes, points[points["dataset"] == dataset], view, "set_theta_true", shown)
        above.set(title=dataset, xlim=(0, 1))
        within(above, THETA)
        below.set(ylabel="Estimated - true θ (detail)", xlim=(0, 1), ylim=(-0.1, 0.1))
    legend(figure, shown)
    columns = ["dataset", "method", "set_theta_true", "mean", "margin", "n"]
    return figure, cells[columns].assign(error=errors["mean"])


def epochs(trials: pd.DataFrame, view: View) -> Drawing:
    risk = Metric("training_risk", "Unbiased risk on the training rows", None, NEITHER, False)
    error = replace(METRICS["accuracy"], name="test_error", title="Test error", better=SMALLER)
    score = error if view.metric == "macro_f1" else view.measure
    trials = trials.assign(test_error=1 - trials["accuracy"])
    parts = {
        metric.name: cells_of(trials, view, ["set_epochs"], metric) for metric in (risk, score)
    }
    shown = names(pd.concat(parts.values()), view)
    figure, grid = panels(2)
    grid[0].set_yscale("symlog", linthresh=1)  # an uncorrected risk falls without bound
    grid[0].yaxis.set_major_formatter("{x:g}")
    for axes, cells in zip(grid, parts.values(), strict=True):
        _lines(axes, cells, view, "set_epochs", shown)
    grid[0].axhline(0, color="black", linestyle=":")
    grid[0].set_ylabel(risk.title)
    within(grid[1], score)
    legend(figure, shown)
    numbers = {
        name: _numbers(cells, view, ["method", "set_epochs"]) for name, cells in parts.items()
    }
    return figure, pd.concat(numbers, names=["quantity"]).reset_index(0)
