"""A maximum for compiled loops. The compiler vectorises that of integers, but not of floats."""

import numpy as np

from .._core.jit import njit

MAGNITUDE = 2**63 - 1


@njit()
def largest(values: np.ndarray) -> float:
    """Of contiguous float64 values with no NaN."""
    bits, best = values.view(np.int64), -MAGNITUDE
    for at in range(len(bits)):
        # With a negative number's magnitude flipped, the bits are in the numbers' order.
        best = max(best, bits[at] ^ (bits[at] >> 63 & MAGNITUDE))
    return np.int64(best ^ (best >> 63 & MAGNITUDE)).view(np.float64)
