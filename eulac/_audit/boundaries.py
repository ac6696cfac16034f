"""How much evidence rules a share out after each round, so that all rounds together err in 5%.

A round's evidence is the normal quantile of its p-value, and never below 0, so that a round with
many skipped rows cannot undo the others. Whatever size and strata were chosen for it from the
earlier rounds, it is no larger in distribution than max(Z, 0) for a fresh standard normal Z. This
is the inverse normal combination of adaptive trials.
"""

from functools import cache

import numpy as np
from scipy import special

STEP = 0.002


def error_spent(rounds: int) -> float:
    """For each end of the interval. Most audits have one round, so the first gets most."""
    return 0.025 - 0.005 / rounds**2


def evidence(p_value: float) -> float:
    return max(0.0, -float(special.ndtri(p_value)))


def boundary(rounds: int) -> float:
    """The summed evidence beyond which a share is ruled out."""
    return _walk(rounds)[0]


@cache
def _walk(rounds: int) -> tuple[float, np.ndarray]:
    """The boundary, and the chances of the sums that have crossed none. Evidence is rounded up."""
    chances = np.diff(special.ndtr(np.arange(0, 9, STEP)), prepend=0)
    if rounds > 1:
        chances = np.convolve(_walk(rounds - 1)[1], chances)
    last = int(np.searchsorted(np.cumsum(chances), 1 - error_spent(rounds)))
    return last * STEP, chances[: last + 1]
