"""Small made-up runs."""

import numpy as np
import pandas as pd

from eulac.benchmark.reports.files import items
from eulac.benchmark.reports.settings import View
from eulac.benchmark.reports.shown import trials_of
from eulac.benchmark.reports.tables import TABLES

REASON = "<b>$x_1 & \\input{y}"


def trials_with(scores, dataset="data", metric="macro_f1", **columns):
    """From each method's scores; NaN is a failed fit."""
    return pd.DataFrame(
        {"experiment": "run", "dataset": dataset, "method": method, "configuration": number // 2}
        | {"sample": number % 2, "fit_seconds": 1.0, "processor": "Chip", metric: value}
        | ({"status": "error", "reason": REASON} if np.isnan(value) else {"status": "ok"})
        | {"n_labelled": 500, **columns}
        for method, values in scores.items()
        for number, value in enumerate(values)
    )


def view_of(trials, **settings):
    members = {f"{key}s": list(trials[key].unique()) for key in ("method", "dataset")}
    vary = [name[4:] for name in trials if name.startswith("set_")]
    return View(**{"name": "run", "show": "table", "vary": vary, **members, **settings})


def tabulated(trials, **settings):
    """The first table's numbers, Markdown and LaTeX."""
    view = view_of(trials, **settings)
    item = next(items(view))
    sheet = TABLES[item.function](trials_of(trials, view), item.view)
    return sheet.numbers, sheet.table(item.view).markdown(), sheet.latex(item.view)
