"""Choosing the views of one training set, before any row is pseudo-labelled."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse
from sklearn.utils.extmath import row_norms

from .._core.rows import Rows, twin_groups
from .._kernels.distances import median_squared_distance, squared_distances
from .._kernels.ridge import ExactRidge, Kernel
from .._kernels.softmax import softmax_fit
from .._kernels.units import held_out_error
from .metric import local_metric
from .views import MOST_DIMENSIONS, View, Viewed, plain_views, shared_outputs, weighted_view

# Embeddings of many classes need this many directions, while images and noisy data lose by them.
MORE_DIMENSIONS = 160
ENOUGH_VARIANCE, TOLERATED_LOSS = 0.8, 1.1
MOST_PLAIN, SKETCH = 2048, 256


@dataclass
class Views:
    plain: View  # all columns or, of very many dense ones, a sketch that keeps the distances
    reduced: View  # its leading directions
    weighted: View | None
    graph: View  # in which neighbours are sought


def choose_views(
    X: Rows,
    codes: np.ndarray,
    teacher: Kernel,
    several: bool,
    learns_metric: bool,
    rng: np.random.Generator,
) -> Views:
    seed, labelled = int(rng.integers(2**31)), rng.permutation(np.flatnonzero(codes >= 0))
    candidates = [view.reduced(X, seed) for view in plain_views(X)]
    reduced = candidates[0]
    if len(candidates) > 1:  # unlabelled rows aim at 0, so a view must show new classes too
        targets = shared_outputs(codes)
        errors = [held_out_error(view(X), targets) for view in candidates]
        reduced = candidates[np.argmin(errors)]
    plain = replace(reduced, matrix=None)
    if reduced.matrix is not None:
        reduced = _widened(reduced, X, codes, teacher, seed)
    weighted = weighted_view(X, codes, plain, seed) if several else None
    if X.shape[1] > MOST_PLAIN and not sparse.issparse(X):
        plain = replace(plain, matrix=rng.standard_normal((X.shape[1], SKETCH)) / SKETCH**0.5)
    if weighted is None:
        return Views(plain, reduced, None, reduced)
    graph = weighted if X.shape[1] <= MOST_DIMENSIONS else reduced
    # A metric with more entries than labelled rows fits those, and the others then look new.
    if learns_metric and graph is weighted and X.shape[1] ** 2 <= len(labelled):
        rows = Viewed(X[labelled], weighted).whole()
        graph = replace(weighted, matrix=local_metric(rows, codes[labelled]))
    return Views(plain, reduced, weighted, graph)


def _widened(reduced: View, X: Rows, codes: np.ndarray, kernel: Kernel, seed: int) -> View:
    """More directions where the first leave much out, unless the rest is noise."""
    plain, some = replace(reduced, matrix=None), X[:: X.shape[0] // 500 + 1]
    kept, whole = (row_norms(view(some), squared=True).sum() for view in (reduced, plain))
    if kept >= ENOUGH_VARIANCE * whole:
        return reduced
    wider, labelled = plain.reduced(X, seed, MORE_DIMENSIONS), np.flatnonzero(codes >= 0)
    targets = shared_outputs(codes[labelled])
    # Scores shrink in many dimensions, which a squared error would hold against them.
    before, after = (
        softmax_fit(_held_out(view, X[labelled], targets, kernel), targets)[1]
        for view in (reduced, wider)
    )
    return wider if after < TOLERATED_LOSS * before else reduced


def _held_out(view: View, X: Rows, targets: np.ndarray, kernel: Kernel) -> np.ndarray:
    rows = view(X)
    gamma = kernel.width / median_squared_distance(rows)
    ridge = ExactRidge(rows, squared_distances(rows), gamma, kernel.ridge, twin_groups(X))
    return ridge.held_out(targets)
