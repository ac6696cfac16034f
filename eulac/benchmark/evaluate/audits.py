"""Audits drawn again and again from one fit's scores, and answered from the truth."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..._audit import draw, share
from ..._audit.tails import Stratum

LABELS, DRAWS = 100, 100


class Audits(NamedTuple):
    coverage: float
    width: float


def repeated(scores: np.ndarray, new: np.ndarray) -> Audits:
    return _repeated(scores.astype(float).tobytes(), new.tobytes())


@lru_cache(maxsize=1)  # each metric asks for the same draws
def _repeated(scores: bytes, truth: bytes) -> Audits:
    new = np.frombuffer(truth, bool)
    draws = (draw(np.frombuffer(scores), LABELS, seed) for seed in range(DRAWS))
    _, low, high = np.transpose([share([own.tally(new[own.positions])]) for own in draws])
    held = (low - 1e-12 <= new.mean()) & (new.mean() <= high + 1e-12)
    return Audits(held.mean(), (high - low).mean())


def expected_plain_width(new: np.ndarray) -> float:
    """The expected width of the exact hypergeometric 95% interval of one plain random sample."""
    rows, drawn = len(new), min(LABELS, len(new))
    chances = Stratum(rows, drawn, 0).chances(np.arange(rows + 1), np.arange(drawn + 1))
    high = (chances.cumsum(axis=1) > 0.025).sum(axis=0) - 1
    return float(chances[new.sum()] @ (high - (rows - high[::-1])) / rows)
