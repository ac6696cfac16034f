"""Methods side by side: a cell for each, which knows whether it can be compared with the rest."""

from collections.abc import Collection, Iterator, Sequence

import numpy as np
import pandas as pd

from ..results.trials import SPLIT, differing, trial_key
from .registry import Metric
from .statistics import margin, paired_test

COLUMNS = {
    **{"method": object, "mean": float, "std": float, "n": int, "p_value": float},
    **{"outcome": object, "p_configurations": float, "failed": int, "status": object},
    **{"fit_seconds": float, "processor": object, "best": bool},
    "partial": bool,  # it lacks trials that the others have, or some of its own failed
    "unlike": bool,  # its splits or, for times, its processor are not the others'
}


def compare(
    trials: pd.DataFrame,
    by: list[str],
    metric: Metric,
    methods: Sequence[str],
    rivals: Collection[str],
    reference: str | None,
) -> pd.DataFrame:
    """A cell for each method in each group of trials. Failed fits are left out of the means.

    Only ``rivals`` are tested against the reference, or can be best.
    """
    trials = trials.assign(value=metric.scale * trials.get(metric.name, np.nan))
    trials.index = trial_key(trials)
    groups = trials.groupby(by, sort=False, dropna=False) if by else [((), trials)]
    rows = [
        dict(zip(by, key, strict=True)) | cell
        for key, group in groups
        for cell in _cells(group, metric, methods, rivals, reference)
    ]
    cells = pd.DataFrame(rows, columns=[*by, *COLUMNS]).astype(COLUMNS)
    return cells.assign(margin=margin(cells["std"], cells["n"]))


def _cells(
    group: pd.DataFrame,
    metric: Metric,
    methods: Sequence[str],
    rivals: Collection[str],
    reference: str | None,
) -> Iterator[dict]:
    fits = {name: group[group["method"] == name] for name in methods}
    scores = {name: own["value"].dropna() for name, own in fits.items()}
    scored = [name for name in methods if len(scores[name])]
    standard = reference if reference in scored else next(iter(scored), None)
    alike_in = [*SPLIT, "processor"] if metric.name == "fit_seconds" else SPLIT
    unlike = {name for name in scored if differing(fits[standard or ""], fits[name], alike_in)}
    most = group.index[group["value"].notna()].nunique()
    failed = {name: own["status"][own["status"] != "ok"] for name, own in fits.items()}
    partial = {name for name in scored if len(scores[name]) < most or len(failed[name])}

    merit = {name: metric.better * scores[name] for name in scored if metric.better}
    ranked = [name for name in merit if name in rivals and name not in unlike]
    leader = max(ranked, key=lambda n: (n not in partial, merit[n].mean()), default=None)
    for name, own in scores.items():
        cell = {"method": name, "mean": own.mean(), "std": own.std(), "n": len(own), "outcome": ""}
        if name in ranked and reference in merit and name != reference:
            cell["p_value"], cell["outcome"] = paired_test(merit[reference], merit[name])
            gaps = fits[name].assign(gap=merit[reference] - merit[name])
            gaps = gaps.groupby(["dataset", "configuration"])["gap"].mean()
            cell["p_configurations"] = paired_test(gaps, 0 * gaps)[0]
        timed = fits[name].dropna(subset="fit_seconds")
        yield cell | {
            "failed": len(failed[name]),
            "status": failed[name].mode()[0] if len(failed[name]) else "ok",
            "fit_seconds": timed["fit_seconds"].mean(),
            "processor": ", ".join(sorted(set(timed["processor"]))),
            # On the trials that both have, so that a lost trial neither helps nor harms.
            "best": name in ranked and (merit[name] - merit[leader or ""]).mean() > -1e-9,
            "partial": name in partial,
            "unlike": name in unlike,
        }


def complete_means(cells: pd.DataFrame) -> pd.DataFrame:
    """Rows × methods, cut down to those on which all can be compared."""
    wide = cells.pivot_table("mean", "row", "method", sort=False)
    return wide.dropna() if len(wide.dropna()) else wide.dropna(axis="columns")
