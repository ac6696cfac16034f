"""Which rows an audit draws: strata by the scan's scores, and a random sample of each."""

import hashlib
from dataclasses import dataclass

import numpy as np

from .interval import Tally

# These choices cost or save width, and never coverage.
LEAST_TOP = 0.05  # the first stratum holds the rows called new, and at least this share
SUSPECT = 0.2  # the second stratum's share of the other rows
ALLOCATION_POWER = 0.7  # of a stratum's size. Pure strata want 0.5, and useless scores 1
# With fewer labels strata gain nothing, and with more the exact interval takes too long.
STRATIFIED_LABELS = range(15, 2001)


@dataclass(frozen=True)
class Draw:
    """One round. ``positions`` are in random order, and ``strata`` gives each one's stratum."""

    rows: tuple[int, ...]
    drawn: tuple[int, ...]
    positions: np.ndarray
    strata: np.ndarray

    def tally(self, hits: np.ndarray, labelled: np.ndarray | bool = True) -> Tally:
        """``hits`` and ``labelled`` are masks over ``positions``."""
        counts = (
            tuple(np.bincount(self.strata[own & labelled], minlength=len(self.rows)).tolist())
            for own in (hits, ~hits)
        )
        return Tally(self.rows, self.drawn, *counts)


def draw(scores: np.ndarray, count: int, seed: int, taken: np.ndarray | None = None) -> Draw:
    """``count`` rows without replacement, or all that are left. A positive score means "new".

    ``taken`` lists the positions that earlier rounds drew.
    """
    pool = np.arange(len(scores)) if taken is None else np.setdiff1d(np.arange(len(scores)), taken)
    count = min(count, len(pool))
    ranked = pool[np.argsort(-scores[pool], kind="stable")]
    # One seed must not pick the same ranks in every batch and round.
    digest = hashlib.sha256(ranked.astype("<i8").tobytes()).digest()
    rng = np.random.default_rng([seed, count, *digest])
    rows = _stratum_sizes(scores[pool]) if count in STRATIFIED_LABELS else np.array([len(pool)])
    drawn = _allocation(rows, count)
    members = np.split(ranked, np.cumsum(rows)[:-1])
    chosen = [rng.choice(own, n, replace=False) for own, n in zip(members, drawn, strict=True)]
    order = rng.permutation(count)
    strata = np.repeat(np.arange(len(rows)), drawn)[order]
    return Draw(tuple(rows.tolist()), tuple(drawn.tolist()), np.concatenate(chosen)[order], strata)


def _stratum_sizes(scores: np.ndarray) -> np.ndarray:
    top = max(int(np.sum(scores > 0)), int(LEAST_TOP * len(scores)))
    suspect = int(SUSPECT * (len(scores) - top))
    sizes = np.array([top, suspect, len(scores) - top - suspect])
    return sizes[sizes > 0]


def _allocation(rows: np.ndarray, count: int) -> np.ndarray:
    """Labels are handed out as seats are by the Huntington-Hill method, so each stratum has one."""
    strata = np.repeat(np.arange(len(rows)), np.minimum(rows, count))
    held = np.arange(len(strata)) - np.searchsorted(strata, strata)
    turns = np.sqrt(held * (held + 1.0)) / rows[strata] ** ALLOCATION_POWER
    return np.bincount(strata[np.argsort(turns, kind="stable")[:count]], minlength=len(rows))
