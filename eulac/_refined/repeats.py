"""Counting a burst's copies back in, after a fit that saw one row of each."""

from dataclasses import replace

import numpy as np

from .._detect.copies import without_bursts
from .decision import Fit

UNUSUAL = 0.95  # a burst whose row is more novel than this share of the labelled rows may be new


def with_repeats(
    fit: Fit,
    interval: tuple[float, float],
    codes: np.ndarray,
    repeats: list[np.ndarray],
    counted: bool,
) -> tuple[Fit, tuple[float, float]]:
    """The fit and θ's interval for all rows. The shares stay as they are unless ``counted``.

    Copies never raise the least new share: they show one row, however often.
    """
    kept = without_bursts(len(codes), repeats)
    source = np.searchsorted(kept, np.arange(len(codes)))
    for rows in repeats:
        source[rows] = source[rows[0]]
    answers, novelties = fit.held_out_codes[source], fit.held_out_novelty[source]
    copies = np.concatenate([rows[1:] for rows in repeats])
    total, shares = np.sum(codes < 0), fit.class_shares
    others = 1 - len(copies) / total
    if counted:
        known = answers[copies][answers[copies] >= 0]
        shares = others * shares + np.bincount(known, minlength=len(shares)) / total
    usual = np.sum(novelties[copies] <= min(0, np.quantile(novelties[codes >= 0], UNUSUAL))) / total
    interval = others * interval[0] + usual, 1 - others * (1 - interval[1])
    fit = replace(fit, class_shares=shares, held_out_codes=answers, held_out_novelty=novelties)
    return fit, (float(interval[0]), float(interval[1]))
