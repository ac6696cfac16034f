"""What all figures share."""

import math
import textwrap
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from ...evaluate.registry import Metric
from ..settings import View
from ..shown import GIVEN, PARTIAL, UNLIKE, heading, marks

Drawing = tuple[Figure, pd.DataFrame]

SETTINGS: dict[Any, Any] = {
    "font.size": 9,
    "axes.titlesize": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "0.92",
    "legend.frameon": False,
    "lines.markersize": 4.5,
    "pdf.fonttype": 42,
    "text.parse_math": False,  # a $ in a name is a dollar sign
}
RING: dict[str, Any] = {"marker": "o", "ms": 10, "mfc": "none", "mec": "0.3", "mew": 0.7, "ls": ""}
MEANINGS = {
    GIVEN["theta"][0]: "given the true θ",
    GIVEN["labels"][0]: "given the hidden labels",
    GIVEN["n_new"][0]: "given the number of new classes",
    PARTIAL: "over fewer trials",
    UNLIKE: "from other splits, another processor or release",
}


def panels(count: int, columns: int = 4, height: float = 2.7) -> tuple[Figure, list[Axes]]:
    count = max(count, 1)
    columns = min(count, columns)
    rows = math.ceil(count / columns)
    figure = Figure((max(6.0, 2.8 * columns), height * rows + 0.6), layout="constrained")
    return figure, [figure.add_subplot(rows, columns, at + 1) for at in range(count)]


def names(cells: pd.DataFrame, view: View) -> dict[str, str]:
    """The methods that have values, each with the marks that a table would give it."""
    return {
        method: heading(method, view) + marks(own)
        for method in view.methods
        if (own := cells[cells["method"] == method])["n"].any()
    }


def band(axes: Axes, x: Any, points: pd.DataFrame, label: str, **style: Any) -> None:
    """A line through the ``mean`` column inside a band of ± ``margin``."""
    order = np.argsort(np.asarray(x))
    x, mean, margin = (np.asarray(v, float)[order] for v in (x, points["mean"], points["margin"]))
    axes.plot(x, mean, label=label, **style)
    axes.fill_between(x, mean - margin, mean + margin, color=style["color"], alpha=0.13, lw=0)


def rings(axes: Axes, x: Any, y: Any, cells: pd.DataFrame, view: View) -> None:
    """Ring the points that the reference does not beat."""
    level = (cells["p_value"].notna() & (cells["outcome"] != "win")).to_numpy()
    if level.any():
        label = f"Not significantly worse than {view.reference}"
        axes.plot(np.asarray(x)[level], np.asarray(y)[level], label=label, **RING)


def within(axes: Axes, metric: Metric, axis: str = "y") -> None:
    """Keep an axis inside the metric's range, where bands and margins would lead it out."""
    low, high = getattr(axes, f"get_{axis}lim")()
    least, most = (metric.scale * limit for limit in metric.limits)
    axes.set(
        **{f"{axis}lim": (max(low, least), min(high, most)), f"{axis}label": metric.axis_label}
    )
    for line in axes.lines:
        if line.get_marker() != "None":  # a point on the edge is drawn whole
            line.set(clip_on=False, in_layout=False)


def legend(figure: Figure, shown: dict[str, str] | None = None) -> None:
    """One legend for all panels, and the meaning of the marks on the names in ``shown``."""
    lines = {str(line.get_label()): line for axes in figure.axes for line in axes.get_lines()}
    named = {name: line for name, line in lines.items() if not name.startswith("_")}
    first = [name for name in (shown or {}).values() if name in named]
    named = {name: named[name] for name in [*first, *named]}
    used = "".join(marked.removeprefix(name) for name, marked in (shown or {}).items())
    for mark, meaning in MEANINGS.items():
        if mark in used:
            named[f"{mark} {meaning}"] = Line2D([], [], linestyle="")
    if named:
        labels = [textwrap.fill(name, 32) for name in named]
        width = 0.7 + 0.068 * max(len(line) for label in labels for line in label.splitlines())
        columns = max(1, min(len(named), int(figure.get_figwidth() / width)))
        figure.legend(named.values(), labels, loc="outside lower center", ncols=columns)
        figure.set_figheight(figure.get_figheight() + 0.19 * (math.ceil(len(named) / columns) - 1))


def plain_log_axis(axis: Any, ticks: Any) -> None:
    """Label a logarithmic axis with ordinary numbers."""
    axis.set_ticks(ticks, [f"{tick:g}" for tick in ticks])
    axis.set_ticks([], minor=True)


def decades(low: float, high: float) -> list[float]:
    """1, 3, 10, 30, ... between two positive limits."""
    ticks = [step * 10.0**power for power in range(-7, 7) for step in (1, 3)]
    return [tick for tick in ticks if low <= tick <= high] or [float(f"{np.sqrt(low * high):.2g}")]
