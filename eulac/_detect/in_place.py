"""The detectors for known classes that lie where they did: kernels, and a forest beside them."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy import stats

from .._core.rows import Rows, subsample, twin_groups
from .._geometry.choice import choose_views
from .._geometry.views import Viewed, dense_if_narrow
from . import forest as trees
from . import interval
from .detection import Doubt, InPlace
from .features import kernel_features
from .mixture import MixtureFit, fit_mixture, twin_weights, with_share
from .settings import Settings
from .shares import SharesFit, fit_shares, lone_growth

UNPROVEN_GAIN = 2.5  # for which the share called new may grow e-fold while nothing is proven


@dataclass
class _Evidence:
    """One detector's mixtures: with one ratio of unlabelled rows, and with one for each class."""

    common: MixtureFit
    by_class: MixtureFit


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

    forest, votes = None, _normalised(class_scores)
    forest_rng = np.random.default_rng(rng.bit_generator.state["state"]["state"] % 2**63)
    if settings.uses("forest") and trees.suits(rows, codes, class_scores, settings, forest_rng):
        forest, own = trees.grow(rows, codes, twins, settings, forest_rng)
        features = np.hstack([features, trees.forest_features(own, hidden)])
        votes = (votes + _normalised(own[:, :-1])) / 2
    sizes = np.bincount(codes[~hidden])
    places = (votes / np.sqrt(sizes, dtype=np.float32)).argmax(axis=1)

    mixture = partial(fit_mixture, hidden=hidden, twins=twins, settings=settings)
    kernels = features[:, : len(settings.kernel_weights)]
    common, reason = mixture(kernels), "Trees tell the known classes apart less well on such rows."
    if forest is not None:
        both = mixture(features)
        needed = (1 + settings.min_forest_gain) * common.gain + settings.significant_gain
        if common.gain > 2 * settings.significant_gain and both.gain < needed:
            forest, features, reason = None, kernels, "Trees add little to what the kernels see."
        else:
            common, reason = both, "Trees see what distances miss in mixed or noisy columns."
    by_class = mixture(features, classes=places)
    gained = 2 * (by_class.likelihood - common.likelihood) / settings.dependence
    shifted = shifted or stats.chi2.sf(gained, max(len(sizes) - 1, 1)) < settings.shift_chance
    fit = by_class if shifted else common

    shares = fit_shares(codes, places, fit.log_odds, twin_weights(hidden, twins), settings)
    gain = min(fit.gain, shares.gain) if settings.uses("shares_test") else fit.gain
    proven = gain > settings.significant_gain - fit.apart * settings.significant_gain / 3
    visible = interval.visibility(votes, codes, settings) if settings.uses("visibility") else 1.0
    low = interval.lower_end(fit, hidden, settings) if proven else 0.0
    # Beside a new class, a class that seems to have grown may well hold more of it.
    rivals = [fit, common] if proven else [fit]
    high = max(interval.upper_end(own, hidden, visible, proven, settings) for own in rivals)
    growth, doubts = _growth(fit, shares, codes, places, proven, visible, settings)

    log_odds, ratios = fit.log_odds, shares.ratios if proven else shares.ratios_if_none
    if theta is not None:
        log_odds = with_share(log_odds, hidden, 1 - theta)
    elif not (proven or fit.apart):
        most = settings.unproven_share * np.exp(
            np.clip(gain if doubts else fit.gain, 0, 20) / UNPROVEN_GAIN
        )
        log_odds = with_share(log_odds, hidden, min(fit.chances(hidden).mean() + 1e-12, most))
    return InPlace(
        detector="kernels" if forest is None else "kernels and forest",
        reason=reason,
        rows=sample,
        codes=codes,
        log_odds=log_odds,
        class_scores=class_scores,
        interval=(low, min(1.0, high + growth)),
        detection_limit=interval.detection_limit(hidden, visible, settings),
        doubts=doubts,
        views=views,
        pilot=pilot,
        twins=twins,
        forest=forest,
        error=fit.error if theta is None and (proven or fit.apart) else 0.0,
        proven=proven or fit.apart if theta is None else theta < 1,
        class_ratios=ratios if shifted or doubts else None,
        visibility=visible,
    )


def _normalised(scores: np.ndarray) -> np.ndarray:
    scores = np.maximum(scores, 0) + np.float32(1e-9)
    return scores / scores.sum(axis=1, keepdims=True)


def _growth(
    fit: MixtureFit,
    shares: SharesFit,
    codes: np.ndarray,
    places: np.ndarray,
    proven: bool,
    visible: float,
    settings: Settings,
) -> tuple[float, tuple[Doubt, ...]]:
    """The share of the batch, beyond the suspects, that may be a known class's growth or new."""
    hidden, sizes = codes < 0, np.bincount(codes[codes >= 0])
    if not proven and fit.gain > 2 * settings.significant_gain:
        grown = (shares.ratios_if_none - shares.ratios) * sizes
        if grown.max() > fit.chances(hidden).sum() / 2:
            return 0.0, (Doubt("few_labels", np.flatnonzero(grown > grown.max() / 2)),)
    known = fit.log_odds < 0
    counts = np.array(
        [np.bincount(places[own & known], None, len(sizes)) for own in (~hidden, hidden)]
    )
    if settings.uses("lone_growth") and (code := lone_growth(counts, settings)) is not None:
        others = np.delete(counts, code, axis=1).sum(axis=1)
        extra = counts[1, code] - counts[0, code] * others[1] / others[0]
        extra += interval.Z * np.sqrt(counts[1, code])
        return float(extra / hidden.sum()), () if proven else (
            Doubt("grew_or_new", np.array([code])),
        )
    return 0.0, ()
