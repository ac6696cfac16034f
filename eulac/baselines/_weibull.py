"""libMR's Weibull fit to the tail of a sample.

Scheirer, Rocha, Micheals, Boult. Meta-Recognition. IEEE TPAMI 33(8), 2011.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np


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
        low, high = np.full(span.shape, -7.0), np.full(span.shape, 14.0)
        for _ in range(36):
            middle = (low + high) / 2
            weights = np.exp(np.maximum(np.exp(middle)[..., None] * x, -60))
            above = (weights * x).sum(-1) / weights.sum(-1) - np.exp(-middle) > x.mean(-1)
            low, high = np.where(above, low, middle), np.where(above, middle, high)
        scale = np.exp(span * (1 + np.log(weights.mean(-1)) / np.exp(middle)))
        shape = np.where(constant, np.inf, np.exp(middle) / np.maximum(span, 1e-12))
        return cls(sign, size, tail[..., 0], scale, shape)

    def __call__(self, values: np.ndarray) -> np.ndarray:
        excess = self.sign * values - self.edge
        with np.errstate(over="ignore", under="ignore"):
            smooth = -np.expm1(-((np.maximum(excess + 1, 0) / self.scale) ** self.shape))
        return np.where(np.isinf(self.shape), excess > 0, smooth)
