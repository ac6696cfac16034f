"""From the labels of an audit's rounds to a share and its interval.

A hit is a row with the property that is counted: it is new, say, or the classifier is right on it.
"""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from .boundaries import boundary, evidence
from .tails import Stratum, Tail


@dataclass(frozen=True)
class Tally:
    """One round, with a number for each stratum. A skipped row is neither a hit nor a miss."""

    rows: tuple[int, ...]
    drawn: tuple[int, ...]
    hits: tuple[int, ...]
    misses: tuple[int, ...]

    @property
    def labels(self) -> int:
        return sum(self.hits) + sum(self.misses)

    def reversed(self) -> "Tally":
        return replace(self, hits=self.misses, misses=self.hits)


class Share(NamedTuple):
    estimate: float
    low: float
    high: float


def share(rounds: Sequence[Tally]) -> Share:
    """The hits' share of the batch, with a 95% interval that holds after all rounds at once.

    The first round is drawn from the whole batch. A later one is drawn from the batch without
    some or all of the rows that were drawn before, and its size and strata may depend on them.
    """
    rounds, rows = tuple(rounds), sum(rounds[0].rows)
    reverse = tuple(tally.reversed() for tally in rounds)
    found = _estimate(rounds), rows - _most_hits(reverse), _most_hits(rounds)
    shares = (
        np.clip(found, rows - _most_possible(reverse), _most_possible(rounds)) / rows
    ).tolist()
    # Where rounds contradict each other the ends can cross, or pass the estimate.
    return Share(shares[0], min(shares), max(shares))


def _most_possible(rounds: Sequence[Tally]) -> int:
    return sum(rounds[-1].rows) - sum(rounds[-1].misses) + _among_left_out(rounds)


def _among_left_out(rounds: Sequence[Tally]) -> int:
    """The most hits among the rows that the last round could not draw."""
    left_out = sum(rounds[0].rows) - sum(rounds[-1].rows)
    return min(left_out, sum(sum(tally.drawn) - sum(tally.misses) for tally in rounds[:-1]))


@lru_cache(maxsize=4096)
def _most_hits(rounds: tuple[Tally, ...]) -> int:
    """The largest total that no round has ruled out. Every skipped row is taken for a hit."""
    tests = [_test(rounds[: count + 1]) for count in range(len(rounds))]
    most, needed = _most_possible(rounds), boundary(len(rounds))
    if len(rounds) > 1:
        most = min(most, _most_hits(rounds[:-1]))
    return bisect_left(range(most + 1), True, key=lambda m: sum(t(m) for t in tests) > needed) - 1


def _test(rounds: Sequence[Tally]) -> Callable[[int], float]:
    """The last round's evidence against a total of at least m in the whole batch."""
    last, left_out = rounds[-1], _among_left_out(rounds)
    strata = zip(last.rows, last.drawn, last.misses, strict=True)
    tail = Tail([Stratum(rows, drawn, drawn - misses) for rows, drawn, misses in strata])
    return lambda m: evidence(tail(m - left_out))


def _estimate(rounds: Sequence[Tally]) -> float:
    """The rounds' stratified estimates of the total, weighed by their precision."""
    batch, totals, found, seen = sum(rounds[0].rows), [], 0, 0
    for tally in rounds:
        hits, labels = np.array(tally.hits), np.add(tally.hits, tally.misses)
        rates = np.where(labels > 0, hits / labels.clip(1), hits.sum() / max(tally.labels, 1))
        totals.append(rates @ tally.rows + (batch - sum(tally.rows)) * found / max(seen, 1))
        found, seen = found + hits.sum(), seen + tally.labels
    weights = [tally.labels / (1 - tally.labels / (sum(tally.rows) + 1)) for tally in rounds]
    return float(np.average(totals, weights=weights)) if seen else batch / 2


def labels_needed(width: float, rows: int, guess: float, rounds: Sequence[Tally] = ()) -> int:
    """About how many labels in one further round bring the interval down to ``width``.

    It supposes that the share is ``guess`` and that the scores are of no help, so it errs on the
    high side. The answer is rounded up to two digits.
    """
    left = rows - sum(sum(tally.drawn) for tally in rounds)

    def is_enough(count: int) -> bool:
        hits = round(guess * count)
        further = [Tally((left,), (count,), (hits,), (count - hits,))] if count else []
        _, low, high = share([*rounds, *further]) if count or rounds else (0, 0, 1)
        return high - low <= width

    round_numbers = {digits * 10**power for power in range(1, 8) for digits in range(100)}
    counts = sorted(count for count in round_numbers if count < left)
    return [*counts, left][bisect_left(counts, True, key=is_enough)]
