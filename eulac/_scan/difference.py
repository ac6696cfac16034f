"""Whether a batch differs from the one that a model was fitted on.

If the two are alike, a row's neighbours come from either in proportion to their sizes. A new class
or a moved one makes a neighbourhood that is nearly all from one side.
"""

import numpy as np
from scipy import stats
from sklearn.neighbors import NearestNeighbors

from .._store.model import Reference
from ..discovery import KNOWN
from .fitting import Fitted
from .sketch import sketch

MOST_ROWS = Reference.MOST_ROWS
NEIGHBOURHOODS = np.array([12, 24, 48, 96, 192])
CHANCE = 0.01


def reference(fitted: Fitted) -> Reference:
    rows = np.random.default_rng(0).permutation(np.flatnonzero(fitted.hidden & fitted.usable))
    new_rows = int(np.sum(fitted.answers.group != KNOWN))
    return Reference(sketch(fitted.X[rows[:MOST_ROWS]]), len(rows), new_rows)


def differs(reference: np.ndarray, rows: np.ndarray) -> bool:
    """Samples from one distribution are said to differ with a probability below ``CHANCE``."""
    total = len(reference) + len(rows)
    sizes = NEIGHBOURHOODS[total > NEIGHBOURHOODS]
    if not len(sizes):
        return False
    order = np.random.default_rng(0).permutation(total)  # so that ties favour neither side
    pooled, is_later = np.vstack([reference, rows])[order], order >= len(reference)
    nearest = NearestNeighbors(n_neighbors=sizes[-1]).fit(pooled).kneighbors(pooled)[1]
    counts = is_later[nearest].cumsum(axis=1)[:, sizes - 1]
    chance = stats.hypergeom(total, len(rows), sizes)
    least = min(chance.sf(counts.max(axis=0) - 1).min(), chance.cdf(counts.min(axis=0)).min())
    return bool(least * 2 * counts.size < CHANCE)  # Bonferroni's bound over all neighbourhoods
