"""Self-training where the known classes are the same in both samples."""

from functools import partial

import numpy as np
from scipy import sparse

from .._core.contract import novelty
from .._core.risk import class_counts
from .._core.rows import Rows, subsample, twin_groups
from ..theta._ratio import bounded, bounded_shares
from .boundary import MOST_STRANGENESS, Boundary
from .calibration import Calibration
from .choice import choose_views
from .committee import Member, best, blend, first_members, heavy, learned_members
from .decision import Decision, Fit
from .evidence import gather
from .interval import interval
from .labelling import Labeller
from .mixture import weigh
from .settings import Settings
from .streaming import absorb, streamed_member, with_suspects
from .views import MOST_DIMENSIONS, View, Viewed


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
    """``given`` holds the classes' shares if known. With ``landmarks``, the rows are streamed.

    A streamed fit chooses its view on a pilot, finds the new classes in a larger sample, and then
    learns from the other rows in one pass.
    """
    exact = landmarks is None
    sample = subsample(codes, len(codes) if exact else settings.graph_rows, rng)
    rows, own = X if len(sample) == len(codes) else X[sample], codes[sample]
    pilot = subsample(own, len(own) if exact else settings.pilot_rows, rng)
    views, groups = choose_views(_floats(rows[pilot]), own[pilot], settings, rng), twin_groups(rows)

    graph, reduced = Viewed(rows, views.graph), Viewed(rows, views.reduced)
    signs, class_scores = gather(graph.whole(), reduced.whole(), own, groups, rng)
    suspicion = weigh(signs, own < 0, groups, class_scores.argmax(axis=1) if per_class else None)
    labeller = Labeller.start(own, suspicion, None if given is None else given.sum())
    targets = labeller.first_targets(class_scores, settings.sharpness)
    del class_scores

    pilot = with_suspects(pilot, labeller)
    few = _floats(rows[pilot])
    members = first_members(few, views, targets[pilot], settings)
    learn = partial(learned_members, few, settings=settings)
    if landmarks is not None:
        members += learn(members, targets[pilot])
        members = [best(members, targets[pilot], own[pilot] >= 0)]
        members = [streamed_member(members[0], rows, groups, labeller, landmarks, rng, verbose)]
    for round_ in range(2, settings.rounds + 1):  # the first has given the targets
        last = round_ == settings.rounds
        if last and exact:
            members += learn(members, targets)
        targets = labeller.targets(blend(members, targets)[0], None if last else settings.sharpness)

    chosen, sizes = heavy(members, targets), targets.sum(axis=0, dtype=float)
    targets[:, -1] += labeller.opinion()
    decide = partial(_decide, chosen, targets, sizes, labeller, views.plain, rows, few)
    decision, scores = decide()
    novelties, best_known = np.empty(len(codes)), np.empty(len(codes), int)
    novelties[sample], best_known[sample] = novelty(scores), scores[:, :-1].argmax(axis=1)
    if len(rest := np.setdiff1d(np.arange(len(codes)), sample, assume_unique=True)):
        novelties[rest], best_known[rest] = absorb(
            members[0].ridge, decision, X, codes, rest, verbose
        )
        decision = decide()[0]

    answers = np.where(novelties > 0, -1, best_known)
    shares = _shares(codes, answers, given, per_class)
    limits = interval(suspicion, own < 0, min(1.0, float(shares.sum())))
    return Fit(decision, shares, limits, answers, novelties)


def _floats(rows: Rows) -> Rows:
    rows = rows.astype(float, copy=False)
    return rows.toarray() if sparse.issparse(rows) and rows.shape[1] <= MOST_DIMENSIONS else rows


def _decide(
    chosen: list[tuple[Member, float]],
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
    outputs = sum(m.ridge.held_out(targets) * float(weight) for m, weight in chosen)
    remoteness = decision.support[1].held_out_remoteness(Viewed(rows, plain))
    boundary = decision.boundary = Boundary.around(remoteness[labeller.codes >= 0])
    scores = decision.scores(np.asarray(outputs), remoteness)
    boundary.cut = labeller.final_cut(novelty(scores))
    scores[:, -1] -= boundary.cut
    decision.novelty_bound += MOST_STRANGENESS + abs(boundary.cut)
    decision.calibration = Calibration.fit(scores, labeller.codes, labeller.chances)
    return decision, scores


def _shares(
    codes: np.ndarray, answers: np.ndarray, given: np.ndarray | None, per_class: bool
) -> np.ndarray:
    """Each known class's share of the unlabelled rows."""
    counts = class_counts(codes, codes.max() + 1)
    if given is not None:
        return given if per_class else given.sum() * counts / counts.sum()
    answers = answers[codes < 0]
    if per_class:
        return bounded_shares(class_counts(answers, len(counts)) / len(answers))
    return bounded(float(np.mean(answers >= 0))) * counts / counts.sum()
