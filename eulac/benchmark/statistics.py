"""Means, paired tests and ranks."""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy import stats

LEVEL = 0.05
PAPER = pd.read_csv(Path(__file__).with_name("paper_table1.csv"))


def paired_test(reference: pd.Series, other: pd.Series) -> tuple[float, str]:
    """The two-sided p-value and the reference's outcome, over the index entries that both have."""
    differences = (reference - other).dropna()
    if len(differences) < 2:
        return np.nan, "tie" if len(differences) else ""
    if np.ptp(differences) < 1e-9:  # the t statistic would be 0/0 or infinite
        p_value = float(abs(differences.mean()) < 1e-9)
    else:
        p_value = float(stats.ttest_1samp(differences, 0).pvalue)
    return p_value, "tie" if p_value >= LEVEL else "win" if differences.mean() > 0 else "loss"


def holm(p_values: pd.Series) -> pd.Series:
    ordered = p_values.dropna().sort_values()
    adjusted = (ordered * np.arange(len(ordered), 0, -1)).cummax().clip(upper=1)
    return adjusted.reindex(p_values.index)


def rivals(view: dict) -> list[str]:
    """The methods that are tested and ranked: not those that see the hidden labels."""
    return [name for name in view["methods"] if "labels" not in view["given"][name]]


def summarise(trials: pd.DataFrame, view: dict) -> pd.DataFrame:
    """A row per data set and method, with Macro-F1 in per cent. Failed fits are left out."""
    rows, reference = [], view["reference"]
    for dataset in view["datasets"]:
        here = trials[trials["dataset"] == dataset].set_index(["configuration", "sample"])
        scores = {
            name: 100 * here["macro_f1"][here["method"] == name].dropna()
            for name in view["methods"]
        }
        for method, own in scores.items():
            fits = here[here["method"] == method]
            failed = fits["status"][fits["status"] != "ok"]
            row = {"dataset": dataset, "method": method, "mean": own.mean(), "std": own.std()}
            row |= {"n": len(own), "p_value": np.nan, "outcome": "", "p_configurations": np.nan}
            if reference in scores and method != reference and method in rivals(view):
                row["p_value"], row["outcome"] = paired_test(scores[reference], own)
                means = (scores[reference] - own).groupby("configuration").mean()
                row["p_configurations"] = paired_test(means, 0 * means)[0]
            row |= {"failed": len(failed), "status": failed.mode()[0] if len(failed) else "ok"}
            rows.append({**row, "fit_seconds": fits["fit_seconds"].mean()})
    table = pd.DataFrame(rows)
    table.insert(8, "p_configurations_holm", holm(table["p_configurations"]))
    paper = table[["dataset", "method"]].merge(PAPER, how="left", on=["dataset", "method"])
    table.insert(7, "paper_mean", paper["mean"])
    return table


def complete_means(summary: pd.DataFrame, column: str = "mean") -> pd.DataFrame:
    """Data sets × methods, cut down to those on which all can be compared."""
    wide = summary.pivot_table(column, "dataset", "method", sort=False)
    return wide.dropna() if len(wide.dropna()) else wide.dropna(axis="columns")


def critical_difference(methods: int, datasets: int) -> float:
    """Nemenyi's least significant gap in mean rank (Demšar, JMLR 7, 2006)."""
    quantile = stats.studentized_range.ppf(1 - LEVEL, methods, np.inf) / np.sqrt(2)
    return float(quantile * np.sqrt(methods * (methods + 1) / (6 * datasets)))


def mean_and_margin(trials: pd.DataFrame, by: list[str], column: str) -> pd.DataFrame:
    """Each group's mean, with the half-width of its 95% t interval."""
    groups = trials.groupby(by, sort=False, dropna=False)[column]
    found = groups.agg(mean="mean", margin="sem", n="count").reset_index()
    found["margin"] *= stats.t.ppf(1 - LEVEL / 2, found["n"] - 1)
    return found
