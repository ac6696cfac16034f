"""What speaks for an unlabelled row being new, and not a known one that has moved.

Distances from labelled rows to the unlabelled sample hold drift alone; those the other way hold
drift and novelty. So the first are the yardstick for the second, and it grows with the drift.
"""

import numpy as np
from scipy import linalg, sparse

from ..._core.labels import one_hot
from ..._drift.sample import nearest
from ..._kernels.distances import squared_distances
from . import settings

Signs = dict[str, np.ndarray]


def measure(own: np.ndarray, others: np.ndarray, known: np.ndarray) -> tuple[Signs, np.ndarray]:
    """The signs of ``others``, and their scores for each known class."""
    across, among_own, among_others = _distances(others, own), _distances(own), _distances(others)
    own_graph, own_spacing = _graph(among_own)
    graph, spacing = _graph(among_others)
    near, reach = _nearest(across, len(own) / len(others))
    claimed, drift = _nearest(np.ascontiguousarray(across.T), len(others) / len(own))
    names = _names(across, among_own, known)
    names = (names + _averaged(graph, names, 3)) / 2

    classes = known.max() + 1
    c, K, m = known, classes, len(others)
    Cu, Cl = _to_classes(across, known), _to_classes(among_own, known)
    Ss = np.sort(np.c_[names, np.zeros(m)], 1)
    Cs = np.sort(np.c_[Cu, np.full(m, _log(3.0) if K == 1 else 99)], 1)
    cl = Cu.argmin(1)
    other = np.where(one_hot(known, K) > 0, 99, Cl).min(1) if K > 1 else np.full(len(c), _log(3.0))
    dls = _averaged(own_graph, drift, 4)
    cq = lambda v, p: np.array([np.quantile(v[c == k], p) for k in range(K)])  # noqa: E731
    mid, hi = np.quantile(dls, [0.5, 0.85])
    spread = hi - mid + 0.05
    hits = np.bincount(claimed.ravel(), minlength=m) * m / claimed.size
    F = dict(
        mirror=reach - mid,
        cmirror=reach - cq(dls, 0.5)[cl],
        cbest=reach - cq(dls, 0.15)[cl],
        recip=reach - drift[near].mean(1),
        amb=Cs[:, 0] - Cs[:, 1],
        gap=Cs[:, 0] - cq(other, 0.5)[cl],
        lgap=reach - other[near].mean(1),
        dens=reach - spacing,
        top=-Ss[:, -1],
        margin=Ss[:, -2] - Ss[:, -1],
        own=reach - own_spacing[near].mean(1),
        abs=reach,
    )
    for k in ("amb", "top", "margin"):
        F["r" + k] = F[k] - np.median(F[k][claimed].mean(1))
    N, V, out = list(F), np.column_stack(list(F.values())), {}
    for s, step in ((0, 0), (4, 4), (24, 20)):
        V, hits = _averaged(graph, V, step), _averaged(graph, hits, step)
        f = dict(zip(N, V.T, strict=True))
        f["hit"] = -np.log(hits + 0.03)
        for a, b in (("zm", "mirror"), ("z", "recip"), ("zc", "cmirror")):
            f[a] = np.arcsinh(f[b] / spread)
        for k in ("amb", "top", "dens", "margin"):
            a, b = np.quantile(f[k][claimed].mean(1), [0.5, 0.85])
            f["z" + k] = np.arcsinh((f[k] - a) / (b - a + 0.03))
        out.update({f"{k}{s}": v for k, v in f.items()})
    out.update(
        {
            k: np.full(m, v)
            for k, v in dict(
                g_move=np.median(drift - own_spacing),
                g_gap=np.median(drift - other),
                g_spread=spread,
                g_K=np.log(K),
                g_iK=1 / K,
                g_amb=np.median(F["amb"][claimed].mean(1)),
            ).items()
        }
    )
    return out, names


def _distances(rows: np.ndarray, others: np.ndarray | None = None) -> np.ndarray:
    return np.sqrt(np.maximum(squared_distances(rows, others), 0), dtype=np.float32)


def _log(distances: np.ndarray | float) -> np.ndarray:
    return np.log(distances + settings.FLOOR)


def _nearest(distances: np.ndarray, density: float) -> tuple[np.ndarray, np.ndarray]:
    """Each row's neighbours, more of them in a denser sample, and its log distance to them."""
    found = nearest(distances, round(settings.NEIGHBOURS * min(max(density, 1), 4)))
    return found, _log(np.take_along_axis(distances, found, 1).mean(axis=1))


def _to_classes(distances: np.ndarray, known: np.ndarray) -> np.ndarray:
    """The log distance to each class's three nearest rows."""
    parts = (distances[:, known == code] for code in range(known.max() + 1))
    return _log(np.column_stack([np.sort(part)[:, :3].mean(axis=1) for part in parts]))


def _graph(distances: np.ndarray) -> tuple[sparse.csr_array, np.ndarray]:
    """A random walk's steps within one sample, and each row's log distance to its neighbours."""
    size = len(distances)
    found = nearest(distances, settings.LINKS + 1)
    lengths = np.take_along_axis(distances, found, 1).astype(float)
    # A link counts for little if it is long for the row that it reaches, so outliers stay apart.
    excess = np.maximum(lengths / (lengths[found, -1] + settings.FLOOR) - 1, 0)
    starts = np.arange(0, found.size + 1, found.shape[1])
    links = sparse.csr_array((np.exp(-(excess**2)).ravel(), found.ravel(), starts), (size, size))
    links = links + links * links.T
    spacing = lengths[:, min(1, size - 1) : settings.NEIGHBOURS + 1].mean(axis=1)
    return sparse.diags_array(1 / links.sum(axis=1)) @ links, _log(spacing)


def _averaged(graph: sparse.csr_array, values: np.ndarray, steps: int) -> np.ndarray:
    for _ in range(steps):
        values = graph @ values
    return values


def _names(across: np.ndarray, among_own: np.ndarray, known: np.ndarray) -> np.ndarray:
    """Kernel ridge scores for each known class, with small classes lifted a little."""
    width = (np.median(among_own[::3, ::3]) or 1) / np.sqrt(settings.NAMER.width)
    kernel = np.exp(-among_own / width).astype(float) + settings.NAMER.ridge * np.eye(len(known))
    labels, sizes = one_hot(known, known.max() + 1), np.bincount(known)
    coefficients = linalg.cho_solve(linalg.cho_factor(kernel, overwrite_a=True), labels)
    return np.exp(-across / width) @ coefficients * (sizes.max() / sizes) ** 0.15
