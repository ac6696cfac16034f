"""The estimator."""

from collections.abc import Mapping
from dataclasses import replace
from functools import reduce
from typing import Any, ClassVar

import numpy as np
from scipy import sparse

from .._core.labels import one_hot
from .._core.risk import class_counts
from .._core.rows import Rows, subsample, twin_groups
from .._kernels.classifier import KernelClassifier
from .._kernels.distances import median_squared_distance
from .._kernels.expansion import Expansion
from .._kernels.landmarks import N_COMPONENTS, Landmarks, landmark_count
from .._kernels.ridge import LandmarkRidge
from ..theta._shares import known_shares
from .assumption import warn_if_violated
from .committee import Committee, Member, blend
from .labelling import Labeller
from .views import MOST_DIMENSIONS, View, Viewed

PILOT_ROWS = 3000
STREAMED_ROUNDS = 4
LEAST_WEIGHT = 0.02
SMALL_CLASS_POWER = 0.1


class RefinedEULAC(KernelClassifier):
    """Estimate θ, label the unlabelled rows in that proportion, refit, and repeat.

    The model is a blend of kernel ridge regressions in several views of the features. Each step
    uses leave-one-out scores, so no row votes on its own label. This is self-training: it is more
    accurate than ``EULAC``, but the paper's theorems do not cover it. It needs no tuning and no
    scaling, and warns with ``eulac.AssumptionWarning`` when the data contradict its assumption.

    Parameters
    ----------
    theta : "auto", float, mapping from class to share, or estimator
        The known classes' share of the unlabelled rows. "auto" estimates it in each round.
    prior_shift : bool
        Let the known classes' shares differ between labelled and unlabelled rows.
    unlabelled, augmented_label : label
        The marker of a hidden label in y, and the answer for a new class.
    random_state : int or None
    n_components : "auto", int or None
        The number of landmarks, or None for the exact solution. "auto" is exact up to 4000 rows.
    verbose : bool
        Show progress while streaming.

    Attributes
    ----------
    classes_ : array of shape (K + 1,)
        The known classes, then the augmented label; so it is not sorted.
    theta_ : float
    theta_interval_ : (float, float)
        A 95% interval for sampling error. New classes that overlap known ones push θ up, which
        it does not allow for. It has no width unless ``theta`` is "auto".
    class_shares_ : array of shape (K,)
        Each known class's share of the unlabelled rows. They sum to ``theta_``.

    Examples
    --------
    >>> from sklearn.datasets import make_blobs
    >>> X, y = make_blobs(600, centers=[[0, 0], [8, 0], [0, 8]], random_state=0)
    >>> y[(y == 2) | (np.arange(600) >= 300)] = -1
    >>> RefinedEULAC(random_state=0).fit(X, y).predict([[0, 0], [8, 0], [0, 8]]).tolist()
    [0, 1, -1]
    """

    _parameter_constraints: ClassVar[dict] = {
        "prior_shift": ["boolean"],
        "n_components": N_COMPONENTS,
    }
    # Not arguments, as one set of defaults serves all data. The ablation overrides them.
    _rounds: ClassVar[int] = 10
    _sharpness: ClassVar[float | None] = 7.0
    _several_views: ClassVar[bool] = True
    _learns_metric: ClassVar[bool] = True

    def __init__(
        self,
        theta: Any = "auto",
        prior_shift: bool = False,
        unlabelled: Any = -1,
        augmented_label: Any = -1,
        random_state: Any = None,
        n_components: int | str | None = "auto",
        verbose: bool = False,
    ):
        self.theta = theta
        self.prior_shift = prior_shift
        self.unlabelled = unlabelled
        self.augmented_label = augmented_label
        self.random_state = random_state
        self.n_components = n_components
        self.verbose = verbose

    def _fit(self, X: Rows, codes: np.ndarray, rng: np.random.Generator) -> None:
        count, known = landmark_count(self.n_components, X, 10), self.classes_[:-1]
        given = None
        if not (isinstance(self.theta, str) and self.theta == "auto"):
            given = known_shares(self.theta, X, codes, known, rng, self.prior_shift)

        pilot = subsample(codes, len(codes) if count is None else PILOT_ROWS, rng)
        rows = X[pilot].astype(float)
        if sparse.issparse(rows) and rows.shape[1] <= MOST_DIMENSIONS:
            rows = rows.toarray()
        committee = Committee(rows, codes[pilot], int(rng.integers(2**31)), self._several_views)
        labeller, members, weights, scores, targets = self._self_train(
            committee, codes[pilot], given
        )

        if count is not None:
            # Start from the pilot's scores, which are out of sample on every row.
            on_pilot, scores = scores, _blended(_functions(members, weights, targets), X)
            scores[pilot] = on_pilot
            members = [self._streamed(members[weights.argmax()], X, codes, count, rng)]
            labeller, weights = replace(labeller, codes=codes), np.ones(1)
            for round_ in range(STREAMED_ROUNDS):
                scores = members[0].ridge.held_out(targets) if round_ else scores
                labeller.update(scores)
                targets = labeller.targets(scores)

        self._functions = _functions(members, weights, targets)
        # A class of a few rows is outvoted by its neighbours unless its score is lifted a little.
        sizes = targets.sum(axis=0)
        self._lift = np.append((sizes.max() / sizes[:-1]) ** SMALL_CLASS_POWER, 1)
        norms = sum(function.norms for _, function in self._functions)
        self._novelty_bound = 4 * float(np.max(norms * self._lift))
        plain = committee.plain(rows)
        self._support = (
            committee.plain,
            Expansion.build(plain, 2 / median_squared_distance(plain), np.empty((len(pilot), 0))),
        )

        counts, shares = class_counts(codes, len(known)), labeller.shares
        self.class_shares_ = shares if labeller.per_class else shares * counts / counts.sum()
        self.theta_ = min(1.0, round(float(shares.sum()), 12))
        self.theta_interval_ = labeller.interval() if given is None else (self.theta_, self.theta_)
        distinct = np.unique([committee.groups, codes[pilot]], axis=1, return_index=True)[1]
        warn_if_violated(
            committee.scouts[0].ridge.X[distinct],
            codes[pilot][distinct],
            self.class_shares_,
            known,
            labeller.per_class,
        )

    def _self_train(
        self, committee: Committee, codes: np.ndarray, given: np.ndarray | None
    ) -> tuple[Labeller, list[Member], np.ndarray, np.ndarray, np.ndarray]:
        members, sharpness = committee.members, self._sharpness
        scores = blend(committee.scouts, one_hot(codes, len(self.classes_)))[0]
        per_class = self.prior_shift or isinstance(self.theta, Mapping)
        labeller = Labeller.start(scores, codes, per_class, given)
        # The first scores are small, as they are diluted by the unlabelled rows' zeros.
        dilution = 1 + labeller.shares.sum() * np.sum(codes < 0) / np.sum(codes >= 0)
        targets = labeller.targets(scores, sharpness and sharpness * dilution)
        for round_ in range(1, self._rounds):
            if self._learns_metric and round_ == self._rounds // 2:
                members = members + committee.learned_members(targets)
            scores = blend(members, targets)[0]
            labeller.update(scores)
            targets = labeller.targets(scores, sharpness if round_ < self._rounds - 1 else None)
        scores, weights = blend(members, targets)
        return labeller, members, weights, scores, targets

    def _streamed(
        self, member: Member, X: Rows, codes: np.ndarray, count: int, rng: np.random.Generator
    ) -> Member:
        rows, exact = Viewed(X, member.view), member.ridge
        landmarks = Landmarks(rows[subsample(codes, count, rng)], exact.gamma, exact.laplace)
        ridge = LandmarkRidge(rows, landmarks, exact.ridge, twin_groups(X), rng, self.verbose)
        return Member(member.view, ridge)

    def _evaluate(self, X: Rows) -> tuple[np.ndarray, np.ndarray]:
        view, support = self._support
        scores = 2 * self._lift * _blended(self._functions, X) - 1  # EULAC's scale
        return scores, support.evaluate(Viewed(X, view))[1]


def _functions(
    members: list[Member], weights: np.ndarray, targets: np.ndarray
) -> list[tuple[View, Expansion]]:
    weights = np.where(weights >= LEAST_WEIGHT, weights, 0)
    return [
        (member.view, member.ridge.expansion(targets * weight))
        for member, weight in zip(members, weights / weights.sum(), strict=True)
        if weight
    ]


def _blended(functions: list[tuple[View, Expansion]], X: Rows) -> np.ndarray:
    return reduce(np.add, (function.evaluate(Viewed(X, view))[0] for view, function in functions))
