"""Self-training where the known classes are the same in both samples."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from .._core.contract import novelty
from .._core.labels import one_hot
from .._core.risk import class_counts
from .._core.rows import Rows, subsample, twin_groups
from .._kernels.landmarks import Landmarks
from .._kernels.ridge import LandmarkRidge
from .committee import Committee, Member, blend, functions
from .decision import Decision, Fit, summed
from .labelling import Labeller
from .settings import Settings
from .views import MOST_DIMENSIONS, Viewed


def train(
    X: Rows,
    codes: np.ndarray,
    given: np.ndarray | None,
    per_class: bool,
    landmarks: int | None,
    settings: Settings,
    rng: np.random.Generator,
    verbose: bool = False,
) -> Fit:
    """``given`` holds the classes' shares if known. With ``landmarks``, the rows are streamed."""
    pilot = subsample(codes, len(codes) if landmarks is None else settings.pilot_rows, rng)
    rows = X[pilot].astype(float)
    if sparse.issparse(rows) and rows.shape[1] <= MOST_DIMENSIONS:
        rows = rows.toarray()
    committee = Committee(rows, codes[pilot], int(rng.integers(2**31)), settings)
    labeller, members, targets = _self_train(committee, codes[pilot], given, per_class, settings)
    scores, weights = blend(members, targets)

    if landmarks is not None:
        # Start from the pilot's scores, which are out of sample on every row.
        on_pilot, scores = scores, summed(functions(members, weights, targets), X)
        scores[pilot] = on_pilot
        members = [_streamed(members[weights.argmax()], X, codes, landmarks, rng, verbose)]
        labeller, weights = replace(labeller, codes=codes), np.ones(1)
        for round_ in range(settings.streamed_rounds):
            scores = members[0].ridge.held_out(targets) if round_ else scores
            labeller.update(scores)
            targets = labeller.targets(scores)

    fitted = functions(members, weights, targets)
    decision = Decision.build(fitted, targets.sum(axis=0), committee.plain, rows)
    counts, shares = class_counts(codes, codes.max() + 1), labeller.shares
    scores = 2 * decision.lift * scores - 1
    return Fit(
        decision,
        shares if per_class else shares * counts / counts.sum(),
        labeller.interval(),
        np.where(novelty(scores) > 0, -1, scores.argmax(axis=1)),
        novelty(scores),
    )


def _self_train(
    committee: Committee,
    codes: np.ndarray,
    given: np.ndarray | None,
    per_class: bool,
    settings: Settings,
) -> tuple[Labeller, list[Member], np.ndarray]:
    members, sharpness, rounds = committee.members, settings.sharpness, settings.rounds
    scores = blend(committee.scouts, one_hot(codes, codes.max() + 2))[0]
    labeller = Labeller.start(scores, codes, per_class, given)
    # The first scores are small, as they are diluted by the unlabelled rows' zeros.
    dilution = 1 + labeller.shares.sum() * np.sum(codes < 0) / np.sum(codes >= 0)
    targets = labeller.targets(scores, sharpness and sharpness * dilution)
    for round_ in range(1, rounds):
        if settings.learns_metric and round_ == rounds // 2:
            members = members + committee.learned_members(targets)
        scores = blend(members, targets)[0]
        labeller.update(scores)
        targets = labeller.targets(scores, sharpness if round_ < rounds - 1 else None)
    return labeller, members, targets


def _streamed(
    member: Member, X: Rows, codes: np.ndarray, count: int, rng: np.random.Generator, verbose: bool
) -> Member:
    rows, exact = Viewed(X, member.view), member.ridge
    landmarks = Landmarks(rows[subsample(codes, count, rng)], exact.gamma, exact.laplace)
    ridge = LandmarkRidge(rows, landmarks, exact.ridge, twin_groups(X), rng, verbose)
    return Member(member.view, ridge)
