"""Tuning a rejection rule by letting some known classes play "augmented".

After Mendes Júnior et al., Machine Learning 106(3), 2017.
"""

import math
from collections.abc import Callable

import numpy as np

REPEATS = 10


def simulate(
    answers: Callable[[np.ndarray, np.ndarray], np.ndarray],
    codes: np.ndarray,
    grid: np.ndarray,
    fallback: float,
    rng: np.random.Generator,
    repeats: int = REPEATS,
) -> float:
    """The grid value that best balances naming known rows and rejecting the others.

    ``answers(fitted, judged)`` takes row indices. For each grid value and judged row it returns
    the position of the predicted class among the fitted ones, or -1.
    """
    classes, balances = codes.max() + 1, []
    for _ in range(repeats if classes > 2 else 0):
        playing = np.sort(rng.choice(classes, max(2, math.ceil(classes / 2)), replace=False))
        members = [rng.permutation(np.flatnonzero(codes == code)) for code in playing]
        fitted = np.concatenate([rows[: math.ceil(len(rows) / 2)] for rows in members])
        judged = np.setdiff1d(np.arange(len(codes)), fitted)
        known = np.isin(codes[judged], playing)
        if known.any():
            predicted = np.append(playing, -1)[answers(fitted, judged)]
            right = predicted == np.where(known, codes[judged], -1)
            balances.append(right[:, known].mean(axis=1) + right[:, ~known].mean(axis=1))
    if not balances:
        return fallback
    balance = np.mean(balances, axis=0)
    tied = np.flatnonzero(balance >= balance.max() - 1e-12)
    return float(grid[tied[len(tied) // 2]])


def simulate_threshold(
    class_scores: Callable[[np.ndarray, np.ndarray], np.ndarray],
    codes: np.ndarray,
    grid: np.ndarray,
    fallback: float,
    rng: np.random.Generator,
) -> float:
    """The same for a rule that accepts a row whose best class score reaches the threshold."""

    def answers(fitted: np.ndarray, judged: np.ndarray) -> np.ndarray:
        scores = class_scores(fitted, judged)
        return np.where(scores.max(axis=1) >= grid[:, None], scores.argmax(axis=1), -1)

    return simulate(answers, codes, grid, fallback, rng)
