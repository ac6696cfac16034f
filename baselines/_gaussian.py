"""The Gaussian kernel."""

import numpy as np

LEAST_EXPONENT = -40  # smaller values would become subnormal in products, which is slow


def gaussian(distances: np.ndarray, gamma: float) -> np.ndarray:
    """exp(-γ·distances) for squared distances, in their precision."""
    exponents = -float(gamma) * distances
    np.maximum(exponents, LEAST_EXPONENT, out=exponents)
    return np.exp(exponents, out=exponents)
