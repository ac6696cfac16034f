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


def sign_test(differences: np.ndarray) -> tuple[float, str]:
    """The same for pairs of yes or no, where it is McNemar's exact test."""
    if np.isnan(differences).all():
        return np.nan, ""
    ahead, behind = np.sum(differences > 0), np.sum(differences < 0)
    p_value = min(1.0, 2 * float(stats.binom.cdf(min(ahead, behind), ahead + behind, 0.5)))
    return p_value, "tie" if p_value >= LEVEL else "win" if ahead > behind else "loss"


def binomial_interval(hits: pd.Series, n: pd.Series) -> tuple[np.ndarray, np.ndarray]:
    """Clopper and Pearson's exact 95% interval for a rate."""
    low = stats.beta.ppf(LEVEL / 2, hits, n - hits + 1)
    high = stats.beta.ppf(1 - LEVEL / 2, hits + 1, n - hits)
    return np.where(hits == 0, 0, low), np.where(hits == n, 1, high)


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
