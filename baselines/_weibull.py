"""libMR's Weibull fit to the tail of a sample.

Scheirer, Rocha, Micheals, Boult. Meta-Recognition. IEEE TPAMI 33(8), 2011.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from eulac.toolkit import njit

LEAST_LOG, MOST_LOG = -7.0, 14.0
CELL = (MOST_LOG - LEAST_LOG) / 2**35  # a root is rounded to its cell, whatever path led to it


@njit(error_model="numpy")
def _log_power(samples: np.ndarray) -> np.ndarray:
    """For each sample x, log s where the mean of x under the weights exp(s·x) is 1/s + mean(x).

    Newton's method inside a bracket.
    """
    logs = np.empty(len(samples))
    for at, x in enumerate(samples):
        low, high, mean = LEAST_LOG, MOST_LOG, x.mean()
        log = 0.5 - np.log(max(-mean, 1e-5))
        for _ in range(100):
            power, total, first, second = np.exp(log), 0.0, 0.0, 0.0
            for value in x:
                weight = np.exp(max(power * value, -60))
                total += weight
                first += weight * value
                second += weight * value * value
            excess = first / total - 1 / power - mean
            low, high = (low, log) if excess > 0 else (log, high)
            step = excess / (power * (second / total - (first / total) ** 2) + 1 / power)
            if abs(step) < 1e-8 or high - low < CELL:
                log = min(max(log - step, low), high - 1e-15)
                break
            log = log - step if low < log - step < high else (low + high) / 2
        logs[at] = LEAST_LOG + (np.floor((log - LEAST_LOG) / CELL) + 0.5) * CELL
    return logs


@dataclass
class WeibullTail:
    """W(v) = 1 - exp(-(max(0, sign·v - edge + 1)/scale)^shape), for one or many samples.

    The shift is the constant 1, so the fit depends on the values' units. Where libMR refuses a
    constant tail, the shape is infinite and W is the limiting step.
    """

    sign: int
    size: int
    edge: np.ndarray
    scale: np.ndarray
    shape: np.ndarray

    @classmethod
    def fit(cls, values: np.ndarray, size: int, sign: int) -> Self:
        """Fit the ``size`` largest (sign +1) or smallest (-1) values along the last axis."""
        size = max(1, min(size, values.shape[-1]))
        tail = np.sort(sign * values, axis=-1)[..., -size:]
        logs = np.log1p(tail - tail[..., :1])
        span = logs[..., -1]
        constant = span < 1e-12
        # Shapes reach 10⁷, so solve the likelihood equation for shape·span on logs in [-1, 0].
        x = logs / np.where(constant, 1, span)[..., None] - 1
        power = np.exp(_log_power(x.reshape(-1, size)).reshape(span.shape))
        mean_weight = np.exp(np.maximum(power[..., None] * x, -60)).mean(-1)
        scale = np.exp(span * (1 + np.log(mean_weight) / power))
        shape = np.where(constant, np.inf, power / np.maximum(span, 1e-12))
        return cls(sign, size, tail[..., 0], scale, shape)

    def __call__(self, values: np.ndarray) -> np.ndarray:
        excess = self.sign * values - self.edge
        with np.errstate(over="ignore", under="ignore"):
            smooth = -np.expm1(-((np.maximum(excess + 1, 0) / self.scale) ** self.shape))
        return np.where(np.isinf(self.shape), excess > 0, smooth)
