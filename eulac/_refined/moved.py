"""Self-training where the known classes have moved: a function that judges any row alike."""

import numpy as np
from scipy import special

from .._core.contract import novelty
from .._core.labels import one_hot
from .._core.rows import Rows, twin_groups
from .._detect import Moved, Settings
from .._drift.sample import as_floats
from .._kernels.distances import median_squared_distance, squared_distances
from .._kernels.ridge import ExactRidge
from .calibration import Calibration
from .decision import Decision, Fit


def train_moved(
    X: Rows, codes: np.ndarray, detection: Moved, theta: float | None, settings: Settings
) -> Fit:
    """``theta`` is the known classes' share, if it is given."""
    sample, found, hidden = detection.rows, detection.survey, detection.codes < 0
    rows, known, odds = as_floats(X[sample]), detection.codes[~hidden], detection.log_odds[hidden]
    (width, penalty, laplace), points = settings.moved, found.points
    gamma = width / median_squared_distance(points)
    ridge = ExactRidge(
        points, squared_distances(points), gamma, penalty, twin_groups(points), laplace
    )
    targets = _self_train(ridge, known, found.names, odds, settings)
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
    return Fit(decision, shares, answers, novelties)


def _self_train(
    ridge: ExactRidge, known: np.ndarray, first: np.ndarray, odds: np.ndarray, settings: Settings
) -> np.ndarray:
    """K + 1 targets a row. The classes' names are refined; what is new stays as it was judged."""
    labels, names = one_hot(known, first.shape[1] + 1), first
    new = special.expit(2 * odds)[:, None]
    for _ in range(settings.moved_rounds):
        named = special.softmax(settings.align_sharpness * names, axis=1)
        targets = np.vstack([labels, np.hstack([(1 - new) * named, new])])
        scores = ridge.held_out(targets)[len(known) :, :-1]
        scores /= np.maximum(scores.clip(0).sum(axis=1, keepdims=True), 0.2)
        names = settings.namer_weight * first + (1 - settings.namer_weight) * scores
    # Hard names, or a known row torn between two classes would be outvoted by "new".
    named = one_hot(names.argmax(axis=1), first.shape[1])
    return np.vstack([labels, np.hstack([(1 - new) * named, new])])
