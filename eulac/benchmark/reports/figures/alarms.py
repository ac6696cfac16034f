"""False alarms against detection."""

import numpy as np
import pandas as pd
from sklearn.metrics import roc_curve

from ..settings import View
from ..variants import comparing
from ..verdicts import ALL, alarm_cells, by_kind
from .looks import looks
from .style import Drawing, legend, names, panels

ENDS = {"mean": "", "low": "_low", "high": "_high"}


def _points(cells: pd.DataFrame) -> pd.DataFrame:
    """For each kind of batch with a new class, each method's two rates with their intervals."""

    def rates(name: str) -> pd.DataFrame:
        own = cells[(cells["name"] == name) & (cells["n"] > 0)]
        return own[["row", "method", *ENDS]].rename(columns={k: name + e for k, e in ENDS.items()})

    detection, false = rates("detection"), rates("false_alarm")
    if (single := detection["row"] != ALL).any():
        detection = detection[single]
    false = false[false["row"] == ALL].drop(columns="row")
    return detection.merge(false, on="method").rename(columns={"row": "batch"})


def _other_cuts(trials: pd.DataFrame) -> np.ndarray:
    """The two rates at every cut on the estimated new share."""
    trials = trials.dropna(subset="theta_used")
    if (new := trials["theta_true"] < 1).nunique() < 2:
        return np.empty((2, 0))
    return 100 * np.array(roc_curve(new, -trials["theta_used"])[:2])


@comparing
def alarms(trials: pd.DataFrame, view: View) -> Drawing:
    cells, styles = alarm_cells(trials, view), looks(view.methods)
    points, shown = _points(cells), names(cells[cells["rate"]], view)
    trials = by_kind(trials, view)
    figure, grid = panels(points["batch"].nunique(), height=3.0)
    for axes, (kind, here) in zip(grid, points.groupby("batch", sort=False), strict=False):
        for point in here.itertuples():
            x, y, style = point.false_alarm, point.detection, styles[point.method]
            thin = {"color": style["color"], "lw": 0.9}
            axes.plot([point.false_alarm_low, point.false_alarm_high], [y, y], **thin)
            axes.plot([x, x], [point.detection_low, point.detection_high], **thin)
            mark: dict = style | {"linestyle": "", "ms": 7}
            axes.plot(x, y, **mark, label=shown[point.method])
            own = trials[(trials["method"] == point.method) & trials["verdict"].isna()]
            own = own[(own["row"] == kind) | (own["theta_true"] == 1)]
            axes.plot(*_other_cuts(own), **thin, linestyle=":")
        axes.plot([0, 100], [0, 100], color="0.7", lw=0.8, label="Chance", zorder=1)
        axes.set(title=f"Batches: {kind}", xlim=(-3, 103), ylim=(-3, 103), box_aspect=1)
        axes.set(xlabel="False alarms (%)", ylabel="Detection (%)")
    legend(figure, shown)
    return figure, points
