"""Each takes a stored run from one format to the next."""

from typing import Any

import pandas as pd

from .provenance import cells_of, holdings

Stored = tuple[pd.DataFrame, dict[str, Any]]


def _from_1(trials: pd.DataFrame, provenance: dict[str, Any]) -> Stored:
    truth, low, high = (trials[f"theta_{name}"] for name in ("true", "low", "high"))
    trials = trials.assign(
        processor=trials["processor"].where(trials["fit_seconds"].isna(), provenance["cpu"]),
        share_error=(trials["theta_used"] - truth).abs(),
        coverage=truth.between(low, high).astype(float).where(low.notna()),
    )
    views = [
        view
        | {"extends": [view["extends"]] if view["extends"] else []}
        | {"paper": view["show"] == "table"}
        for view in provenance["views"]
    ]
    added = {"commit": None, "views": views, "trials": holdings(cells_of(trials))}
    return trials, provenance | added | {"format_version": 2}


MIGRATIONS = {1: _from_1}
