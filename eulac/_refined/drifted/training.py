"""A fit under drift: survey a sample, then learn a function that judges any row alike."""

import numpy as np
from scipy import special

from ..._core.contract import novelty
from ..._core.labels import one_hot
from ..._core.rows import Rows, twin_groups
from ..._drift.sample import as_floats, drawn
from ..._kernels.distances import median_squared_distance, squared_distances
from ..._kernels.ridge import ExactRidge
from ..calibration import Calibration
from ..decision import Decision, Fit
from . import settings
from .surveying import survey
from .verdict import interval, log_odds, with_share


def train_drifted(
    X: Rows, codes: np.ndarray, theta: float | None, apart: bool, rng: np.random.Generator
) -> Fit | None:
    """``theta`` is the known classes' share, if it is given.

    Samples that are ``apart`` may also have no class in common. If that is likelier, it gives None.
    """
    sample = drawn(codes, settings.MOST_ROWS, rng, even_classes=True)
    sample = sample[np.argsort(codes[sample] < 0, kind="stable")]
    rows, known = as_floats(X[sample]), codes[sample][codes[sample] >= 0]
    found = survey(rows, known)
    odds = log_odds(found.signs)
    if apart and theta is None and found.is_unexplained:
        return None
    odds = odds if theta is None else with_share(odds, 1 - theta)

    gamma = settings.FINAL.width / median_squared_distance(found.points)
    ridge = ExactRidge(
        found.points,
        squared_distances(found.points),
        gamma,
        settings.FINAL.ridge,
        twin_groups(found.points),
        settings.FINAL.laplace,
    )
    targets = _self_train(ridge, known, found.names, odds)
    function = found.view, ridge.expansion(targets)
    decision = Decision.build([function], targets.sum(axis=0), found.view, rows)

    scores, remoteness = decision.evaluate(X)
    scores[sample], remoteness[sample] = 2 * decision.lift * ridge.held_out(targets) - 1, 0
    novelties = np.where(remoteness > 1, decision.novelty_bound, novelty(scores))
    answers = np.where(novelties > 0, -1, scores[:, :-1].argmax(axis=1))
    shares = np.bincount(answers[codes < 0] + 1, minlength=known.max() + 2)[1:] / np.sum(codes < 0)
    if theta is not None:
        shares = theta * (shares + 1e-9) / (shares + 1e-9).sum()
    decision.calibration = Calibration.fit(scores[sample], codes[sample], special.expit(odds))
    low, high = interval(odds, shares.sum())
    low = 0.0 if apart and found.is_far else low
    return Fit(decision, shares, (low, high), answers, novelties)


def _self_train(
    ridge: ExactRidge, known: np.ndarray, first: np.ndarray, odds: np.ndarray
) -> np.ndarray:
    """K + 1 targets a row. The classes' names are refined; what is new stays as it was judged."""
    labels, names = one_hot(known, first.shape[1] + 1), first
    new = special.expit(2 * odds)[:, None]
    for _ in range(settings.FINAL_ROUNDS):
        named = special.softmax(settings.SHARPNESS * names, axis=1)
        targets = np.vstack([labels, np.hstack([(1 - new) * named, new])])
        scores = ridge.held_out(targets)[len(known) :, :-1]
        scores /= np.maximum(scores.clip(0).sum(axis=1, keepdims=True), 0.2)
        names = settings.FIRST_OPINION * first + (1 - settings.FIRST_OPINION) * scores
    # Hard names, or a known row torn between two classes would be outvoted by "new".
    named = one_hot(names.argmax(axis=1), first.shape[1])
    return np.vstack([labels, np.hstack([(1 - new) * named, new])])
