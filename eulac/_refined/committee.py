"""Kernel ridge models in several views, blended by their leave-one-out scores."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from scipy import optimize

from .._core.labels import one_hot
from .._core.rows import Rows, twin_groups
from .._kernels.distances import median_squared_distance, squared_distances
from .._kernels.ridge import ExactRidge
from .decision import Function
from .settings import DEFAULTS, Kernel, Settings
from .views import MOST_DIMENSIONS, View, learned_view, plain_views, weighted_view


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
    design = np.column_stack([(own * emphasis).ravel() for own in scores])
    weights = optimize.nnls(design, (targets * emphasis).ravel())[0] + 1e-12
    weights /= weights.sum()
    return np.tensordot(weights, scores, 1), weights


def functions(members: list[Member], weights: np.ndarray, targets: np.ndarray) -> list[Function]:
    """The fitted blend, without the members that count for little."""
    weights = np.where(weights >= DEFAULTS.least_weight, weights, 0)
    return [
        (member.view, member.ridge.expansion(targets * weight))
        for member, weight in zip(members, weights / weights.sum(), strict=True)
        if weight
    ]


class Committee:
    """Builds the members for one training set."""

    def __init__(self, X: Rows, codes: np.ndarray, seed: int, settings: Settings):
        self._settings = settings
        self.X, self.groups, self._views = X, twin_groups(X), list[View]()
        self._measure = lru_cache(2)(self._measured)
        self._narrow = X.shape[1] <= MOST_DIMENSIONS
        targets = one_hot(codes, codes.max() + 1)

        candidates = [
            (v, self._member(v.reduced(X, seed), settings.wide_scout)) for v in plain_views(X)
        ]
        self.plain, scout = min(
            candidates, key=lambda pair: ((pair[1].ridge.held_out(targets) - targets) ** 2).sum()
        )
        self.scouts = [scout, self._member(scout.view, settings.narrow_scout)]
        self.members = [
            self._member(scout.view, settings.wide),
            self._member(scout.view, settings.narrow),
        ]
        if settings.several_views:
            weighted = weighted_view(X, codes, self.plain, seed)
            self.scouts.append(self._member(weighted, settings.weighted_scout))
            if not self._narrow:
                self.members.append(self._member(self.plain, settings.wide))
            self.members.append(self._member(weighted, settings.weighted))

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
