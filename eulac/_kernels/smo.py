"""Sequential minimal optimisation for box-constrained duals whose variables share points.

The working-set rule is that of Fan, Chen and Lin (JMLR 6, 2005).
"""

import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from .._core.jit import njit
from .largest import largest

MOST_STEPS = 200_000
STEPS_BETWEEN_SHRINKS = 50
CHUNK = 64


@njit()
def _candidates(merit: np.ndarray, least: float, members: np.ndarray, found: np.ndarray) -> int:
    """List in ``found``, in order, the variables of the points whose merit reaches ``least``."""
    count = 0
    for first in range(0, len(merit), CHUNK):
        chunk, hits = merit[first : first + CHUNK], 0
        for at in range(len(chunk)):
            hits += chunk[at] >= least
        for at in range(len(chunk) if hits else 0):
            if chunk[at] >= least:
                for v in members[first + at]:
                    found[count] = v
                    count += v >= 0
    for stride in 1093, 364, 121, 40, 13, 4, 1:  # Shell's sort: numba's own is slow on two or three
        for at in range(stride, count):
            while at >= stride and found[at] < found[at - stride]:
                found[at], found[at - stride] = found[at - stride], found[at]
                at -= stride
    return count


@njit(fastmath={"contract"}, error_model="numpy")
def _optimise(
    gram: np.ndarray,
    point: np.ndarray,
    members: np.ndarray,
    target: np.ndarray,
    low: np.ndarray,
    high: np.ndarray,
    alpha: np.ndarray,
    fitted: np.ndarray,
    tol: float,
) -> tuple[float, bool]:
    """The long loops run over points, which vectorises; variables only settle near-ties."""
    diagonal, points = np.diag(gram).copy(), len(gram)
    active, shrunk, found = np.ones(len(alpha), np.bool_), False, np.empty(len(alpha) + 1, np.int64)
    # Of a point's active variables: the largest target that can rise, and the least that can fall.
    rises, falls = np.empty(points), np.empty(points)
    merit, demerit = np.empty(points), np.empty(points)

    def survey(p: int) -> None:
        rises[p], falls[p] = -np.inf, np.inf
        for v in members[p]:
            if v >= 0 and active[v]:
                rises[p] = max(rises[p], target[v] if alpha[v] < high[v] else -np.inf)
                falls[p] = min(falls[p], target[v] if alpha[v] > low[v] else np.inf)

    for p in range(points):
        survey(p)
    for step in range(MOST_STEPS):
        for p in range(points):
            merit[p], demerit[p] = rises[p] - fitted[p], fitted[p] - falls[p]
        top, bottom = largest(merit), -largest(demerit)
        if top - bottom < tol:
            if not shrunk:
                return (top + bottom) / 2, True
            active[:], shrunk = True, False
            for p in range(points):
                survey(p)
            continue
        for up in found[: _candidates(merit, top, members, found)]:
            if active[up] and alpha[up] < high[up] and target[up] - fitted[point[up]] == top:
                break

        if step % STEPS_BETWEEN_SHRINKS == STEPS_BETWEEN_SHRINKS - 1:
            for v in range(len(alpha)):
                slope = target[v] - fitted[point[v]]
                held_up = alpha[v] >= high[v] and slope > top
                if active[v] and (held_up or (alpha[v] <= low[v] and slope < bottom)):
                    active[v], shrunk = False, True
                    survey(point[v])

        up_row, own = gram[point[up]], diagonal[point[up]]
        for p in range(points):
            # Variables that share a point have no curvature between them.
            gap, curvature = top - falls[p] + fitted[p], own + diagonal[p] - 2 * up_row[p]
            merit[p] = gap * abs(gap) / (curvature if curvature > 1e-12 else 1e-12)
        down, best_gain, move = -1, -1.0, 0.0
        for v in found[: _candidates(merit, (1 - 1e-9) * largest(merit), members, found)]:
            gap = top - target[v] + fitted[point[v]]
            curvature = max(1e-12, own + diagonal[point[v]] - 2 * up_row[point[v]])
            if active[v] and alpha[v] > low[v] and gap > 0 and gap * gap > best_gain * curvature:
                down, best_gain, move = v, gap * gap / curvature, gap / curvature

        headroom, legroom = high[up] - alpha[up], alpha[down] - low[down]
        move = min(move, headroom, legroom)
        alpha[up] = high[up] if move == headroom else alpha[up] + move
        alpha[down] = low[down] if move == legroom else alpha[down] - move
        survey(point[up])
        survey(point[down])
        down_row = gram[point[down]]
        for p in range(points):
            fitted[p] += move * (up_row[p] - down_row[p])
    return (top + bottom) / 2, False


def _members(point: np.ndarray, points: int) -> np.ndarray:
    """A row of variables for each point, padded with -1."""
    order = np.argsort(point, kind="stable")
    place = np.arange(len(point)) - np.searchsorted(point[order], point[order])
    members = np.full((points, place.max() + 1), -1)
    members[point[order], place] = order
    return members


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

    Parameters
    ----------
    gram : ndarray of shape (points, points)
        The kernel matrix.
    point : ndarray of int of shape (variables,)
        Each variable's point. Several may share one.
    target : ndarray of shape (variables,)
        The linear term.
    low : ndarray of shape (variables,)
        The lower bounds, which may be infinite.
    high : ndarray of shape (variables,)
        The upper bounds, likewise.
    start : ndarray of shape (variables,)
        A point of the box. The sum of α stays its sum.
    tol : float
        The solver stops when no optimality condition is violated by more.

    Returns
    -------
    alpha : ndarray of shape (variables,)
        The solution.
    offset : float
        The multiplier of the constraint on the sum, which is a support vector machine's offset.
    """
    alpha = start.astype(float)
    fitted = gram @ np.bincount(point, alpha, len(gram))
    members = _members(point, len(gram))
    offset, converged = _optimise(gram, point, members, target, low, high, alpha, fitted, tol)
    if not converged:
        warnings.warn(f"SMO stopped after {MOST_STEPS} steps.", ConvergenceWarning, stacklevel=2)
    return alpha, offset
