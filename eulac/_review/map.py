"""A sample of the rows, placed in the plane."""

import numpy as np
from sklearn.manifold import TSNE

from .._scan.sampling import stage
from ..discovery import KNOWN

MOST_NEW, MOST_KNOWN, MOST_LABELLED = 600, 900, 500


def evenly(rows: np.ndarray, kinds: np.ndarray, most: int) -> np.ndarray:
    """At most so many rows. Small kinds get more than their share, so that each one shows."""
    rows = np.random.default_rng(0).permutation(rows)
    _, kind, sizes = np.unique(kinds[rows], return_inverse=True, return_counts=True)
    order = np.argsort(kind, kind="stable")
    rank = np.arange(len(rows)) - (sizes.cumsum() - sizes)[kind[order]]
    return rows[order[np.argsort(rank / np.sqrt(sizes[kind[order]]), kind="stable")[:most]]]


def _places(rows: np.ndarray) -> np.ndarray:
    # t-SNE starts from two principal components, and fails where the rows do not span them.
    rows = np.pad(rows, [(0, 0), (0, 1)]).astype(float)
    rows += np.random.default_rng(0).normal(0, 1e-4 * (rows.std() or 1), rows.shape)
    embedding = TSNE(perplexity=min(30, (len(rows) - 1) / 3), max_iter=400, random_state=0)
    places = embedding.fit_transform(rows).astype(float)
    return (places - places.min(axis=0)) / (np.ptp(places, axis=0) + 1e-12)


def chosen(group: np.ndarray, best: np.ndarray, labelled: np.ndarray) -> np.ndarray:
    """The rows to draw."""
    return np.concatenate(
        [
            evenly(np.flatnonzero(labelled), best, MOST_LABELLED),
            evenly(np.flatnonzero(~labelled & (group == KNOWN)), best, MOST_KNOWN),
            evenly(np.flatnonzero(~labelled & (group != KNOWN)), group, MOST_NEW),
        ]
    )


def draw(rows: np.ndarray, vectors: np.ndarray) -> dict[str, list]:
    """``rows`` are the vectors' numbers on the page. Places run from 0 to 1."""
    with stage("Drawing the map"):
        x, y = _places(vectors).round(4).T.tolist()
    return {"rows": rows.tolist(), "x": x, "y": y}
