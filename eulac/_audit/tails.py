"""An exact p-value for "the rows hold at least m hits", from one stratified draw.

Each stratum's hits are hypergeometric. The possible outcomes are put in an order, and the p-value
is the largest chance, over the ways to spread m hits among the strata, of an outcome that comes no
later than the observed one. This is Buehler's construction. Any order that rises with each
stratum's hits gives a valid p-value, and a good order gives a small one.

As Berger and Boos proposed, the spreads that a stratum's own hits all but rule out are left out of
the search, and the chance that the truth is among them is added to the p-value.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import special

STRATA = 3
RULED_OUT = 1e-5
# A stratum with more plausible totals than this is searched in steps, which can only raise p.
MOST_STEPS = 300
ORDER_LEVEL = 0.98  # of the approximate limit that orders the outcomes


class Stratum(NamedTuple):
    rows: int
    drawn: int
    hits: int

    def plausible(self) -> tuple[int, int]:
        """Clopper-Pearson limits of its hits; hypergeometric tails are lighter than binomial."""
        rows, drawn, hits = self
        tail, misses = RULED_OUT / (2 * STRATA), drawn - hits
        low = special.betaincinv(hits, misses + 1, tail) if hits else 0
        high = 1 - special.betaincinv(misses, hits + 1, tail) if misses else 1
        return max(hits, int(low * rows)), min(rows - misses, int(np.ceil(high * rows)))

    def chances(self, totals: np.ndarray, outcomes: np.ndarray) -> np.ndarray:
        """P(outcome | total), with a row for each total."""
        totals = totals[:, None]
        ways = _log_choose(totals, outcomes) + _log_choose(
            self.rows - totals, self.drawn - outcomes
        )
        return np.exp(ways - _log_choose(self.rows, self.drawn))

    def outcomes(self) -> np.ndarray:
        """Those with a chance above rounding error under some plausible total."""
        every = np.arange(self.drawn + 1)
        first, last = self.chances(np.array(self.plausible()), every) > 1e-14
        return every[first.argmax() : len(every) - last[::-1].argmax()]

    def approximate_limit(self, hits: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The estimated total, and its squared distance from Jeffreys's upper limit."""
        share = hits / max(self.drawn, 1)
        limit = special.betaincinv(hits + 0.5, self.drawn - hits + 0.5, ORDER_LEVEL)
        squared = np.maximum(limit - share, 0) ** 2 * self.rows * (self.rows - self.drawn)
        return self.rows * share, squared


class Tail:
    """The p-value as a function of m. It falls as m grows."""

    def __init__(self, strata: Sequence[Stratum]):
        padded = [*strata, *[Stratum(0, 0, 0)] * (STRATA - len(strata))]
        # The total of the last stratum follows from the others', so it is not searched.
        ordered = sorted(padded, key=lambda stratum: np.ptp(stratum.plausible()))
        first, second, self._last = ordered
        (low_1, high_1), (low_2, high_2) = first.plausible(), second.plausible()
        self._limits = self._last.plausible()
        step = (high_2 - low_2) // MOST_STEPS + 1
        totals_1, totals_2 = np.arange(low_1, high_1 + 1, step), np.arange(low_2, high_2 + 1, step)

        outcomes = [stratum.outcomes() for stratum in ordered]
        order = _order(ordered, np.ix_(*outcomes))
        observed = _order(ordered, [np.array(stratum.hits) for stratum in ordered])
        no_later = (order <= observed * (1 + 1e-12)).astype(float)
        by_first = np.tensordot(first.chances(totals_1, outcomes[0]), no_later, 1)
        # P(no later | the first two totals, the last stratum's outcome)
        self._given = second.chances(totals_2, outcomes[1]) @ by_first
        self._outcomes = outcomes[2]
        # A step has the chance of its smallest totals and the sum of its largest.
        slack = min(step - 1, high_1 - low_1) + min(step - 1, high_2 - low_2)
        self._sums = low_1 + low_2 + slack + step * np.arange(len(totals_1) + len(totals_2) - 1)

    def __call__(self, m: int) -> float:
        low, high = self._limits
        rest = np.maximum(m - self._sums, low)
        totals, places = np.unique(np.minimum(rest, high), return_inverse=True)
        chances = self._last.chances(totals, self._outcomes)[places] * (rest <= high)[:, None]
        by_sum = sliding_window_view(chances, self._given.shape[1], axis=0)
        return min(1.0, float(np.einsum("ijx,ixj->ij", self._given, by_sum).max()) + RULED_OUT)


def _order(strata: Sequence[Stratum], hits: Sequence[np.ndarray]) -> np.ndarray:
    """An approximate upper limit: the strata's own, combined by squaring and adding."""
    totals, squares = zip(*map(Stratum.approximate_limit, strata, hits), strict=True)
    return sum(totals) + np.sqrt(sum(squares))


def _log_choose(n: np.ndarray | int, k: np.ndarray | int) -> np.ndarray:
    """-inf where k > n."""
    rest = special.gammaln(np.maximum(n - k + 1, 0))
    return special.gammaln(n + 1) - special.gammaln(k + 1) - rest
