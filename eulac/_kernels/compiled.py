"""Kernel values in one pass over the exponents, where NumPy needs up to five."""

import math

import numpy as np

from .._core.jit import njit
from .distances import LEAST_EXPONENT

HALVINGS = 6
TAYLOR = tuple(1 / math.factorial(power) for power in range(8, -1, -1))


@njit(nogil=True, fastmath={"contract"}, error_model="numpy")
def exponentiate_compiled(exponents: np.ndarray, laplace: bool) -> np.ndarray:
    """As ``exponentiate``, to within 10⁻¹³.

    numba's own exp takes one number at a time. exp(x) = exp(x/64)⁶⁴ needs only a short series,
    which the processor sums for many numbers at once.
    """
    flat = exponents.reshape(-1)
    for at in range(len(flat)):
        x = -math.sqrt(abs(flat[at])) if laplace else flat[at]
        x = LEAST_EXPONENT if x < LEAST_EXPONENT else x
        x = 0.0 if x > 0 else x / 2**HALVINGS
        value = 0.0
        for term in TAYLOR:
            value = value * x + term
        for _ in range(HALVINGS):
            value *= value
        flat[at] = value
    return exponents
