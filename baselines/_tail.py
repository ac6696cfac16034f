"""An alarm for a method that only scores rows: does the batch hold too many strange ones?"""

import numpy as np
from scipy import stats

TAIL = 0.05


def tail_p_value(
    labelled: np.ndarray, batch: np.ndarray, weights: np.ndarray | None = None
) -> float:
    """Fisher's exact test, one-sided, of the rows that score above 95% of the labelled ones.

    The scores must be out of sample. Labelled rows with ``weights`` count as (Σw)²/Σw² without.
    """
    weights = np.ones(len(labelled)) if weights is None else weights
    cut = np.quantile(labelled, 1 - TAIL, weights=weights, method="inverted_cdf")
    rows = round(weights.sum() ** 2 / (weights**2).sum())
    usual, found = round(rows * np.average(labelled > cut, weights=weights)), np.sum(batch > cut)
    table = [[found, len(batch) - found], [usual, rows - usual]]
    return float(stats.fisher_exact(table, alternative="greater").pvalue)
