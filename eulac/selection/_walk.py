"""The default score: how long a random walk from a row avoids every labelled row."""

import numpy as np
from scipy import sparse

from .._core.labels import one_hot
from .._core.rows import Rows, block_slices
from .._core.seeds import child_seed
from ._copies import distinct_rows
from ._graph import links, nearest, transitions
from ._space import DIMENSIONS, embedding, local_metric

GRAPH_ROWS = 10_000
MEETINGS = 9  # labelled rows that a walk would meet if they lay at random
MOST_STEPS = 300
MOST_COLUMNS = 48  # further classes share columns, as neighbours are rarely mistaken so
SUSPECT_SHARE = 0.04
DOUBT_WEIGHT = 0.5
ROUNDS = 2
FAR_QUANTILE = 0.998


def walk_scores(X: Rows, codes: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """A score for each row with the code -1. The rows come in random order."""
    # Equal rows are one node, or a known row that is merely repeated would be a new cluster.
    first, value = distinct_rows(X)
    known = np.full(len(first), -1)
    known[value[codes >= 0]] = codes[codes >= 0]
    scores = np.full(len(first), -np.inf)
    if (known < 0).any():
        order = np.argsort(first)
        order = np.append(order[known[order] >= 0], order[known[order] < 0])
        scores[order[known[order] < 0]] = _distinct_scores(X, first[order], known[order], rng)
    return scores[value[codes < 0]]


def _distinct_scores(
    X: Rows, rows: np.ndarray, codes: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """The labelled rows come first. Rows beyond the graph take their neighbours' scores."""
    labelled = int(np.sum(codes >= 0))
    # A class that is large enough to be flagged has many rows in a sample of this size.
    pooled = min(len(rows) - labelled, int(np.clip(5 * labelled, 4000, 0.7 * GRAPH_ROWS)))
    kept = min(labelled, GRAPH_ROWS - pooled)
    nodes = np.r_[:kept, labelled : labelled + pooled]
    codes = np.where(codes[nodes] < 0, -1, np.unique(codes[nodes], return_inverse=True)[1] - 1)
    sample = X[rows[nodes]]
    embed = embedding(
        sample, int(np.clip(codes.max(), DIMENSIONS, 2 * DIMENSIONS)), child_seed(rng)
    )
    embedded = embed(sample)
    middle = np.median(embedded, axis=0)

    metric = local_metric(embedded, codes)
    Z = ((embedded - middle) @ metric).astype(np.float32)
    steps = transitions(Z)
    scores = _lostness(steps, codes)
    if ROUNDS > 1:
        guessed, top = codes.copy(), int(SUSPECT_SHARE * pooled)
        guessed[kept + np.argsort(-scores[kept:])[:top]] = codes.max() + 1
        order = np.r_[kept : len(codes), :kept]
        metric = local_metric(embedded[order], guessed[order])
        Z = ((embedded - middle) @ metric).astype(np.float32)
        scores = _lostness((steps + transitions(Z)) / 2, codes)

    remoteness = _Remoteness(Z[:kept])
    parts, rest = [scores[kept:] + remoteness(Z[kept:])], rows[labelled + pooled :]
    for block in block_slices(len(rest)):
        others = ((embed(X[rest[block]]) - middle) @ metric).astype(np.float32)
        parts.append(links(others, Z) @ scores + remoteness(others))
    return np.concatenate(parts)


def _lostness(steps: sparse.csr_array, codes: np.ndarray) -> np.ndarray:
    """The log chance that a walk meets no labelled row, and the doubt about its first class."""
    free = codes < 0
    length = min(round(MEETINGS / (1 - free.mean())), MOST_STEPS)
    survival = np.ones(len(codes))
    for _ in range(length):
        survival = steps @ (free * survival)
    survival = np.log(steps @ (steps @ survival) + 1e-300)

    targets = one_hot(np.where(free, -1, codes % MOST_COLUMNS), min(codes.max() + 1, MOST_COLUMNS))
    met = targets = targets.astype(np.float32)
    for _ in range(length // 2):
        met = steps @ (free[:, None] * met + targets)
    doubt = steps @ (steps @ (1 - met.max(axis=1) / (met.sum(axis=1) + 1e-20)))
    return survival / (1 - np.median(survival[~free])) + DOUBT_WEIGHT * doubt


class _Remoteness:
    """Lifts a row that is farther from the labelled rows than they ever are from each other.

    A walk misses such a row if it has no company, as its neighbours are then labelled.
    """

    def __init__(self, labelled: np.ndarray):
        self._labelled = labelled
        usual = self._log_distances(labelled, np.arange(len(labelled)))
        middle, self._far = np.quantile(usual, [0.5, FAR_QUANTILE])
        self._unit = max((self._far - middle) / 2, 0.01)

    def _log_distances(self, Z: np.ndarray, own: np.ndarray) -> np.ndarray:
        steps = Z - self._labelled[nearest(Z, self._labelled, 1, own)[:, 0]]
        return np.log(np.linalg.norm(steps.astype(float), axis=1) + 1e-10)

    def __call__(self, Z: np.ndarray) -> np.ndarray:
        excess = (self._log_distances(Z, np.full(len(Z), -1)) - self._far) / self._unit
        return np.maximum(excess - 0.7, 0) + 0.001 * excess  # the slight slope breaks ties
