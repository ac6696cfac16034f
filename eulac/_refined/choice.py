"""Choosing the views of one training set, before any row is pseudo-labelled."""

from dataclasses import dataclass, replace

import numpy as np

from .._core.labels import one_hot
from .._core.rows import Rows, twin_groups
from .._kernels.distances import median_squared_distance, squared_distances
from .._kernels.metric import local_metric
from .._kernels.ridge import ExactRidge
from .settings import Kernel, Settings
from .views import MOST_DIMENSIONS, View, Viewed, plain_views, weighted_view

# Embeddings of many classes need this many directions, while images and noisy data lose by them.
MORE_DIMENSIONS = 160


@dataclass
class Views:
    plain: View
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
    if not settings.several_views:
        return Views(plain, reduced, None, reduced)
    graph = weighted = weighted_view(X, codes, plain, seed)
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
        return np.sum((ridge.held_out(targets) - targets) ** 2)

    return int(np.argmin([error(view) for view in views]))
