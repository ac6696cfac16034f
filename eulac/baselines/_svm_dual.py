"""The dual of a support vector machine, by Algorithm 2 of Fan, Chen and Lin (JMLR 6, 2005).

Ties and rounding follow LIBSVM without shrinking, down to a kernel in single precision, because
W-SVM's tails depend on the exact number of support vectors.
"""

import numpy as np

from .._core.jit import njit
from .._kernels.largest import largest

MOST_STEPS = 10_000_000


@njit(inline="always")
def _last_largest(values: np.ndarray, order: np.ndarray) -> int:
    top, at = largest(values), np.uint32(len(order) - 1)
    while at and values[order[at]] != top:
        at = np.uint32(at - 1)
    return order[at]


@njit(error_model="numpy")
def solve(
    kernel: np.ndarray,
    order: np.ndarray,
    target: np.ndarray,
    low: np.ndarray,
    high: np.ndarray,
    coef: np.ndarray,
    tol: float,
) -> tuple[float, float]:
    """Maximise target·coef - ½·coef·kernel·coef in the box, in place and keeping coef's sum.

    The kernel's diagonal is 1. Of equal candidates the last in ``order`` wins. Returns the offset,
    and the largest size that a coefficient had on the way.
    """
    rows, slope, reached = len(coef), target.copy(), 0.0
    for support in np.flatnonzero(coef):
        slope -= coef[support] * kernel[support]
    # Infinities mask the rows at a bound, which keeps unpredictable branches out of the loops.
    full, empty = np.where(coef < high, 0, -np.inf), np.where(coef > low, 0, np.inf)
    merit = slope + full
    for _ in range(MOST_STEPS):
        up = _last_largest(merit, order)
        top, up_row, violations = merit[up], kernel[up], 0
        for row in range(rows):
            gap, curvature = top - (slope[row] + empty[row]), 2.0 - 2.0 * up_row[row]
            gain = gap * gap / (curvature if curvature > 0 else 1e-12)
            merit[row] = gain if gap > 0 else -np.inf
            violations += gap >= tol
        if not violations:
            break
        down = _last_largest(merit, order)
        down_row, curvature = kernel[down], 2.0 - 2.0 * up_row[down]
        move = (top - slope[down]) / (curvature if curvature > 0 else 1e-12)
        raised, lowered, total = coef[up] + move, coef[down] - move, coef[up] + coef[down]
        if total > high[up] + low[down]:
            if raised > high[up]:
                raised, lowered = high[up], total - high[up]
        elif lowered < low[down]:
            raised, lowered = total - low[down], low[down]
        rise, fall = raised - coef[up], lowered - coef[down]
        for row, value in (up, raised), (down, lowered):
            coef[row], reached = value, max(reached, abs(value))
            full[row] = 0 if value < high[row] else -np.inf
            empty[row] = 0 if value > low[row] else np.inf
        for row in range(rows):
            slope[row] -= up_row[row] * rise + down_row[row] * fall
            merit[row] = slope[row] + full[row]

    free = order[(full + empty)[order] == 0]
    if len(free):
        return slope[free].sum() / len(free), reached
    return ((slope + full).max() + (slope + empty).min()) / 2, reached
