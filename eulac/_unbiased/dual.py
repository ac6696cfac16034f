"""Dual coordinate ascent for the logistic and double-hinge losses.

Both are ψ(z) = max over a in [0, 1] of H(a) - a·z, with H the entropy or min(a, 1 - a), and the
solution is β_j = t·a_j/(2λU).
"""

import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from .._core.jit import njit

MOST_EPOCHS = 20_000
GAP = 1e-8  # the duality gap, which bounds the distance from the least objective


@njit()
def _best_logistic(rest: float, curvature: float, start: float) -> float:
    """The a that solves logit(a) + rest + curvature·a = 0: Newton's method inside a bracket."""
    low, high = -rest - curvature, -rest
    logit = min(max(-rest - curvature * start, low), high)
    for _ in range(100):
        a = 0.5 + 0.5 * np.tanh(logit / 2)
        excess = logit + rest + curvature * a
        if abs(excess) < 1e-9:
            break
        if excess > 0:
            high = logit
        else:
            low = logit
        logit -= excess / (1 + curvature * a * (1 - a))
        if not low < logit < high:
            logit = (low + high) / 2
    return a


@njit()
def _gap(a: np.ndarray, z: np.ndarray, logistic: bool) -> float:
    if logistic:
        entropy = -a * np.log(a + 1e-300) - (1 - a) * np.log(1 - a + 1e-300)
        return np.mean(np.logaddexp(0, -z) - entropy + a * z)
    loss = np.maximum(np.maximum(-z, (1 - z) / 2), 0)
    return np.mean(loss - np.minimum(a, 1 - a) + a * z)


@njit(fastmath={"contract"})
def _ascend(
    gram: np.ndarray, z: np.ndarray, scale: float, logistic: bool
) -> tuple[np.ndarray, bool]:
    """``z`` holds the margins t·f(u_j), and is kept up to date as ``a`` moves."""
    rows = len(z)
    a, order = np.zeros(rows), np.arange(rows)
    np.random.seed(0)  # noqa: NPY002 (numba's own generator, not NumPy's)
    for _ in range(MOST_EPOCHS):
        np.random.shuffle(order)  # noqa: NPY002
        for j in order:
            curvature = scale * gram[j, j]
            rest = z[j] - curvature * a[j]
            if logistic:
                best = _best_logistic(rest, curvature, a[j])
            else:
                best = min(max((1 - rest) / curvature, 0), 0.5)
                best += min(max((-1 - rest) / curvature - 0.5, 0), 0.5)
            if abs(best - a[j]) > 1e-13:
                step, row = scale * (best - a[j]), gram[j]
                a[j] = best
                for i in range(rows):
                    z[i] += step * row[i]
        if _gap(a, z, logistic) < (GAP if logistic else 100 * GAP):
            return a, True
    return a, False


def unlabelled_coefficients(
    gram: np.ndarray, offset: np.ndarray, targets: np.ndarray, loss: str, lam: float
) -> np.ndarray:
    """β for every output, where ``offset`` is K_ul·α."""
    scale, beta = 1 / (2 * lam * len(gram)), np.empty_like(offset)
    for output, target in enumerate(targets):
        a, converged = _ascend(gram, target * offset[:, output], scale, loss == "logistic")
        if not converged:
            warnings.warn(
                f"The {loss} solver stopped early at lam={lam:g}; a larger lam is easier.",
                ConvergenceWarning,
                stacklevel=2,
            )
        beta[:, output] = target * scale * a
    return beta
