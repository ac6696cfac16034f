"""An alarm for a method that only scores rows: are too many of the strangest in the batch?"""

import numpy as np
from scipy import stats

TAIL = 0.05


def tail_p_value(
    labelled: np.ndarray, batch: np.ndarray, weights: np.ndarray | None = None
) -> float:
    """Fisher's exact test, one-sided, on the top 5% of all scores, which must be out of sample.

    Labelled rows with ``weights`` count as (Σw)²/Σw² rows without.
    """
    pooled = np.append(labelled, batch)
    cut = np.quantile(pooled, 1 - TAIL)
    in_tail = pooled > cut if cut < pooled.max() else pooled == cut
    weights = np.ones(len(labelled)) if weights is None else weights
    rows = round(weights.sum() ** 2 / (weights**2).sum())
    usual = round(rows * np.average(in_tail[: len(labelled)], weights=weights))
    found = in_tail[len(labelled) :].sum()
    table = [[found, len(batch) - found], [usual, rows - usual]]
    return float(stats.fisher_exact(table, alternative="greater").pvalue)
