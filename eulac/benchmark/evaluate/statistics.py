"""Means, paired tests and ranks."""

import numpy as np
import pandas as pd
from scipy import stats

LEVEL = 0.05


def paired_test(differences: np.ndarray) -> tuple[float, str]:
    """The two-sided p-value and the outcome, from the reference's lead in each pair or NaN."""
    differences = differences[~np.isnan(differences)]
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


def critical_difference(methods: int, datasets: int) -> float:
    """Nemenyi's least significant gap in mean rank (Demšar, JMLR 7, 2006)."""
    quantile = stats.studentized_range.ppf(1 - LEVEL, methods, np.inf) / np.sqrt(2)
    return float(quantile * np.sqrt(methods * (methods + 1) / (6 * datasets)))


def margin(deviation: pd.Series, n: pd.Series) -> pd.Series:
    """The half-width of a mean's 95% t interval."""
    return deviation / np.sqrt(n) * stats.t.ppf(1 - LEVEL / 2, n - 1)


def mean_and_margin(trials: pd.DataFrame, by: list[str], column: str) -> pd.DataFrame:
    groups = trials.groupby(by, sort=False, dropna=False)[column]
    found = groups.agg(mean="mean", margin="std", n="count").reset_index()
    return found.assign(margin=margin(found["margin"], found["n"]))
