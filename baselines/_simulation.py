"""Choosing a rejection threshold by letting some known classes play "augmented".

After Mendes Júnior et al., Machine Learning 106(3), 2017.
"""

import math
from collections.abc import Callable

import numpy as np

REPEATS = 10


def simulate_threshold(
    class_scores: Callable[[np.ndarray, np.ndarray], np.ndarray],
    codes: np.ndarray,
    grid: np.ndarray,
    fallback: float,
    rng: np.random.Generator,
) -> float:
    """The grid value that best balances accepting known rows and rejecting the others.

    ``class_scores(fitted, judged)`` takes row indices and returns, for the judged rows, a score
    per fitted class. A row is accepted when its best score is at least the threshold.
    """
    classes, balances = codes.max() + 1, []
    for _ in range(REPEATS if classes > 2 else 0):
        playing = np.sort(rng.choice(classes, max(2, math.ceil(classes / 2)), replace=False))
        members = [rng.permutation(np.flatnonzero(codes == code)) for code in playing]
        fitted = np.concatenate([rows[: math.ceil(len(rows) / 2)] for rows in members])
        judged = np.setdiff1d(np.arange(len(codes)), fitted)
        known = np.isin(codes[judged], playing)
        if not known.any():
            continue
        scores = class_scores(fitted, judged)
        accepted = scores.max(axis=1) >= grid[:, None]
        right = playing[scores.argmax(axis=1)] == codes[judged]
        balances.append((accepted & right)[:, known].mean(1) + (~accepted)[:, ~known].mean(1))
    if not balances:
        return fallback
    balance = np.mean(balances, axis=0)
    tied = np.flatnonzero(balance >= balance.max() - 1e-12)
    return float(grid[tied[len(tied) // 2]])
