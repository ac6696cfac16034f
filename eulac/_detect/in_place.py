"""The detectors for known classes that lie where they did: kernels, and a forest beside them."""

from dataclasses import dataclass

import numpy as np
from scipy import stats

from .._core.rows import Rows, subsample, twin_groups
from .._geometry.choice import choose_views
from .._geometry.views import Viewed, dense_if_narrow
from . import forest as trees
from . import interval
from .detection import BOTH, FOREST, KERNELS, InPlace
from .features import NOVELTY_FEATURES, kernel_features
from .mixture import MixtureFit, fit_mixture, twin_weights, with_share
from .settings import Settings
from .shares import SharesFit, fit_shares


@dataclass
class Evidence:
    """One detector's view of the rows."""

    features: np.ndarray
    votes: np.ndarray  # for each known class, from the labelled rows alone; they sum to 1
    fit: MixtureFit  # in which all classes have one ratio of unlabelled rows
    settings: Settings  # with the weights that this detector starts from
    reason: str
    forest: trees.Forest | None = None
    detector: str = KERNELS


@dataclass
class Weighed:
    fit: MixtureFit
    shares: SharesFit
    proven: bool  # by both
    is_disputed: bool  # the mixture is sure of a new class, and a known one's growth fits too


def detect_in_place(
    X: Rows,
    codes: np.ndarray,
    theta: float | None,
    shifted: bool,
    exact: bool,
    settings: Settings,
    rng: np.random.Generator,
) -> InPlace:
    """``theta`` is the known share, if given. Shares may differ even if not said to be ``shifted``.

    Unless it is ``exact``, the fit chooses its views on a pilot, and judges a larger sample.
    """
    sample = subsample(codes, len(codes) if exact else settings.graph_rows, rng)
    rows, codes = X if len(sample) == len(codes) else X[sample], codes[sample]
    pilot = subsample(codes, len(codes) if exact else settings.pilot_rows, rng)
    parts = settings.uses("several_views"), settings.uses("learned_metric")
    views = choose_views(dense_if_narrow(rows[pilot]), codes[pilot], settings.teacher, *parts, rng)
    twins, hidden = twin_groups(rows), codes < 0
    learned, plain = (Viewed(rows, view).whole() for view in (views.graph, views.reduced))
    features, class_scores = kernel_features(learned, plain, codes, twins, settings, rng)

    evidence = _evidence(rows, codes, twins, features, class_scores, settings, rng)
    found = _weighed(evidence, codes, twins, shifted, evidence.settings)
    fit, shares, proven = found.fit, found.shares, found.proven
    visible = interval.visibility(evidence.votes, codes, settings)

    log_odds, is_new = fit.log_odds, proven or fit.apart or found.is_disputed
    if theta is not None:
        log_odds = with_share(log_odds, hidden, 1 - theta)
    elif not is_new:
        gain = np.clip(fit.gain, 0, settings.sure_gain)
        most = settings.unproven_share * np.exp(gain / settings.unproven_gain)
        log_odds = with_share(log_odds, hidden, min(fit.chances(hidden).mean() + 1e-12, most))
    ratios = shares.ratios if is_new else shares.ratios_if_none
    return InPlace(
        detector=evidence.detector,
        reason=evidence.reason,
        rows=sample,
        codes=codes,
        log_odds=log_odds,
        class_scores=class_scores,
        interval=interval.ends(fit, evidence.fit, hidden, visible, proven, settings),
        detection_limit=interval.detection_limit(hidden, visible, settings),
        may_have_grown=tuple(shares.grown.tolist()) if found.is_disputed else (),
        views=views,
        pilot=pilot,
        twins=twins,
        forest=evidence.forest,
        error=fit.error if theta is None and is_new else 0.0,
        proven=is_new if theta is None else theta < 1,
        class_ratios=None if fit is evidence.fit else ratios,
    )


