"""Figures that compare methods over data sets."""

import numpy as np
import pandas as pd

from ..statistics import PAPER, complete_means, critical_difference, mean_and_margin, rivals
from .style import Drawing, decades, look, panels, plain_log_axis, shared_legend


def ranks(trials: pd.DataFrame, view: dict) -> Drawing:
    """The critical-difference diagram."""
    scores = complete_means(trials[trials["method"].isin(rivals(view))], "macro_f1")
    rank = scores.rank(axis="columns", ascending=False).mean().sort_values(kind="stable")
    figure, (axes,) = panels(1, height=0.6 + 0.26 * len(rank))
    gap = critical_difference(len(rank), len(scores)) if len(rank) > 1 else np.nan
    for row, (method, value) in enumerate(rank.items()):
        axes.plot(value, row, **{**look(method), "markersize": 7})
        axes.annotate(f"{value:.2f}", (value, row), (7, -3), textcoords="offset points")
    reached, bars = 0, 0
    for first, value in enumerate(rank):
        last = int((rank <= value + gap).sum()) - 1
        if last > max(first, reached):
            bars, reached = bars + 1, last
            axes.plot([value, rank.iloc[last]], [-0.3 - 0.4 * bars] * 2, color="0.2", lw=3)
    axes.set_yticks(range(len(rank)), rank.index)
    axes.set(xlim=(0.8, len(rank) + 1.0), ylim=(len(rank) - 0.3, -0.9 - 0.4 * bars))
    axes.set_xticks(range(1, len(rank) + 1))
    axes.set_xlabel(f"Mean rank over {len(scores)} data sets (critical difference {gap:.2f})")
    numbers = rank.rename_axis("method").reset_index(name="mean_rank")
    return figure, numbers.assign(critical_difference=gap)


def time(trials: pd.DataFrame, view: dict) -> Drawing:
    means = 100 * complete_means(trials, "accuracy")
    numbers = mean_and_margin(means.melt(var_name="method"), ["method"], "value")
    seconds = trials[trials["dataset"].isin(means.index)].groupby("method")["fit_seconds"].mean()
    numbers["seconds"] = numbers["method"].map(seconds).astype(float).clip(lower=1e-3)
    figure, (axes,) = panels(1, height=3.8)
    for row in numbers.dropna(subset="seconds").itertuples():
        style = {**look(row.method), "linestyle": "", "markersize": 7}
        axes.plot(
            [row.seconds] * 2, row.mean + row.margin * np.array([-1, 1]), style["color"], lw=1
        )
        axes.plot(row.seconds, row.mean, label=row.method, **style)
    axes.set(xlabel="Seconds per trial", ylabel="Accuracy (%)")
    figure.set_figwidth(7)
    if axes.lines:
        axes.set_xscale("log")
        plain_log_axis(axes.xaxis, decades(*axes.get_xlim()))
    shared_legend(figure)
    return figure, numbers.rename(columns={"mean": "accuracy"})


def _dots(trials: pd.DataFrame, view: dict, published: pd.DataFrame) -> Drawing:
    trials = trials.assign(macro_f1=100 * trials["macro_f1"])
    numbers = mean_and_margin(trials, ["dataset", "method"], "macro_f1").dropna(subset="mean")
    published = published[["dataset", "method", "mean"]].rename(columns={"mean": "paper_mean"})
    numbers = numbers.merge(published, how="left")
    datasets = [name for name in view["datasets"] if name in set(numbers["dataset"])]
    figure, grid = panels(len(datasets), height=0.8 + 0.2 * len(view["methods"]))
    figure.set_figwidth(figure.get_figwidth() + 1)
    for axes, dataset in zip(grid, datasets, strict=False):
        for row in numbers[numbers["dataset"] == dataset].itertuples():
            at, style = view["methods"].index(row.method), look(row.method)
            mark = {"color": style["color"], "marker": style["marker"], "markersize": 6}
            axes.plot([row.mean, row.paper_mean], [at, at], color="0.75", lw=1, linestyle=":")
            axes.plot(row.paper_mean, at, markerfacecolor="white", **mark)
            axes.errorbar(row.mean, at, xerr=np.nan_to_num(row.margin), **mark)
        spec = axes.get_subplotspec()
        axes.set_yticks(range(len(view["methods"])), view["methods"])
        axes.tick_params(labelleft=spec is None or spec.is_first_col())
        axes.set(title=dataset, xlabel="Macro-F1 (%)", ylim=(len(view["methods"]) - 0.5, -0.5))
    return figure, numbers


def paper(trials: pd.DataFrame, view: dict) -> Drawing:
    return _dots(trials, view, PAPER)


def bars(trials: pd.DataFrame, view: dict) -> Drawing:
    figure, numbers = _dots(trials, view, PAPER[:0])
    return figure, numbers.drop(columns="paper_mean")
