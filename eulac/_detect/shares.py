"""Whether other shares of the known classes explain the suspect rows.

Rows fall into cells: by their likeliest class where they look known, and by their log odds where
they look new. With nothing new, the batch's counts are Poisson with the means Σ_k A_k·P_k(cell),
where class k has A_k rows and its labelled rows are drawn from P_k. A new class adds N·Q(cell),
with Q as the mixture has it. EM maximises both likelihoods, less a penalty on log(A_k/E_k) for
each class that has grown, where E_k is its count at the labelled shares.

Unlike the mixture, this knows each labelled row's true class. So a class of five labelled rows, two
of which look new, can account for hundreds of suspects; and one whose hundred look known cannot.
"""

from dataclasses import dataclass

import numpy as np
from scipy import special

from .settings import Settings

BANDS = 0.5, 0.9  # quantiles of the labelled rows' log odds
LOOKS_NEW = 0.4  # the mean chance of a class's labelled rows
ALONE = 0.05  # the quantile of the suspects' walks
MIN_SUSPECTS, MOST_PLACES, CANDIDATES, ROUNDS, MOST_WORK = 5, 256, 3, 200, 1e8


@dataclass
class SharesFit:
    gain: float  # in log likelihood, of a new class over the best shares without one
    ratios: np.ndarray  # each class's unlabelled rows for each labelled one, beside a new class
    ratios_if_none: np.ndarray
    grown: np.ndarray  # the classes that may hold the suspects if there is none


def fit_shares(
    codes: np.ndarray,
    places: np.ndarray,
    log_odds: np.ndarray,
    walks: np.ndarray,
    weights: np.ndarray,
    settings: Settings,
) -> SharesFit:
    """``places`` are the rows' likeliest classes, found without their own labels.

    ``walks`` say how far each row lies among unlabelled ones. A tiny class's rows look new too, but
    lie alone, and so cannot account for a crowd of suspects.
    """
    hidden, chances = codes < 0, special.expit(log_odds)
    cells, in_crowd = _cells(codes, places, log_odds, walks)
    labelled = np.zeros((codes.max() + 1, cells.max() + 1))
    np.add.at(labelled, (codes[~hidden], cells[~hidden]), weights[~hidden])
    batch, new = (
        np.bincount(cells[hidden], own[hidden], cells.max() + 1)
        for own in (weights, weights * chances + 1e-12)
    )
    sizes, excess, shape = labelled.sum(axis=1), new.sum(), new / new.sum()
    expected = sizes * batch.sum() / sizes.sum()

    # Each labelled row among the suspects speaks for their being of its class.
    among_suspects = np.bincount(codes[~hidden], in_crowd[~hidden])
    penalty = settings.growth_penalty / (1 + settings.growth_relief * among_suspects**2)

    # The likelihood has a peak for each class that might be the suspects, so the likeliest start.
    suspicion = (np.bincount(codes[~hidden], chances[~hidden]) + 0.5) / np.bincount(codes[~hidden])
    candidates = np.argsort(-suspicion, kind="stable")[:CANDIDATES]
    counts = np.tile(expected, (1 + len(candidates), 1))
    spread = (labelled + 0.3 * batch / batch.sum()) / (sizes[:, None] + 0.3)
    spreads = np.tile(spread, (len(counts), 1, 1))
    for start, code in enumerate(candidates, 1):
        counts[start, code] += excess
        spreads[start, code] = (spread[code] + shape) / 2
    # Each start runs twice: with a new class, and without.
    news = np.repeat([excess, 0], len(counts))
    counts, spreads = np.vstack([counts] * 2), np.vstack([spreads] * 2)

    def means() -> np.ndarray:
        return (counts[:, None] @ spreads)[:, 0] + news[:, None] * shape + 1e-12

    for _ in range(int(np.clip(MOST_WORK / spreads.size, 20, ROUNDS))):
        seen = batch / means()
        given = counts[:, :, None] * spreads * seen[:, None]
        totals = given.sum(axis=2)
        spreads = (labelled + given) / (sizes + totals)[:, :, None] + 1e-100
        counts = np.maximum(totals - penalty, np.minimum(totals, expected)) + 1e-100
        news = news * (seen @ shape)
    likelihoods = (
        special.xlogy(labelled, spreads).sum(axis=(1, 2))
        + (special.xlogy(batch, means()) - means()).sum(axis=1)
        - np.log(np.maximum(counts / expected, 1)) @ penalty
    )
    half = len(likelihoods) // 2
    some, none = likelihoods[:half].argmax(), half + likelihoods[half:].argmax()
    gain = float(likelihoods[some] - likelihoods[none])
    usual = sizes * np.median(np.repeat(counts[none] / sizes, np.ceil(sizes).astype(int)))
    extra = counts[none] - usual
    # The likelihood cannot tell which of several classes that look new has grown, so all count.
    looks_new = np.bincount(codes[~hidden], chances[~hidden]) > LOOKS_NEW * sizes
    grown = np.flatnonzero((extra > usual / 2) & (extra > extra.max() / 4) | looks_new)
    return SharesFit(gain, counts[some] / sizes, counts[none] / sizes, grown)


def _cells(
    codes: np.ndarray, places: np.ndarray, log_odds: np.ndarray, walks: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each row's cell, and whether it is a suspect that lies among others."""
    hidden = codes < 0
    ranked = -np.sort(-log_odds[hidden])
    suspects = ranked[: max(int(special.expit(ranked).sum()), MIN_SUSPECTS)]
    band = np.searchsorted(np.quantile(log_odds[~hidden], BANDS), log_odds)
    is_suspect = log_odds >= suspects[-1]
    band[is_suspect] = len(BANDS) + 1 + (log_odds[is_suspect] > np.median(suspects))
    in_crowd = is_suspect & (walks >= np.quantile(walks[is_suspect & hidden], ALONE))
    band[is_suspect & ~in_crowd] = len(BANDS) + 3
    cells = band * MOST_PLACES + np.where(band <= len(BANDS), places % MOST_PLACES, 0)
    return np.unique(cells, return_inverse=True)[1], in_crowd
