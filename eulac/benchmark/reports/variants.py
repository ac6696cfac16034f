"""A varied argument gives variants of a method, which are compared on the same trials."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar

import pandas as pd

from ..results.trials import setting_text
from ..splits.trials import PARAMETER
from .settings import View
from .shown import setting_label, with_rows

ARGUMENTS = (PARAMETER, "theta_given", "epochs")  # the other settings change the data
INCIDENTAL = ["fit_seconds", "digest", "row"]
Drawn = TypeVar("Drawn")


def _label(settings: pd.DataFrame) -> str:
    return ", ".join(setting_label(list(settings), tuple(settings.iloc[0])))


def _as_methods(trials: pd.DataFrame, view: View) -> tuple[pd.DataFrame, View]:
    varied = [key for key in view.vary if key.startswith(ARGUMENTS)]
    if not varied or view.published or trials.empty:
        return trials, view
    columns, parts = [f"set_{key}" for key in varied], []
    origin: dict[str, str] = {}  # each variant's method
    for method in view.methods:
        own = trials[trials["method"] == method].sort_index()  # values in the config's order
        if own.empty:
            continue
        results = own.drop(columns=[*columns, *INCIDENTAL], errors="ignore")
        values = own[columns].map(setting_text).agg(" ".join, axis="columns")
        distinct = own[~results.duplicated()]
        variants = {method: distinct}
        if len(distinct) * values.nunique() != len(own):  # else it lacks the argument
            groups = [rows for _, rows in own.groupby(values, sort=False)]
            variants = {f"{method} ({_label(rows[columns])})": rows for rows in groups}
        parts += [rows.assign(method=name) for name, rows in variants.items()]
        origin |= dict.fromkeys(variants, method)

    first = next((name for name in origin if name != origin[name]), None)
    changes = {
        "methods": list(origin),
        "vary": [key for key in view.vary if key not in varied],
        "given": {name: view.given.get(method, []) for name, method in origin.items()},
        "reference": next((name for name in origin if origin[name] == view.reference), first),
        "paper": False,
    }
    view, joined = view.model_copy(update=changes), pd.concat(parts).drop(columns=columns)
    return with_rows(joined.loc[trials.index.intersection(joined.index, sort=False)], view), view


def comparing(draw: Callable[[pd.DataFrame, View], Drawn]) -> Callable[[pd.DataFrame, View], Drawn]:
    """For tables and figures that set methods side by side. The first variant is the reference."""
    return wraps(draw)(lambda trials, view: draw(*_as_methods(trials, view)))
