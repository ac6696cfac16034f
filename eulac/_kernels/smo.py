"""Sequential minimal optimisation for box-constrained duals whose variables share points.

The working-set rule is that of Fan, Chen and Lin (JMLR 6, 2005).
"""

import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from .._core.jit import njit

MOST_STEPS = 200_000
STEPS_BETWEEN_SHRINKS = 50


@njit(fastmath={"contract"})
def _optimise(
    gram: np.ndarray,
    point: np.ndarray,
    target: np.ndarray,
    low: np.ndarray,
    high: np.ndarray,
    alpha: np.ndarray,
    fitted: np.ndarray,
    tol: float,
) -> tuple[float, bool]:
    diagonal = np.diag(gram).copy()
    active, count = np.arange(len(alpha)), len(alpha)
    for step in range(MOST_STEPS):
        rising, top, bottom = -1, -np.inf, np.inf
        for v in active[:count]:
            slope = target[v] - fitted[point[v]]
            if slope > top and alpha[v] < high[v]:
                rising, top = v, slope
            if slope < bottom and alpha[v] > low[v]:
                bottom = slope
        if top - bottom < tol:
            if count == len(alpha):
                return (top + bottom) / 2, True
            active, count = np.arange(len(alpha)), len(alpha)
            continue

        if step % STEPS_BETWEEN_SHRINKS == STEPS_BETWEEN_SHRINKS - 1:
            kept = 0
            for v in active[:count]:
                slope = target[v] - fitted[point[v]]
                if (alpha[v] < high[v] or slope <= top) and (alpha[v] > low[v] or slope >= bottom):
                    active[kept] = v
                    kept += 1
            count = kept

        rising_row, own = gram[point[rising]], diagonal[point[rising]]
        falling, best_gain, move = -1, -1.0, 0.0
        for v in active[:count]:
            gap = top - target[v] + fitted[point[v]]
            if gap > 0 and alpha[v] > low[v]:
                # Variables that share a point have no curvature between them.
                curvature = max(1e-12, own + diagonal[point[v]] - 2 * rising_row[point[v]])
                if gap * gap > best_gain * curvature:
                    falling, best_gain, move = v, gap * gap / curvature, gap / curvature

        headroom, legroom = high[rising] - alpha[rising], alpha[falling] - low[falling]
        move = min(move, headroom, legroom)
        alpha[rising] = high[rising] if move == headroom else alpha[rising] + move
        alpha[falling] = low[falling] if move == legroom else alpha[falling] - move
        falling_row = gram[point[falling]]
        for p in range(len(fitted)):
            fitted[p] += move * (rising_row[p] - falling_row[p])
    return (top + bottom) / 2, False


def solve_dual(
    gram: np.ndarray,
    point: np.ndarray,
    target: np.ndarray,
    low: np.ndarray,
    high: np.ndarray,
    start: np.ndarray,
    tol: float,
) -> tuple[np.ndarray, float]:
    """Maximise Σ target_v·α_v - ½ Σ α_v·α_w·gram[point_v, point_w] over low ≤ α ≤ high.

    The sum of α stays that of ``start``, which must lie in the box. Returns α and the multiplier
    of that constraint, which is a support vector machine's offset.
    """
    alpha = start.astype(float)
    fitted = gram @ np.bincount(point, alpha, len(gram))
    offset, converged = _optimise(gram, point, target, low, high, alpha, fitted, tol)
    if not converged:
        warnings.warn(f"SMO stopped after {MOST_STEPS} steps.", ConvergenceWarning, stacklevel=2)
    return alpha, offset
