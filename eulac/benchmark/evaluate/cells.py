"""Methods side by side: a cell for each, which knows whether it can be compared with the rest."""

from collections.abc import Collection, Iterator, Sequence

import numpy as np
import pandas as pd

from ..results.trials import SPLIT, setting_text, settings
from .registry import Metric
from .statistics import margin, paired_test, sign_test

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
    grids = _Grids(trials.reset_index(drop=True), metric, methods)
    rows = [
        dict(zip(by, key, strict=True)) | cell
        for key, group in grids.trials.groupby(by, sort=False, dropna=False)
        for cell in grids.cells(group.index.to_numpy(), rivals, reference)
    ]
    cells = pd.DataFrame(rows, columns=[*by, *COLUMNS]).astype(COLUMNS)
    return cells.assign(margin=margin(cells["std"], cells["n"]))


def _mean(values: np.ndarray) -> float:
    values = values[~np.isnan(values)]
    return values.mean() if len(values) else np.nan


class _Grids:
    """The columns of the trials as arrays, from which a group's are laid out methods × trials."""

    def __init__(self, trials: pd.DataFrame, metric: Metric, methods: Sequence[str]):
        self.trials, self._metric, self._methods = trials, metric, list(methods)
        varied = [trials[name].map(setting_text) for name in settings(trials)]
        self._trial = (
            trials.groupby(["dataset", "configuration", "sample", *varied]).ngroup().values
        )
        self._configuration = trials.groupby(["dataset", "configuration"]).ngroup().values
        self._method = trials["method"].map(self._methods.index).to_numpy(int)
        self._status, self._processor = (trials[key].to_numpy() for key in ("status", "processor"))
        numbers = trials.reindex(columns=[metric.name, "fit_seconds"]).to_numpy(float)
        numbers = np.where(self._status[:, None] == "ok", numbers, np.nan)
        self._value, self._seconds = metric.scale * numbers[:, 0], numbers[:, 1]
        alike_in = [*SPLIT, "processor"] if metric.name == "fit_seconds" else SPLIT
        self._origin = np.column_stack(  # -1 where it was not recorded
            [pd.factorize(trials[name].mask(trials[name] == ""))[0] for name in alike_in]
        )

    def cells(
        self, rows: np.ndarray, rivals: Collection[str], reference: str | None
    ) -> Iterator[dict]:
        names, method = self._methods, self._method[rows]
        _, first, trial = np.unique(self._trial[rows], return_index=True, return_inverse=True)
        values = np.full((len(names), len(first)), np.nan)
        origin = np.full((*values.shape, self._origin.shape[1]), -1)
        values[method, trial], origin[method, trial] = self._value[rows], self._origin[rows]

        scored = ~np.isnan(values)
        n, failed = scored.sum(1), np.bincount(method[self._status[rows] != "ok"], None, len(names))
        partial = (n > 0) & ((n < scored.any(0).sum()) | (failed > 0))
        tested = reference in names and n[names.index(reference or "")] > 0
        standard = names.index(reference or "") if tested else n.argmax()
        both = (origin >= 0) & (origin[standard] >= 0)
        unlike = (n > 0) & (both & (origin != origin[standard])).any(axis=(1, 2))

        merit = self._metric.better * values
        can_rank = (n > 0) & ~unlike & np.isin(names, list(rivals)) & bool(self._metric.better)
        ranked = np.flatnonzero(can_rank)
        leader = max(ranked, key=lambda at: (not partial[at], _mean(merit[at])), default=0)
        configuration = self._configuration[rows][first]
        for at, name in enumerate(names):
            own = rows[method == at]
            failures = [status for status in self._status[own] if status != "ok"]
            # On the trials that both have, so that a lost trial neither helps nor harms.
            leads = [_mean(merit[at] - merit[other]) for other in (ranked if partial[at] else [])]
            lead = _mean(merit[at] - merit[leader])
            cell = {
                "method": name,
                "mean": _mean(values[at]),
                "std": np.nanstd(values[at], ddof=1) if n[at] > 1 else np.nan,
                "n": n[at],
                "outcome": "",
                "failed": failed[at],
                "status": max(sorted(set(failures)), key=failures.count, default="ok"),
                "fit_seconds": _mean(self._seconds[own]),
                "processor": ", ".join(sorted(set(self._processor[own]) - {""})),
                "best": can_rank[at] and lead > -1e-9 and not any(gap < -1e-9 for gap in leads),
                "partial": partial[at],
                "unlike": unlike[at],
            }
            if can_rank[at] and tested and at != standard:
                gaps = merit[standard] - merit[at]
                test = sign_test if self._metric.rate else paired_test
                cell["p_value"], cell["outcome"] = test(gaps)
                means = [_mean(gaps[configuration == each]) for each in np.unique(configuration)]
                cell["p_configurations"] = paired_test(np.array(means))[0]
            yield cell


def complete_means(cells: pd.DataFrame) -> pd.DataFrame:
    """Rows × methods, cut down to those on which all can be compared."""
    wide = cells.pivot_table("mean", "row", "method", sort=False)
    return wide.dropna() if len(wide.dropna()) else wide.dropna(axis="columns")
