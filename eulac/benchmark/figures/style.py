"""What all figures share."""

import math
import zlib
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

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
# Okabe and Ito's colours, then Tol's. Markers differ too, for grey print.
LOOKS = {
    "EULAC": ("#0072B2", "o"),
    "EULAC (BBE)": ("#332288", "d"),
    "Refined EULAC": ("#D55E00", "s"),
    "OVR-SVM": ("#999999", "v"),
    "W-SVM": ("#56B4E9", "^"),
    "OSNN": ("#E69F00", "<"),
    "EVM": ("#CC79A7", ">"),
    "LACU-SVM": ("#009E73", "D"),
    "PAC-iForest": ("#000000", "X"),
    "LACForest": ("#999933", "P"),
    "TwoStage": ("#882255", "p"),
    "NRPR": ("#332288", "h"),
    "Ceiling": ("#555555", "*"),
    "KM1 on features": ("#56B4E9", "^"),
    "KM2 on features": ("#999999", "v"),
    "KM1 on scores": ("#0072B2", "o"),
    "KM2 on scores": ("#E69F00", "<"),
    "TailRatio": ("#009E73", "D"),
    "BBE": ("#CC79A7", ">"),
    "Deep EULAC": ("#117733", "d"),
    "Softmax threshold": ("#AA4499", "H"),
    "No correction": ("#882255", "x"),
    "Non-negative correction": ("#44AA99", "8"),
    "NRPR penalty": ("#332288", "h"),
}
SPARE_COLOURS, SPARE_MARKERS = ["#44AA99", "#CC6677", "#661100", "#6699CC", "#DDAA33"], "8dH+x12"


def look(method: str) -> dict[str, Any]:
    """A method's colour and marker, by its name alone. "Name (variant)" is dashed and hollow."""
    family, number = method.partition(" (")[0], zlib.crc32(method.encode())
    spare = SPARE_COLOURS[number % len(SPARE_COLOURS)], SPARE_MARKERS[number % len(SPARE_MARKERS)]
    colour, marker = LOOKS.get(method) or LOOKS.get(family, spare)
    variant = {"linestyle": "--", "markerfacecolor": "white"} if family != method else {}
    return {"color": colour, "marker": marker, "linestyle": "-", **variant}


def panels(count: int, columns: int = 4, height: float = 2.7) -> tuple[Figure, list[Axes]]:
    count = max(count, 1)
    columns = min(count, columns)
    rows = math.ceil(count / columns)
    figure = Figure((max(6.0, 2.8 * columns), height * rows + 0.6), layout="constrained")
    return figure, [figure.add_subplot(rows, columns, at + 1) for at in range(count)]


def band(axes: Axes, x: Any, points: pd.DataFrame, label: str, **style: Any) -> None:
    """A line through the ``mean`` column inside a band of ± ``margin``."""
    order, style = np.argsort(np.asarray(x)), style or look(label)
    x, mean, margin = (np.asarray(v, float)[order] for v in (x, points["mean"], points["margin"]))
    axes.plot(x, mean, label=label, **style)
    axes.fill_between(x, mean - margin, mean + margin, color=style["color"], alpha=0.13, lw=0)


def shared_legend(figure: Figure) -> None:
    lines = {line.get_label(): line for axes in figure.axes for line in axes.get_lines()}
    named = {str(name): line for name, line in lines.items() if not str(name).startswith("_")}
    if named:
        columns = min(len(named), int(figure.get_figwidth() / 2.1))
        figure.legend(named.values(), named, loc="outside lower center", ncols=columns)


def plain_log_axis(axis: Any, ticks: Any) -> None:
    """Label a logarithmic axis with ordinary numbers."""
    axis.set_ticks(ticks, [f"{tick:g}" for tick in ticks])
    axis.set_ticks([], minor=True)


def decades(low: float, high: float) -> list[float]:
    """1, 3, 10, 30, ... between two positive limits."""
    ticks = [step * 10.0**power for power in range(-7, 7) for step in (1, 3)]
    return [tick for tick in ticks if low <= tick <= high] or [float(f"{np.sqrt(low * high):.2g}")]
