"""Choosing the views of one training set, before any row is pseudo-labelled."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from .._core.labels import one_hot
from .._core.rows import Rows, twin_groups
from .._kernels.distances import median_squared_distance, squared_distances
from .._kernels.metric import local_metric
from .._kernels.ridge import ExactRidge
from .calibration import softmax_fit
from .settings import Kernel, Settings
from .views import MOST_DIMENSIONS, View, Viewed, plain_views, weighted_view

# Embeddings of many classes need this many directions, while images and noisy data lose by them.
MORE_DIMENSIONS = 160
MOST_PLAIN, SKETCH = 2048, 256


@dataclass
class Views:
    plain: View  # all columns or, of very many dense ones, a sketch that keeps the distances
    reduced: View  # its leading directions
    weighted: View | None
    graph: View  # in which neighbours are sought


def choose_views(X: Rows, codes: np.ndarray, settings: Settings, rng: np.random.Generator) -> Views:
    seed, labelled = int(rng.integers(2**31)), rng.permutation(np.flatnonzero(codes >= 0))
    candidates = [view.reduced(X, seed, MORE_DIMENSIONS) for view in plain_views(X)]
    more = candidates[_best([_leading(view) for view in candidates], X, codes, settings.scout)]
    plain = replace(more, matrix=None)
    reduced = more
    if more.matrix is not None:
        ranks = [_leading(more), more]
        reduced = ranks[_best(ranks, X[labelled], codes[labelled], settings.teacher)]
    weighted = weighted_view(X, codes, plain, seed) if settings.several_views else None
    if X.shape[1] > MOST_PLAIN and not sparse.issparse(X):
        plain = replace(plain, matrix=rng.standard_normal((X.shape[1], SKETCH)) / SKETCH**0.5)
    if weighted is None:
        return Views(plain, reduced, None, reduced)
    graph = weighted
    if X.shape[1] > MOST_DIMENSIONS:
        # A metric with this many entries fits the labelled rows, and the others then look new.
        graph = reduced
    elif settings.learns_metric:
        rows = Viewed(X[labelled], weighted).whole()
        graph = replace(weighted, matrix=local_metric(rows, codes[labelled]))
    return Views(plain, reduced, weighted, graph)


def _leading(view: View) -> View:
    return view if view.matrix is None else replace(view, matrix=view.matrix[:, :MOST_DIMENSIONS])


def _best(views: list[View], X: Rows, codes: np.ndarray, kernel: Kernel) -> int:
    """The view in which a ridge has the least leave-one-out error. Unlabelled rows aim at 0."""
    if len(views) == 1:
        return 0
    targets, groups = one_hot(codes, codes.max() + 1), twin_groups(X)

    def error(view: View) -> float:
        rows = view(X)
        gamma = kernel.width / median_squared_distance(rows)
        ridge = ExactRidge(rows, squared_distances(rows), gamma, kernel.ridge, groups)
        scores = ridge.held_out(targets)
        if (codes < 0).any():
            return np.sum((scores - targets) ** 2)
        # Scores shrink in many dimensions, which a squared error would hold against them.
        return softmax_fit(scores, targets)[1]

    return int(np.argmin([error(view) for view in views]))
