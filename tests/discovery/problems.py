"""Round clusters with known answers."""

from typing import NamedTuple

import numpy as np


class Problem(NamedTuple):
    X: np.ndarray
    y: np.ndarray
    truth: np.ndarray  # the known classes, then the new ones in the order of their sizes
    centres: np.ndarray


def clusters(new=(90, 50, 25), known=3, each=60, columns=6, seed=0):
    """``each`` labelled and as many unlabelled rows of every known class, ten deviations apart."""
    rng = np.random.default_rng(seed)
    count = known + len(new)
    if columns >= count:
        centres = 7.1 * np.eye(count, columns)
    else:
        side = int(np.ceil(count ** (1 / columns)))
        centres = 10.0 * np.column_stack(np.unravel_index(np.arange(count), (side,) * columns))
    sizes = [each] * known + list(new)
    truth = np.r_[np.repeat(np.arange(known), each), np.repeat(np.arange(count), sizes)]
    X = centres[truth] + rng.standard_normal((len(truth), columns))
    return Problem(X, np.where(np.arange(len(truth)) < known * each, truth, -1), truth, centres)
