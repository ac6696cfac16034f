"""The default score, on any number of rows. They come in random order, so a prefix is a sample."""

import numpy as np

from .._core.rows import Rows, block_slices
from .._core.seeds import child_seed
from .._geometry.graph import links, transitions
from .._geometry.metric import local_metric
from ._copies import distinct_rows
from ._forest import forest_score
from ._space import embedding
from ._walk import Remoteness, walk_score

GRAPH_ROWS = 10_000
POOLED_ROWS = (4000, 7000)  # the least and most in the graph, where there are that many
SUSPECT_SHARE = 0.04


def default_scores(X: Rows, codes: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """A score for each row with the code -1; the lowest if it equals a labelled row."""
    # Equal rows are one node, or a known row that is merely repeated would be a new cluster.
    first, value = distinct_rows(X)
    known = np.full(len(first), -1)
    known[value[codes >= 0]] = codes[codes >= 0]
    order, scores = np.argsort(first), np.full(len(first), -np.inf)
    labelled, pooled = order[known[order] >= 0], order[known[order] < 0]
    if pooled.size:
        scores[pooled] = _scores(X, first[labelled], known[labelled], first[pooled], rng)
    return scores[value[codes < 0]]


def _scores(
    X: Rows, labelled: np.ndarray, codes: np.ndarray, pooled: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """Rows beyond the graph take their neighbours' scores."""
    # A class that is large enough to be flagged has dozens of rows in a sample of this size.
    size = min(len(pooled), int(np.clip(5 * len(labelled), *POOLED_ROWS)))
    sample = X[np.append(pooled[:size], labelled[: GRAPH_ROWS - size])]
    codes = np.append([-1] * size, np.unique(codes[: GRAPH_ROWS - size], return_inverse=True)[1])
    embed = embedding(sample, codes.max() + 1, child_seed(rng))
    embedded = embed(sample)

    # The second metric also sets apart the rows that look newest in the first.
    steps = transitions(embedded @ local_metric(embedded, codes))
    suspects = np.argsort(-walk_score(steps, codes)[:size])[: int(SUSPECT_SHARE * size)]
    guessed = codes.copy()
    guessed[suspects] = codes.max() + 1
    metric = local_metric(embedded, guessed)
    Z = embedded @ metric
    steps, remoteness = (steps + transitions(Z)) / 2, Remoteness(Z[size:])
    scores = walk_score(steps, codes) + forest_score(sample, codes < 0, steps, child_seed(rng))

    parts, rest = [scores[:size] + remoteness(Z[:size])], pooled[size:]
    for block in block_slices(len(rest)):
        others = embed(X[rest[block]]) @ metric
        parts.append(links(others, Z) @ scores + remoteness(others))
    return np.concatenate(parts)
