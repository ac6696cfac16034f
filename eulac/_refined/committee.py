"""Kernel ridge models in several views, blended by their leave-one-out scores."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from scipy import optimize

from .._core.rows import Rows, twin_groups
from .._kernels.distances import median_squared_distance, squared_distances
from .._kernels.ridge import ExactRidge
from .calibration import softmax_fit
from .choice import Views
from .settings import DEFAULTS, Kernel, Settings
from .views import MOST_DIMENSIONS, View, learned_view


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


def best(members: list[Member], targets: np.ndarray) -> Member:
    """The member that does best alone."""
    return min(members, key=lambda member: softmax_fit(member.ridge.held_out(targets), targets)[1])


def heavy(members: list[Member], targets: np.ndarray) -> list[tuple[Member, float]]:
    """The blend without the members that count for little."""
    weights = blend(members, targets)[1] if len(members) > 1 else np.ones(1)
    weights = np.where(weights >= DEFAULTS.least_weight, weights, 0)
    return [pair for pair in zip(members, weights / weights.sum(), strict=True) if pair[1]]


class Committee:
    """Builds the members for one training set."""

    def __init__(self, X: Rows, views: Views, settings: Settings):
        self._settings = settings
        self.X, self.groups, self._views = X, twin_groups(X), list[View]()
        self._measure = lru_cache(1)(self._measured)
        self._narrow = X.shape[1] <= MOST_DIMENSIONS
        # In many dimensions all distances are alike, and a narrow kernel sees only itself.
        many = views.reduced.matrix is not None and views.reduced.matrix.shape[1] > MOST_DIMENSIONS
        kernels = settings.wide, settings.broad if many else settings.narrow
        self.members = [self._member(views.reduced, kernel) for kernel in kernels]
        if views.weighted is not None:
            if not self._narrow and views.plain.matrix is None:
                self.members.append(self._member(views.plain, settings.broad))
            self.members.append(self._member(views.weighted, settings.weighted))

    def _measured(self, number: int) -> tuple[Rows, np.ndarray, float]:
        rows = self._views[number](self.X)
        return rows, squared_distances(rows), median_squared_distance(rows)

    def _member(self, view: View, kernel: Kernel) -> Member:
        width, ridge, laplace = kernel
        if not any(view is known for known in self._views):
            self._views.append(view)
        rows, distances, median = self._measure([view is v for v in self._views].index(True))
        return Member(
            view, ExactRidge(rows, distances, width / median, ridge, self.groups, laplace)
        )

    def learned_members(self, targets: np.ndarray) -> list[Member]:
        """Members in a learned metric. Wide data get none: there it fits the noise."""
        source = self.members[-1]
        if not (self._narrow and source.ridge.laplace):
            return []
        view = learned_view(source.view, source.ridge, targets)
        return [self._member(view, kernel) for kernel in self._settings.learned]
