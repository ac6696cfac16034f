"""The parts of a fit that only many rows need."""

import numpy as np

from .._core.contract import novelty
from .._core.labels import one_hot
from .._core.rows import Rows, map_blocks, subsample
from .._geometry.views import Viewed
from .._kernels.landmarks import MOST_EXACT_ROWS, Landmarks, index_blocks
from .._kernels.ridge import LandmarkRidge
from .committee import Member
from .decision import Decision
from .labelling import Labeller

SUSPECT_SHARE = 0.05


def eased_count(rows: int) -> int:
    """As many landmarks as cost what the largest exact fit does, so that accuracy has no step."""
    return round(MOST_EXACT_ROWS * (MOST_EXACT_ROWS / rows) ** 0.5)


def with_suspects(chosen: np.ndarray, labeller: Labeller) -> np.ndarray:
    """Adds the likeliest new rows to a uniform choice, which would miss a rare class."""
    hidden = np.flatnonzero(labeller.codes < 0)
    ranked = hidden[np.argsort(-labeller.log_odds[hidden])]
    return np.union1d(chosen, ranked[: round(SUSPECT_SHARE * len(chosen))])


def streamed_member(
    member: Member,
    X: Rows,
    groups: np.ndarray,
    labeller: Labeller,
    count: int,
    rng: np.random.Generator,
    verbose: bool,
) -> Member:
    """The member's view and kernel, on about ``count`` landmarks."""
    rows, exact = Viewed(X, member.view), member.ridge
    uniform = subsample(labeller.codes, round(count / (1 + SUSPECT_SHARE)), rng)
    landmarks = Landmarks(rows[with_suspects(uniform, labeller)], exact.gamma, exact.laplace)
    return Member(member.view, LandmarkRidge(rows, landmarks, exact.ridge, groups, verbose))


def absorb(
    ridge: LandmarkRidge,
    decision: Decision,
    X: Rows,
    codes: np.ndarray,
    rest: np.ndarray,
    verbose: bool,
) -> tuple[np.ndarray, np.ndarray]:
    """Adds further rows to the ridge, labelled by its own decision where their label is hidden.

    Returns their novelties and best known classes. Nothing of size rows × classes is kept.
    """
    ((view, function),) = decision.functions

    def of_block(block: np.ndarray) -> tuple[np.ndarray, ...]:
        kernel, own = ridge.landmarks.basis(view(X[block])), codes[block]
        outputs = kernel @ function.coef
        scores = decision.scores(X[block], outputs, decision.remoteness(X[block]))
        novelties, best = novelty(scores), scores[:, :-1].argmax(axis=1)
        targets = one_hot(
            np.where(own >= 0, own, np.where(novelties > 0, -1, best)), scores.shape[1]
        )
        # The last output holds the detector's odds, which only the sample has.
        targets[:, -1] = outputs[:, -1]
        return kernel.T @ kernel, kernel.T @ targets, novelties, best

    gram, sums, answers = 0, 0, []
    progress = "Other rows" if verbose else None
    for more_gram, more_sums, *found in map_blocks(of_block, list(index_blocks(rest)), progress):
        gram, sums = gram + more_gram, sums + more_sums
        answers.append(found)
    ridge.absorb(np.asarray(gram), np.asarray(sums))
    novelties, best = map(np.concatenate, zip(*answers, strict=True))
    return novelties, best
