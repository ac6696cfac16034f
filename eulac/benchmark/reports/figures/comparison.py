"""Figures that compare methods over the rows of a table."""

import numpy as np
import pandas as pd

from ...evaluate.cells import complete_means
from ...evaluate.registry import METRICS
from ...evaluate.statistics import critical_difference, mean_and_margin
from ..literature import paper_means
from ..settings import View
from ..shown import cells_of
from ..variants import comparing
from .looks import looks
from .style import Drawing, decades, legend, names, panels, plain_log_axis, rings, within


def _by_dataset(means: pd.DataFrame, cells: pd.DataFrame) -> pd.DataFrame:
    """One data set at several settings is one task, as a test needs independent ones."""
    return means.groupby(dict(zip(cells["row"], cells["dataset"], strict=True))).mean()


@comparing
def ranks(trials: pd.DataFrame, view: View) -> Drawing:
    """The critical-difference diagram."""
    cells = cells_of(trials, view)
    cells = cells[cells["method"].isin(view.rivals)]
    merit, styles = view.measure.better * complete_means(cells), looks(view.methods)
    counted = cells[cells["row"].isin(merit.index) & cells["method"].isin(merit.columns)]
    merit = _by_dataset(merit, cells)
    rank = merit.rank(axis="columns", ascending=False).mean().sort_values(kind="stable")
    shown = names(counted, view)
    figure, (axes,) = panels(1, height=0.6 + 0.26 * len(rank))
    gap = critical_difference(len(rank), len(merit)) if len(rank) > 1 else np.nan
    for row, (method, value) in enumerate(rank.items()):
        axes.plot(value, row, **styles[method], markersize=7)
        axes.annotate(f"{value:.2f}", (value, row), (7, -3), textcoords="offset points")
    reached, bars = 0, 0
    for first, value in enumerate(rank):
        last = int((rank <= value + gap).sum()) - 1
        if last > max(first, reached):
            bars, reached = bars + 1, last
            axes.plot([value, rank.iloc[last]], [-0.3 - 0.4 * bars] * 2, color="0.2", lw=3)
    axes.set_yticks(range(len(rank)), [shown[method] for method in rank.index])
    axes.set(xlim=(0.8, len(rank) + 0.2), ylim=(len(rank) - 0.3, -0.9 - 0.4 * bars))
    axes.set_xticks(range(1, len(rank) + 1))
    over = f"{len(merit)} data set{'s' * (len(merit) != 1)}"
    axes.set_xlabel(
        f"Mean rank in {view.measure.title}\nover {over} (critical difference {gap:.2f})"
    )
    legend(figure, shown)
    numbers = rank.rename_axis("method").reset_index(name="mean_rank")
    return figure, numbers.assign(critical_difference=gap)


@comparing
def time(trials: pd.DataFrame, view: View) -> Drawing:
    plain = view.beside_paper or view.metric == "fit_seconds"
    metric, styles = METRICS["accuracy"] if plain else view.measure, looks(view.methods)
    cells = cells_of(trials, view, metric=metric)
    means = complete_means(cells)
    by_dataset = _by_dataset(means, cells).melt(var_name="method")
    numbers = mean_and_margin(by_dataset, ["method"], "value")
    timed = trials[trials["row"].isin(means.index)].dropna(subset="fit_seconds")
    seconds = timed.groupby(["method", "processor"])["fit_seconds"].mean().clip(lower=1e-3)
    numbers = numbers.astype({"method": object}).merge(seconds.reset_index(name="seconds"))
    shown, processors = names(cells, view), numbers["processor"].unique()
    figure, grid = panels(len(processors), height=3.4)
    figure.set_figwidth(max(7, 4 * len(grid)))
    for axes, processor in zip(grid, processors, strict=False):
        if axes is not grid[0]:
            axes.sharey(grid[0])
        for row in numbers[numbers["processor"] == processor].itertuples():
            style: dict = styles[row.method] | {"linestyle": "", "markersize": 7}
            interval = row.mean + row.margin * np.array([-1, 1])
            axes.plot([row.seconds] * 2, interval, color=style["color"], lw=1)
            axes.plot(row.seconds, row.mean, label=shown[row.method], **style)
        axes.set(xscale="log", xlabel=f"Seconds per trial\non {processor}".removesuffix("\non "))
        plain_log_axis(axes.xaxis, decades(*axes.get_xlim()))
    for axes in grid:
        within(axes, metric)
    legend(figure, shown)
    return figure, numbers.rename(columns={"mean": metric.name})


@comparing
def scores(trials: pd.DataFrame, view: View) -> Drawing:
    """A panel for each row, with the paper's figures where the protocol is the paper's."""
    cells, styles = cells_of(trials, view), looks(view.methods)
    cells = cells.assign(paper_mean=paper_means(cells, view))[cells["n"] > 0]
    shown, rows = names(cells, view), cells["row"].unique()
    place = {method: at for at, method in enumerate(shown)}
    figure, grid = panels(len(rows), height=0.8 + 0.2 * len(shown))
    figure.set_figwidth(figure.get_figwidth() + 1)
    for axes, name in zip(grid, rows, strict=False):
        here = cells[cells["row"] == name]
        for row in here.itertuples():
            at, style = place[row.method], styles[row.method]
            mark = {"color": style["color"], "marker": style["marker"], "markersize": 6}
            if pd.notna(row.paper_mean):
                axes.plot([row.mean, row.paper_mean], [at, at], color="0.75", lw=1, linestyle=":")
                axes.plot(row.paper_mean, at, markerfacecolor="white", **mark)
            axes.plot(row.mean + row.margin * np.array([-1, 1]), [at, at], color=style["color"])
            axes.plot(row.mean, at, **mark)
        if not view.beside_paper:  # a ring could be taken for a hollow mark
            rings(axes, here["mean"], here["method"].map(place), here, view)
        spec = axes.get_subplotspec()
        axes.set_yticks(range(len(shown)), shown.values())
        axes.tick_params(labelleft=spec is None or spec.is_first_col())
        axes.set(title=name, ylim=(len(shown) - 0.5, -0.5))
        within(axes, view.measure, "x")
    if cells["paper_mean"].notna().any():
        grid[0].plot([], [], "o", color="0.3", markerfacecolor="white", label="Hollow: the paper's")
    legend(figure, shown)
    columns = ["dataset", "method", "mean", "margin", "n", *["paper_mean"] * view.beside_paper]
    return figure, cells.assign(dataset=cells["row"])[columns]
