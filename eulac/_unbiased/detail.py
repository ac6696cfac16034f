"""Giving a solution on landmarks the detail that they are too few to hold.

On a sample of the rows, the exact solution less the one on landmarks is what the landmarks miss.
It is added in full where landmarks begin, so that accuracy has no step, and fades as rows grow.
"""

import numpy as np
from scipy import sparse

from .._core.rows import Rows
from .._kernels.expansion import Expansion

LEAST_SHARE = 0.25  # of the rows in the sample; below this the gain is not worth slower predictions


def with_detail(whole: Expansion, exact: Expansion, coarse: Expansion, share: float) -> Expansion:
    """``whole`` and ``coarse`` share their landmarks; the latter and ``exact`` share their rows."""
    weight = np.sqrt((share - LEAST_SHARE) / (1 - LEAST_SHARE))
    stack = sparse.vstack if sparse.issparse(whole.centres) else np.vstack
    centres: Rows = stack([whole.centres, exact.centres])
    coef = np.vstack([whole.coef - weight * coarse.coef, weight * exact.coef])
    return Expansion.build(centres, whole.gamma, coef)
