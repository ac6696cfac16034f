"""Joining groups that no valley in the density parts."""

import numpy as np
from scipy import sparse

from .._geometry.neighbours import nearest
from ._graph import between
from ._space import centres

SHALLOW = 0.5  # two equal Gaussians 3.3 standard deviations apart leave this much
LEAST_CONTACT = 0.01  # of the smaller group's links
PLACES, HALF_WIDTH = np.array([0, 1, 0.35, 0.5, 0.65]), 0.2


def saddle(A: np.ndarray, B: np.ndarray) -> float:
    """On the line between the centres, the least density over that at the lower end."""
    residuals = np.vstack([A - A.mean(axis=0), B - B.mean(axis=0)]).astype(float)
    rows, columns = residuals.shape
    values, vectors = np.linalg.eigh(residuals.T @ residuals / rows)
    # Fisher's line, shrunk as far as the rows are few.
    whitening = vectors / np.sqrt(values + (values.mean() or 1) * (0.05 + 4 * columns / rows))
    A, B = A @ whitening, B @ whitening
    a, b = A.mean(axis=0), B.mean(axis=0)

    def places(rows: np.ndarray, own: np.ndarray, other: np.ndarray) -> np.ndarray:
        # Without the row's own pull on its centre, which in many dimensions digs a valley.
        centres = own + (own - rows) / max(1, len(rows) - 1)
        return ((rows - other) * (centres - other)).sum(axis=1)

    from_a, from_b = places(A, a, b), places(B, b, a)
    length = (from_a.mean() + from_b.mean()) / 2
    if length <= 0:
        return np.inf
    line = np.r_[1 - from_a / length, from_b / length]
    density = np.exp(-0.5 * ((line[:, None] - PLACES) / (HALF_WIDTH / 2)) ** 2).sum(axis=0)
    return float(density[2:].min() / max(density[:2].min(), 1e-9))


def joined(Z: np.ndarray, graph: sparse.csr_matrix, parts: np.ndarray, known: int) -> np.ndarray:
    """Modularity cuts up a class that is much larger than the known ones. This mends it."""
    middles = centres(Z, parts)[:known]
    gap = np.inf
    if known > 1:
        gap = np.median(np.linalg.norm(middles - middles[nearest(middles, 1)[:, 0]], axis=1))
    while True:
        links, sizes = sparse.triu(between(graph, parts), 1).tocoo(), np.bincount(parts)
        middles = centres(Z, parts)
        # The farther apart two groups are, beside the known classes, the less valley they need.
        apart = np.linalg.norm(middles[links.row] - middles[links.col], axis=1)
        needed = np.maximum(SHALLOW, 2 * apart / (gap or 1))
        contact = links.data / np.minimum(sizes[links.row], sizes[links.col])
        tried = (links.row >= known) & (contact > LEAST_CONTACT) & (needed < 1)
        members = np.split(np.argsort(parts, kind="stable"), sizes.cumsum()[:-1])
        pairs = zip(links.row[tried], links.col[tried], needed[tried], strict=True)
        heights = [(saddle(Z[members[a]], Z[members[b]]) / least, a, b) for a, b, least in pairs]
        into, used = np.arange(len(sizes)), set[int]()
        for height, a, b in sorted(heights, reverse=True):
            if height > 1 and not used & {a, b}:
                into[b] = a
                used |= {a, b}
        if not used:
            return parts
        parts = np.unique(into[parts], return_inverse=True)[1]
