"""LACForest: a forest whose splits account for the augmented class."""

from functools import cache
from itertools import product
from typing import Any, ClassVar

import numpy as np

from eulac.toolkit import AugmentedClassifier, known_shares, verdict_of

from ._constraints import AUTO, COUNT, SHARE
from ._lac_trees import BINS, grow, leaves
from ._tail import tail_p_value

Forest = list[tuple[np.ndarray, np.ndarray]]
TUNING_TREES, FOLDS = 8, 3


class LACForest(AugmentedClassifier):
    """Trees split on the Gini impurity of K + 1 estimated shares, then refined on pseudo-labels.

    A node with l of L labelled and u of U unlabelled rows has the augmented share
    max(0, 1 - θ·(l/L)/(u/U)). The (1 - θ)·U unlabelled rows with the highest mean share are then
    flagged as augmented, and each leaf grows on by the ordinary Gini impurity. Unlike the
    authors' code, this cuts only between at most 256 bins a feature, and midway between values.

    Trees do not extrapolate: a far cluster ranks as novel only if it is among the unlabelled rows.

    The authors have no alarm. Ours tests whether, out of fold, too many unlabelled rows have a
    larger augmented share than 95% of the labelled ones.

    Parameters
    ----------
    theta : "auto", float, mapping from class to share, or estimator, default="auto"
        The known classes' share of the unlabelled rows. "auto" is ``eulac.theta.BBE``, as for
        ``EULAC``.
    trees : int, default=100
        The size of the forest.
    min_share : "auto" or float, default="auto"
        The least share of each kind of row in a first-stage leaf. The authors use 0.01.
    max_features : "auto" or int, default="auto"
        Features tried at a split. The authors use √d. "auto" tries theirs and twice as many, with
        ``min_share`` 0.01 and 0.003, by the unbiased error rate of eight trees on three folds.
    unlabelled : object, default=-1
        What y holds where the label is hidden.
    augmented_label : object, default=-1
        What ``predict`` answers for a row of no known class.
    random_state : int, Generator, RandomState or None, default=None
        Seeds every random choice.

    Attributes
    ----------
    classes_ : ndarray of shape (K + 1,)
        The sorted known classes, then ``augmented_label``.
    theta_ : float
        The known share that was used.
    min_share_, max_features_ : float, int
        The values that were used.
    p_value_ : float
        Of the alarm's test.
    verdict_ : str
        "new_classes" at a p-value below 0.05, "inconclusive" with under three rows of a kind, and
        else "nothing_new".

    References
    ----------
    Xu, Chen, Gao. IJCAI 2025, arXiv:2505.09294. Written from a reading of
    https://github.com/nju-xuf/LACForest, and not compared with its output.
    """

    _parameter_constraints: ClassVar[dict] = {
        "trees": [COUNT],
        "min_share": [AUTO, SHARE],
        "max_features": [AUTO, COUNT],
    }

    def __init__(
        self,
        theta: Any = "auto",
        trees: int = 100,
        min_share: float | str = "auto",
        max_features: int | str = "auto",
        unlabelled: Any = -1,
        augmented_label: Any = -1,
        random_state: Any = None,
    ):
        self.theta, self.trees = theta, trees
        self.min_share, self.max_features = min_share, max_features
        self.unlabelled, self.augmented_label = unlabelled, augmented_label
        self.random_state = random_state

    def _fit(self, X: np.ndarray, codes: np.ndarray, rng: np.random.Generator) -> None:
        self.theta_ = known_shares(self.theta, X, codes, self.classes_[:-1], rng).sum()
        self.edges_ = [_bin_edges(column) for column in X.T]
        columns, root = self._binned(X), int(np.sqrt(X.shape[1]))
        shares = [0.01, 0.003] if self.min_share == "auto" else [float(self.min_share)]
        tried = [root, 2 * root] if self.max_features == "auto" else [int(self.max_features)]
        settings = list(product(shares, np.unique(np.minimum(tried, X.shape[1]))))
        folds, labelled = np.empty(len(X), int), codes >= 0
        folds[np.lexsort((rng.random(len(X)), codes < 0))] = np.arange(len(X)) % FOLDS

        @cache
        def out_of_fold(setting: tuple[float, int]) -> np.ndarray:
            found = np.empty((len(X), len(self.classes_)))
            for held in (folds == fold for fold in range(FOLDS)):
                inside, outside = columns.compress(~held, axis=1), columns.compress(held, axis=1)
                forest = self._forest(inside, codes[~held], TUNING_TREES, *setting, rng)
                found[held] = _mean_shares(forest, outside)
            return found

        def error_rate(setting: tuple[float, int]) -> float:
            predicted = out_of_fold(setting).argmax(axis=1)
            accepted = predicted < len(self.classes_) - 1
            gain = np.mean((predicted != codes)[labelled]) - np.mean(accepted[labelled])
            return self.theta_ * gain + np.mean(accepted[~labelled])

        enough = min(labelled.sum(), (~labelled).sum()) >= FOLDS
        chosen = min(settings, key=error_rate) if enough and len(settings) > 1 else settings[0]
        self.min_share_, self.max_features_ = chosen
        self.forest_ = self._forest(columns, codes, self.trees, chosen[0], chosen[1], rng)
        self.p_value_ = np.nan
        if enough:
            novelty = out_of_fold(chosen)[:, -1]
            p_value = tail_p_value(novelty[labelled], novelty[~labelled])
            self.p_value_ = min(1.0, len(settings) * p_value)  # the same folds chose the setting
        self.verdict_ = verdict_of(self.p_value_)

    def _forest(
        self,
        columns: np.ndarray,
        codes: np.ndarray,
        trees: int,
        min_share: float,
        tried: int,
        rng: np.random.Generator,
    ) -> Forest:
        classes, hidden = len(self.classes_) - 1, np.flatnonzero(codes < 0)
        labelled, kinds = len(codes) - len(hidden), np.where(codes < 0, classes + 1, codes)
        orders = np.tile(np.arange(len(codes), dtype=np.uint32), (trees, 1))

        def grown(roots: list[np.ndarray], least: tuple, known_per_row: float) -> Forest:
            return [
                grow(columns, kinds, classes, nodes, order, tried, least, known_per_row, seed)
                for nodes, order, seed in zip(
                    roots, orders, rng.integers(2**31, size=trees), strict=True
                )
            ]

        shallow = grown(
            [np.array([[-1, -1, -1, 0, len(codes)]], np.int32)] * trees,
            (min_share * labelled, min_share * len(hidden)),
            self.theta_ * len(hidden) / labelled,
        )
        ranking = np.argsort(-_mean_shares(shallow, columns)[hidden, -1], kind="stable")
        kinds[hidden[ranking[: int((1 - self.theta_) * len(hidden))]]] = classes
        return grown([nodes for nodes, _ in shallow], (0.0, 0.0), 0.0)

    def _binned(self, X: np.ndarray) -> np.ndarray:
        return np.array(list(map(np.searchsorted, self.edges_, X.T)), np.uint8)

    def _scores(self, X: np.ndarray) -> np.ndarray:
        return _mean_shares(self.forest_, self._binned(X))


def _bin_edges(column: np.ndarray) -> np.ndarray:
    values = np.unique(column)
    edges = (values[:-1] + values[1:]) / 2
    if len(edges) < BINS:
        return edges
    # Half of the edges go to the widest gaps, which quantiles alone would pass over.
    even = np.linspace(0, len(edges) - 1, BINS // 2).astype(int)
    return edges[np.union1d(even, np.argsort(np.diff(values), kind="stable")[1 - BINS // 2 :])]


def _mean_shares(forest: Forest, columns: np.ndarray) -> np.ndarray:
    return np.mean([shares[leaves(nodes, columns)] for nodes, shares in forest], axis=0)
