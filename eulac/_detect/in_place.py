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
    gain: float  # the lesser of theirs
    proven: bool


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
    spaces = (Viewed(rows, view).whole() for view in (views.graph, views.reduced))
    features, class_scores = kernel_features(*spaces, codes, twins, settings, rng)

    evidence = _evidence(rows, codes, twins, features, class_scores, settings, rng)
    found = _weighed(evidence, codes, twins, shifted, evidence.settings)
    fit, shares, proven = found.fit, found.shares, found.proven
    visible = interval.visibility(evidence.votes, codes, settings)
    grown = () if proven else _may_have_grown(found, codes, settings)

    log_odds, is_new = fit.log_odds, proven or fit.apart
    if theta is not None:
        log_odds = with_share(log_odds, hidden, 1 - theta)
    elif not is_new:
        gain = np.clip(found.gain if grown else fit.gain, 0, 20)
        most = settings.unproven_share * np.exp(gain / settings.unproven_gain)
        log_odds = with_share(log_odds, hidden, min(fit.chances(hidden).mean() + 1e-12, most))
    ratios = shares.ratios if proven else shares.ratios_if_none
    return InPlace(
        detector=evidence.detector,
        reason=evidence.reason,
        rows=sample,
        codes=codes,
        log_odds=log_odds,
        class_scores=class_scores,
        interval=interval.ends(fit, evidence.fit, hidden, visible, proven, settings),
        detection_limit=interval.detection_limit(hidden, visible, settings),
        may_have_grown=grown,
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
    if clean and fit.gain > 2 * settings.significant_gain and with_forest.gain < needed:
        return Evidence(features, votes, fit, settings, "Trees add little to what the kernels see.")
    faint = tuple(settings.faint_kernels * weight for weight in settings.kernel_weights)
    leading = settings._replace(kernel_weights=faint, weights_with_forest=1.0)
    alone = fit_mixture(both, hidden, twins, leading)
    if alone.gain > max(with_forest.gain, 2 * settings.significant_gain):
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
    walks = evidence.features[:, NOVELTY_FEATURES.index("short walk")]
    weights = twin_weights(hidden, twins)

    def tested(fit: MixtureFit) -> Weighed:
        shares = fit_shares(codes, places, fit.log_odds, walks, weights, settings)
        gain = min(fit.gain, shares.gain) if settings.uses("shares_test") else fit.gain
        needed = settings.gain_if_apart if fit.apart else settings.significant_gain
        return Weighed(fit, shares, gain, bool(gain > needed))

    by_class = fit_mixture(evidence.features, hidden, twins, settings, places)
    gained = 2 * (by_class.likelihood - evidence.fit.likelihood) / settings.dependence
    if shifted or stats.chi2.sf(gained, max(len(sizes) - 1, 1)) < settings.shift_chance:
        return tested(by_class)
    common = tested(evidence.fit)
    # Suspects that other shares explain are a sign of those, and may hide a new class.
    is_explained = not common.proven and common.fit.gain > 2 * settings.significant_gain
    return tested(by_class) if is_explained else common


def _places(votes: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """Each row's likeliest class, with small ones lifted.

    A class that wins none of its labelled rows is left out, or it would take any new class.
    """
    own = codes[codes >= 0]
    votes = votes / np.sqrt(np.bincount(own), dtype=np.float32)
    votes[:, np.bincount(own, votes[codes >= 0].argmax(axis=1) == own) == 0] = -1
    return votes.argmax(axis=1)


def _may_have_grown(found: Weighed, codes: np.ndarray, settings: Settings) -> tuple[int, ...]:
    """The classes to which the test of the shares gives suspects that the mixture is sure of."""
    if found.fit.gain <= 2 * settings.significant_gain:
        return ()
    grown = (found.shares.ratios_if_none - found.shares.ratios) * np.bincount(codes[codes >= 0])
    if grown.max() < found.fit.chances(codes < 0).sum() / 2:
        return ()
    return tuple(np.flatnonzero(grown > grown.max() / 2).tolist())
