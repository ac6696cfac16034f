"""Kernel ridge models in several views, blended by their leave-one-out scores."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import optimize

from .._core.rows import Rows, twin_groups
from .._detect import DEFAULTS, Settings
from .._geometry.choice import Views
from .._geometry.views import MOST_DIMENSIONS, View, can_whiten, learned_view, merged, whitened_view
from .._kernels.distances import median_squared_distance, squared_distances
from .._kernels.ridge import ExactRidge, Kernel
from .._kernels.softmax import softmax_fit


@dataclass
class Member:
    view: View
    ridge: Any  # an ExactRidge or a LandmarkRidge


def blend(members: list[Member], targets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The blended leave-one-out scores, and the members' weights."""
    scores = [member.ridge.held_out(targets) for member in members]
    if len(members) == 1:
        return scores[0], np.ones(1)
    # Small classes count for more, as they do in Macro-F1. A row with no target counts once.
    sizes = np.maximum(targets.sum(axis=0), 5)
    emphasis = (targets @ sizes**-0.5)[:, None] if targets.any(axis=1).all() else 1
    # The least-squares problem shrinks to its moments, as there are rows × classes equations.
    design = np.stack([(own * emphasis).ravel() for own in scores])
    values, vectors = np.linalg.eigh(design @ design.T)
    root = np.sqrt(np.maximum(values, 1e-12 * values[-1] + 1e-300))
    moments = design @ (targets * emphasis).ravel()
    weights = optimize.nnls((vectors * root).T, moments @ vectors / root)[0] + 1e-12
    weights /= weights.sum()
    blended = sum(weight * own for weight, own in zip(weights, scores, strict=True))
    return np.asarray(blended), weights


def best(members: list[Member], targets: np.ndarray, labelled: np.ndarray) -> Member:
    """The member that does best alone, on the rows whose targets favour no view."""
    targets = merged(targets)
    losses = [
        softmax_fit(member.ridge.held_out(targets)[labelled], targets[labelled])[1]
        for member in members
    ]
    return members[int(np.argmin(losses))]


def heavy(members: list[Member], targets: np.ndarray) -> list[tuple[Member, float]]:
    """The blend without the members that count for little."""
    weights = blend(members, targets)[1] if len(members) > 1 else np.ones(1)
    weights = np.where(weights >= DEFAULTS.least_weight, weights, 0)
    return [pair for pair in zip(members, weights / weights.sum(), strict=True) if pair[1]]


def first_members(X: Rows, views: Views, targets: np.ndarray, settings: Settings) -> list[Member]:
    # In many dimensions all distances are alike, and a narrow kernel sees only itself.
    many = views.reduced.matrix is not None and views.reduced.matrix.shape[1] > MOST_DIMENSIONS
    members = _members(X, views.reduced, [settings.wide] + [settings.narrow] * (not many))
    if views.weighted is None:
        return members
    if X.shape[1] > MOST_DIMENSIONS and views.plain.matrix is None:
        whiten = many and settings.uses("learned_metric") and can_whiten(X)
        view = whitened_view(views.plain, X, targets) if whiten else views.plain
        members += _members(X, view, [settings.broad])
    return members + _members(X, views.weighted, [settings.weighted])


def learned_members(
    X: Rows, members: list[Member], targets: np.ndarray, settings: Settings
) -> list[Member]:
    """Members in a learned metric. Wide data get none: there it fits the noise."""
    source = members[-1]
    if X.shape[1] > MOST_DIMENSIONS or not (
        settings.uses("learned_metric") and source.ridge.laplace
    ):
        return []
    return _members(X, learned_view(source.view, source.ridge, targets), settings.learned)


def _members(X: Rows, view: View, kernels: Sequence[Kernel]) -> list[Member]:
    rows, groups = view(X), twin_groups(X)
    distances, median = squared_distances(rows), median_squared_distance(rows)
    return [
        Member(view, ExactRidge(rows, distances, width / median, ridge, groups, laplace))
        for width, ridge, laplace in kernels
    ]
