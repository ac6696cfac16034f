"""The features of a new row that kernels and distances give.

Each treats a labelled row as if its own label were hidden. A known row's features then have one
distribution in both samples, and the labelled rows show what it is.
"""

import numpy as np

from .._core.labels import one_hot
from .._core.rows import block_slices, map_blocks, subsample
from .._geometry.graph import transitions
from .._geometry.neighbours import nearest
from .._geometry.views import MOST_OUTPUTS
from .._kernels.distances import Basis, exponentiate, median_squared_distance, squared_distances
from .._kernels.ridge import ExactRidge, Kernel
from .settings import Settings

NOVELTY_FEATURES = "doubt", "crowding", "distance", "plain distance", "short walk", "long walk"
FOLDS = 24  # a walk ignores the labels of its own fold, so it loses a 24th of the others
STEPS_PER_MEETING = 10  # at most, however few the labelled rows are
MOST_TEACHERS = 3000
JITTER = 1e-3  # of the median distance; orders the ties among equal rows at random


def kernel_features(
    Z: np.ndarray,
    plain: np.ndarray,
    codes: np.ndarray,
    groups: np.ndarray,
    settings: Settings,
    rng: np.random.Generator,
) -> tuple[np.ndarray, np.ndarray]:
    """Each row's ``NOVELTY_FEATURES``, and its K scores from the labelled rows alone.

    ``Z`` and ``plain`` are the rows in a learned and in an unlearned space. Twins, which share a
    group, are one node, or a known row that is merely repeated would be a new cluster.
    """
    # A row stays a node beside its twin of another class, so that no class is lost.
    label = np.full(groups.max() + 1, -1)
    np.maximum.at(label, groups, codes)
    pairs = np.column_stack([groups, np.where(codes < 0, label[groups], codes)])
    pairs, first, node = np.unique(pairs, axis=0, return_index=True, return_inverse=True)
    codes, node = pairs[:, 1], node.ravel()
    if len(first) < 3:
        return np.zeros((len(node), len(NOVELTY_FEATURES))), one_hot(codes, codes.max() + 1)[node]

    Z, plain = _standard(Z[first], rng), _standard(plain[first], rng)
    labelled = codes >= 0
    scores = _class_scores(Z, codes, np.flatnonzero(labelled), settings.teacher, rng)
    shared = np.where(labelled, codes % MOST_OUTPUTS, -1)
    crowded = _class_scores(Z, shared, np.arange(len(Z)), settings.scout, rng).max(axis=1)
    features = [
        -scores.max(axis=1),
        -crowded / max(np.median(crowded[labelled]), 0.01),
        _log_distances(Z, labelled),
        _log_distances(plain, labelled),
    ]
    return np.column_stack([*features, *_log_survivals(Z, labelled, settings.walk_meetings, rng)])[
        node
    ], scores[node]


def _standard(Z: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Centred, in single precision, and with a median distance of 1."""
    Z = ((Z - np.median(Z[:: len(Z) // 200 + 1], axis=0)) / median_squared_distance(Z) ** 0.5).clip(
        -1e6, 1e6
    )
    noise = rng.standard_normal(Z.shape, np.float32) * np.float32(JITTER / Z.shape[1] ** 0.5)
    return Z.astype(np.float32) + noise


def _class_scores(
    Z: np.ndarray, codes: np.ndarray, pool: np.ndarray, kernel: Kernel, rng: np.random.Generator
) -> np.ndarray:
    """Out-of-sample scores of a ridge fitted on the pool, where unlabelled rows aim at 0."""
    teachers = pool[subsample(codes[pool], MOST_TEACHERS, rng)]
    rows, targets = Z[teachers], one_hot(codes[teachers], codes.max() + 1)
    width, ridge, _ = kernel
    model = ExactRidge(rows, squared_distances(rows), width, ridge, np.arange(len(rows)))
    basis, coef = Basis(rows, width, single=True), model.coefficients(targets).astype(np.float32)
    blocks = map_blocks(
        lambda at: exponentiate(basis.exponents(Z[at])) @ coef, block_slices(len(Z))
    )
    scores = np.vstack(list(blocks), dtype=np.float32)
    scores[teachers] = model.held_out(targets)
    return scores


def _log_distances(Z: np.ndarray, labelled: np.ndarray) -> np.ndarray:
    """To the nearest other labelled row. Below a hundredth of the median, all count alike."""
    own = np.where(labelled, labelled.cumsum() - 1, -1)
    others = Z[labelled]
    steps = Z - others[nearest(Z, 1, others, own)[:, 0]]
    if len(others) == 1:  # it has no other, so it takes the others' middle value
        steps[labelled] = np.median(np.abs(steps[~labelled]), axis=0)
    return np.log(np.einsum("ij,ij->i", steps, steps) + 1e-4) / 2


def _log_survivals(
    Z: np.ndarray, labelled: np.ndarray, lengths: tuple[int, ...], rng: np.random.Generator
) -> list[np.ndarray]:
    """The log chances that a short and a long random walk from a row meet no labelled row."""
    steps, rows = transitions(Z).astype(np.float32), np.arange(len(Z))
    fold = rng.permutation(len(Z)) % FOLDS
    free = (~labelled[:, None] | (fold[:, None] == np.arange(FOLDS))).astype(np.float32)
    pace = min(1 / labelled.mean(), STEPS_PER_MEETING)
    survival, found = np.ones_like(free), []
    for more in np.diff([0, *(round(meetings * pace) for meetings in lengths)]):
        for _ in range(more):
            survival = steps @ (free * survival)
        found.append(np.log((steps @ survival)[rows, fold] + 1e-25))
    return found
