"""What speaks for an unlabelled row being new, and not a known one that has moved.

Distances from labelled rows to the unlabelled sample hold drift alone; those the other way hold
drift and novelty. So the first are the yardstick for the second, and it grows with the drift.
"""

import numpy as np
from scipy import linalg, sparse, stats

from ..._core.labels import one_hot
from ..._drift.sample import smallest
from ..._kernels.distances import squared_distances
from ..settings import DEFAULTS

Features = dict[str, np.ndarray]

NEIGHBOURS = 4  # in the other sample, if the samples are of one size
LINKS = 10  # of a row to its own sample, along which its features are averaged
FLOOR = 0.25  # of a class's radius; shorter distances are noise
LONE_GAP = 3.0  # radii; it stands for the distance to the next class where only one is known
CLASSES = (0.7, 3.4)  # the range of that feature on which the weights were fitted


def measure(own: np.ndarray, others: np.ndarray, known: np.ndarray) -> tuple[Features, np.ndarray]:
    """The features of ``others``, and their scores for each known class."""
    across, among_own = _distances(others, own), _distances(own)
    graph, spacing = _graph(_distances(others))
    reach = _nearest(across, len(own) / len(others))[1]
    # The rows that labelled ones pick as their nearest are known, however far all have moved.
    claimed, drift = _nearest(np.ascontiguousarray(across.T), len(others) / len(own))
    claims = np.bincount(claimed.ravel(), minlength=len(others)) * len(others) / claimed.size
    names = _names(across, among_own, known)
    names = (names + _averaged(graph, names, 3)) / 2

    second, best = np.sort(np.column_stack([names, np.zeros(len(names))]))[:, -2:].T
    lone_gap = np.full(len(others), _log(LONE_GAP) if known.max() == 0 else np.inf)
    near, far = np.sort(np.column_stack([_to_classes(across, known), lone_gap]))[:, :2].T
    own_spacing = _spacing(np.sort(among_own))

    def beyond_claimed(values: np.ndarray) -> np.ndarray:
        usual, high = np.quantile(values[claimed].mean(axis=1), [0.5, 0.85])
        return np.arcsinh((values - usual) / (high - usual + 0.03))

    doubt, between = second - best, near - far
    usual_doubt = np.median(doubt[claimed].mean(axis=1))
    features = {
        "apart": beyond_claimed(_averaged(graph, reach - spacing, 4)),
        "unclaimed": -np.log(claims + 0.03),
        "doubt": _averaged(graph, doubt, 4),
        "extra doubt": doubt - usual_doubt,
        "between": _averaged(graph, between, 24),
        "extra between": beyond_claimed(between),
        "drift by spacing": np.median(drift - own_spacing),
        "drift by gap": _by_gap(drift, among_own, known),
        "classes": np.clip(stats.entropy(np.bincount(names.argmax(axis=1))), *CLASSES),
        "usual doubt": usual_doubt,
        "base": 1.0,
    }
    return {
        name: np.broadcast_to(feature, len(others)) for name, feature in features.items()
    }, names


def drift_by_gap(own: np.ndarray, others: np.ndarray, known: np.ndarray) -> float:
    """That one feature alone."""
    drift = _nearest(_distances(own, others), len(others) / len(own))[1]
    return _by_gap(drift, _distances(own), known)


def _by_gap(drift: np.ndarray, among_own: np.ndarray, known: np.ndarray) -> float:
    """Above 0, labelled rows are further from the unlabelled ones than from other classes."""
    gaps = np.where(known[:, None] != known, among_own, np.inf if known.max() else LONE_GAP)
    return float(np.median(drift - _log(gaps.min(axis=1))))


def _distances(rows: np.ndarray, others: np.ndarray | None = None) -> np.ndarray:
    return np.sqrt(np.maximum(squared_distances(rows, others), 0), dtype=np.float32)


def _log(distances: np.ndarray | float) -> np.ndarray:
    return np.log(distances + FLOOR)


def _nearest(distances: np.ndarray, density: float) -> tuple[np.ndarray, np.ndarray]:
    """Each row's neighbours, more of them in a denser sample, and its log distance to them."""
    found = smallest(distances, round(NEIGHBOURS * min(max(density, 1), 4)))
    return found, _log(np.take_along_axis(distances, found, 1).mean(axis=1))


def _to_classes(distances: np.ndarray, known: np.ndarray) -> np.ndarray:
    """The log distance to each class's three nearest rows."""
    parts = (distances[:, known == code] for code in range(known.max() + 1))
    return _log(np.column_stack([np.sort(part)[:, :3].mean(axis=1) for part in parts]))


def _graph(distances: np.ndarray) -> tuple[sparse.csr_array, np.ndarray]:
    """A random walk's steps within one sample, and each row's log distance to its neighbours."""
    size = len(distances)
    found = smallest(distances, LINKS + 1)
    lengths = np.take_along_axis(distances, found, 1).astype(float)
    # A link counts for little if it is long for the row that it reaches, so outliers stay apart.
    excess = np.maximum(lengths / (lengths[found, -1] + FLOOR) - 1, 0)
    starts = np.arange(0, found.size + 1, found.shape[1])
    links = sparse.csr_array((np.exp(-(excess**2)).ravel(), found.ravel(), starts), (size, size))
    links = links + links * links.T
    return sparse.diags_array(1 / links.sum(axis=1)) @ links, _spacing(lengths)


def _spacing(lengths: np.ndarray) -> np.ndarray:
    """From a row's sorted distances within its sample, the first of which is to itself."""
    return _log(lengths[:, min(1, lengths.shape[1] - 1) : NEIGHBOURS + 1].mean(axis=1))


def _averaged(graph: sparse.csr_array, values: np.ndarray, steps: int) -> np.ndarray:
    for _ in range(steps):
        values = graph @ values
    return values


def _names(across: np.ndarray, among_own: np.ndarray, known: np.ndarray) -> np.ndarray:
    """Kernel ridge scores for each known class, with small classes lifted a little."""
    width = (np.median(among_own[::3, ::3]) or 1) / np.sqrt(DEFAULTS.namer.width)
    kernel = np.exp(-among_own / width).astype(float) + DEFAULTS.namer.ridge * np.eye(len(known))
    labels, sizes = one_hot(known, known.max() + 1), np.bincount(known)
    coefficients = linalg.cho_solve(linalg.cho_factor(kernel, overwrite_a=True), labels)
    return np.exp(-across / width) @ coefficients * (sizes.max() / sizes) ** 0.15
