"""Trees that tell each known class and the unlabelled rows apart.

They see a class that differs in a few of many mixed or noisy columns, where distances drown it.
Each tree grows on half of the rows and judges the other half, so no row sees its own label.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy import sparse
from sklearn.tree import DecisionTreeClassifier, ExtraTreeClassifier

from .._core.rows import Rows, block_slices, map_blocks, subsample
from .._core.seeds import child_seed
from .._geometry.views import MOST_OUTPUTS, View, plain_views
from .settings import Settings

MOST_COLUMNS, MOST_TRIED_COLUMNS, PROBE_PAIRS = 2000, 32, 6
SMOOTHING = 0.04  # of a tree's vote, so that an empty one has a logarithm


@dataclass(frozen=True)
class Forest:
    """All trees' nodes in one table. A node with no children, marked -1, is a leaf."""

    view: View
    roots: np.ndarray
    columns: np.ndarray
    thresholds: np.ndarray
    children: np.ndarray  # nodes × 2
    values: np.ndarray

    def __post_init__(self) -> None:
        """The compiled descent checks no bounds, and the table may come from a file."""
        numbers, nodes = (self.roots, self.columns, self.children), len(self.values)
        if any(own.dtype.kind != "i" for own in numbers) or self.children.shape != (nodes, 2):
            raise ValueError("is no table of trees")
        inner = np.flatnonzero(self.children[:, 0] >= 0)
        children, columns = self.children[inner], self.columns[inner]
        width = self.view(self.view.origin[None]).shape[1]
        if not (
            len(self.roots)
            and np.all((self.roots >= 0) & (self.roots < nodes))
            and np.all((children > inner[:, None]) & (children < nodes))
            and np.all((columns >= 0) & (columns < width))
        ):
            raise ValueError("has a path that leaves its tree")

    def leaves(self, X: Rows) -> np.ndarray:
        """Rows × trees."""
        from .descent import descend  # numba is slow to import

        def of_block(rows: slice) -> np.ndarray:
            table = self.roots, self.columns, self.thresholds, self.children
            return descend(_single(self.view, X[rows]), *table)

        return np.vstack(list(map_blocks(of_block, block_slices(X.shape[0]))))

    def carrying(self, X: Rows, values: np.ndarray) -> Self:
        """The forest whose leaves hold the mean of the values of the rows that reach them."""
        leaves, size = self.leaves(X).ravel(), len(self.values)
        sums = np.bincount(leaves, np.repeat(values, len(self.roots)), size)
        means = sums / np.maximum(np.bincount(leaves, minlength=size), 1)
        return replace(self, values=means.astype(np.float32))

    def __call__(self, X: Rows) -> np.ndarray:
        blocks = (self.leaves(X[rows]) for rows in block_slices(X.shape[0], 2**15))
        return np.concatenate([self.values[leaves].mean(axis=1) for leaves in blocks])


def suits(
    X: Rows, codes: np.ndarray, teacher: np.ndarray, settings: Settings, rng: np.random.Generator
) -> bool:
    """Whether trees are worth growing. On images and embeddings they add only time."""
    if X.shape[1] > MOST_COLUMNS or codes.max() >= MOST_OUTPUTS:
        return False
    if X.shape[1] <= settings.wide_columns:
        return True
    labelled = rng.permutation(np.flatnonzero(codes >= 0))[: settings.pilot_rows]
    own, alone = codes[labelled], np.arange(len(labelled))
    votes = grow(X[labelled], own, alone, settings._replace(tree_pairs=PROBE_PAIRS), rng)[1]
    trees, kernel = (np.sum(s.argmax(axis=1) != own) for s in (votes, teacher[labelled]))
    return bool(trees <= settings.forest_error_ratio * (kernel + np.sqrt(kernel + 1)))


def grow(
    X: Rows, codes: np.ndarray, twins: np.ndarray, settings: Settings, rng: np.random.Generator
) -> tuple[Forest, np.ndarray]:
    """The trees, and each row's out-of-bag votes: for each known class, then for "unlabelled"."""
    view, outputs = plain_views(X)[-1], codes.max() + 2
    rows, targets = _single(view, X), codes % outputs
    seen = np.isin(np.arange(len(codes)), subsample(codes, settings.forest_rows, rng))
    # Best splits among many columns find a lone telling one, and random splits smooth borders.
    tried = int(np.clip(X.shape[1] // 3, 1, MOST_TRIED_COLUMNS))
    kinds = [
        DecisionTreeClassifier(max_features="sqrt"),
        DecisionTreeClassifier(max_features=tried, criterion="entropy"),
        ExtraTreeClassifier(max_features=tried, criterion="entropy"),
    ]
    trees, votes, counts = [], np.zeros((len(codes), outputs)), np.zeros(len(codes))
    for kind in kinds * settings.tree_pairs:
        half = (rng.random(twins.max() + 1) < 0.5)[twins]
        for bag in (half, ~half):
            if not (own := bag & seen).any():
                continue
            kind.min_samples_leaf, kind.random_state = settings.leaf_rows, child_seed(rng)
            tree = kind.fit(rows[own], targets[own], check_input=False).tree_
            votes[np.ix_(~bag, kind.classes_)] += tree.value[:, 0][tree.apply(rows[~bag])]
            counts += ~bag
            trees.append(tree)
    return _table(view, trees), votes / np.maximum(counts, 1)[:, None]


def forest_features(votes: np.ndarray, hidden: np.ndarray) -> np.ndarray:
    """log(p_U / (1 - p_U)) and -log max_k p_k, from the votes p."""
    share = hidden.mean()
    odds = (votes[:, -1] / share + SMOOTHING) / ((1 - votes[:, -1]) / (1 - share) + SMOOTHING)
    return np.log(
        np.column_stack([odds, 1 / (votes[:, :-1].max(axis=1) / (1 - share) + SMOOTHING)])
    )


def _single(view: View, X: Rows) -> np.ndarray:
    rows = view(X.toarray() if sparse.issparse(X) else X)
    return np.ascontiguousarray(rows.clip(-1e30, 1e30), np.float32)


def _table(view: View, trees: list) -> Forest:
    roots = np.cumsum([0, *(tree.node_count for tree in trees)], dtype=np.int32)
    children = [np.column_stack([tree.children_left, tree.children_right]) for tree in trees]
    children = [
        np.where(own < 0, -1, own + root) for own, root in zip(children, roots, strict=False)
    ]
    return Forest(
        view,
        roots[:-1],
        np.concatenate([tree.feature for tree in trees]).astype(np.int32),
        np.concatenate([tree.threshold for tree in trees]),
        np.vstack(children).astype(np.int32),
        np.zeros(roots[-1], np.float32),
    )