def _evidence(
    X: Rows,
    codes: np.ndarray,
    twins: np.ndarray,
    features: np.ndarray,
    class_scores: np.ndarray,
    settings: Settings,
    rng: np.random.Generator,
) -> Evidence:
    """The kernels' ``features``, the forest's or both, by their gain in likelihood."""
    hidden, votes = codes < 0, _normalised(class_scores)
    fit, rng = fit_mixture(features, hidden, twins, settings), rng.spawn(1)[0]
    if not (settings.uses("forest") and trees.suits(X, codes, class_scores, settings, rng)):
        return Evidence(
            features, votes, fit, settings, "Trees do not suit rows or classes like these."
        )
    forest, own = trees.grow(X, codes, twins, settings, rng)
    votes = (votes + _normalised(own[:, :-1])) / 2
    both = np.hstack([features, trees.forest_features(own, hidden)])
    with_forest = fit_mixture(both, hidden, twins, settings)
    needed = (1 + settings.min_forest_gain) * fit.gain + settings.significant_gain
    clean = interval.visibility(votes, codes, settings) > settings.clean_visibility
    if clean and fit.gain > settings.sure_gain and with_forest.gain < needed:
        return Evidence(features, votes, fit, settings, "Trees add little to what the kernels see.")
    faint = tuple(settings.faint_kernels * weight for weight in settings.kernel_weights)
    leading = settings._replace(kernel_weights=faint, weights_with_forest=1.0)
    alone = fit_mixture(both, hidden, twins, leading)
    if alone.gain > max(with_forest.gain, settings.sure_gain):
        reason = "Trees see what distances miss, as in mixed or noisy columns."
        return Evidence(both, votes, alone, leading, reason, forest, FOREST)
    reason = "Neither sees clearly more than the other."
    return Evidence(both, votes, with_forest, settings, reason, forest, BOTH)


def _normalised(scores: np.ndarray) -> np.ndarray:
    scores = np.maximum(scores, 0) + np.float32(1e-9)
    return scores / scores.sum(axis=1, keepdims=True)


def _weighed(
    evidence: Evidence, codes: np.ndarray, twins: np.ndarray, shifted: bool, settings: Settings
) -> Weighed:
    """With one ratio for all classes where that holds up, as it is the more precise."""
    hidden, sizes = codes < 0, np.bincount(codes[codes >= 0])
    places = _places(evidence.votes, codes)
    walks = evidence.features[:, NOVELTY_FEATURES.index("long walk")]
    weights = twin_weights(hidden, twins)

    def tested(fit: MixtureFit, needed: float | None = None) -> Weighed:
        shares = fit_shares(codes, places, fit.log_odds, walks, weights, settings)
        gain = min(fit.gain, shares.gain) if settings.uses("shares_test") else fit.gain
        needed = needed or (settings.gain_if_apart if fit.apart else settings.significant_gain)
        disputed = gain <= needed and fit.gain > settings.sure_gain and len(shares.grown) > 0
        return Weighed(fit, shares, bool(gain > needed), bool(disputed))

    by_class = fit_mixture(evidence.features, hidden, twins, settings, places)
    gained = 2 * (by_class.likelihood - evidence.fit.likelihood) / settings.dependence
    if shifted or stats.chi2.sf(gained, max(len(sizes) - 1, 1)) < settings.shift_chance:
        return tested(by_class)
    common = tested(evidence.fit)
    if not common.is_disputed:
        return common
    # Other shares explain the suspects. If those lie in the classes that grew, that settles it,
    # and a second look may find a new class beside them. It needs more proof, being the second.
    chances = common.fit.chances(hidden)
    if chances @ np.isin(places[hidden], common.shares.grown) < settings.min_placed * chances.sum():
        return common
    return tested(by_class, settings.sure_gain)


def _places(votes: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """Each row's likeliest class, with small ones lifted.

    A class that wins none of its labelled rows is left out, or it would take any new class.
    """
    own = codes[codes >= 0]
    votes = votes / np.sqrt(np.bincount(own), dtype=np.float32)
    votes[:, np.bincount(own, votes[codes >= 0].argmax(axis=1) == own) == 0] = -1
    return votes.argmax(axis=1)
