"""Self-training where the known classes are the same in both samples."""

from functools import partial

import numpy as np

from .._core.contract import novelty
from .._core.risk import class_counts
from .._core.rows import Rows
from .._detect import InPlace, Settings
from .._detect.forest import Forest
from .._geometry.views import View, Viewed, dense_if_narrow
from ..theta._ratio import bounded, bounded_shares
from .boundary import MOST_STRANGENESS, Boundary
from .calibration import Calibration
from .committee import Member, best, blend, first_members, heavy, learned_members
from .decision import Decision, Fit
from .labelling import Labeller
from .streaming import absorb, streamed_member, with_suspects


def train(
    X: Rows,
    codes: np.ndarray,
    found: InPlace,
    given: np.ndarray | None,
    per_class: bool,
    landmarks: int | None,
    settings: Settings,
    rng: np.random.Generator,
    verbose: bool = False,
) -> Fit:
    """``given`` holds the classes' shares if known. With ``landmarks``, the rows are streamed.

    A streamed fit learns from the rows that the detector judged, then from the others in one pass.
    """
    exact, sample, own, views = landmarks is None, found.rows, found.codes, found.views
    rows, labeller = X if len(sample) == len(codes) else X[sample], Labeller.start(found, settings)
    sharpness = settings.sharpness if settings.uses("soft_labels") else None
    rounds = settings.rounds if settings.uses("self_training") else 1
    targets = labeller.first_targets(found.class_scores, found.class_ratios, sharpness)

    pilot = with_suspects(found.pilot, labeller)
    few = dense_if_narrow(rows[pilot])
    members = first_members(few, views, targets[pilot], settings)
    learn = partial(learned_members, few, settings=settings)
    if landmarks is not None:
        members += learn(members, targets[pilot])
        members = [best(members, targets[pilot], own[pilot] >= 0)]
        members = [
            streamed_member(members[0], rows, found.twins, labeller, landmarks, rng, verbose)
        ]
    for round_ in range(2, rounds + 1):  # the first has given the targets
        last = round_ == rounds
        if last and exact:
            members += learn(members, targets)
        targets = labeller.targets(blend(members, targets)[0], None if last else sharpness)

    chosen, sizes = heavy(members, targets), targets.sum(axis=0, dtype=float)
    targets[:, -1] += settings.odds_weight * labeller.odds_target()
    carried = settings.trust[found.detector].carried * labeller.relative_odds
    forest = found.forest and found.forest.carrying(rows, carried)
    decide = partial(_decide, chosen, forest, targets, sizes, labeller, views.plain, rows, few)
    decision, scores = decide()
    novelties, best_known = np.empty(len(codes)), np.empty(len(codes), int)
    novelties[sample], best_known[sample] = novelty(scores), scores[:, :-1].argmax(axis=1)
    if len(rest := np.setdiff1d(np.arange(len(codes)), sample, assume_unique=True)):
        novelties[rest], best_known[rest] = absorb(
            members[0].ridge, decision, X, codes, rest, verbose
        )
        decision = decide()[0]

    answers = np.where(novelties > 0, -1, best_known)
    shares = _shares(codes, answers, given, per_class or found.class_ratios is not None)
    return Fit(decision, shares, answers, novelties)


def _decide(
    chosen: list[tuple[Member, float]],
    forest: Forest | None,
    targets: np.ndarray,
    sizes: np.ndarray,
    labeller: Labeller,
    plain: View,
    rows: Rows,
    support: Rows,
) -> tuple[Decision, np.ndarray]:
    """The fitted rule, and its leave-one-out scores."""
    functions = [(m.view, m.ridge.expansion(targets * float(weight))) for m, weight in chosen]
    decision = Decision.build(functions, sizes, plain, support)
    decision.forest = forest
    outputs = sum(m.ridge.held_out(targets) * float(weight) for m, weight in chosen)
    remoteness = decision.support[1].held_out_remoteness(Viewed(rows, plain))
    boundary = decision.boundary = Boundary.around(remoteness[labeller.codes >= 0])
    scores = decision.scores(rows, np.asarray(outputs), remoteness)
    boundary.cut = labeller.final_cut(novelty(scores))
    scores[:, -1] -= boundary.cut
    decision.novelty_bound += (
        MOST_STRANGENESS + abs(boundary.cut) + (float(forest.values.max()) if forest else 0)
    )
    decision.calibration = Calibration.fit(scores, labeller.codes, labeller.chances)
    return decision, scores


def _shares(
    codes: np.ndarray, answers: np.ndarray, given: np.ndarray | None, per_class: bool
) -> np.ndarray:
    """Each known class's share of the unlabelled rows."""
    counts = class_counts(codes, codes.max() + 1)
    if given is not None:
        return given
    answers = answers[codes < 0]
    if per_class:
        return bounded_shares(class_counts(answers, len(counts)) / len(answers))
    return bounded(float(np.mean(answers >= 0))) * counts / counts.sum()
