"""A feature of a new row that shows in a few of a table's columns, where distances drown it."""

import numpy as np
from scipy import sparse
from sklearn.ensemble import ExtraTreesClassifier

from .._core.rows import Rows
from ._space import compression, dense

MOST_COLUMNS = 200  # wider rows are images, words or embeddings, where trees add only time
TREES, LEAF_ROWS = 30, 5
WEIGHT = 0.4


def forest_score(X: Rows, free: np.ndarray, steps: sparse.csr_array, seed: int) -> np.ndarray:
    """From 0 to ``WEIGHT``, where trees put a row and its neighbours apart from labelled rows."""
    if X.shape[1] > MOST_COLUMNS:
        return np.zeros(len(free))
    X = dense(X)
    X = compression(X)(X)
    forest = ExtraTreesClassifier(TREES, min_samples_leaf=LEAF_ROWS, random_state=seed)
    share = steps @ (steps @ forest.fit(X, free).predict_proba(X)[:, 1])
    return WEIGHT * np.maximum((share - free.mean()) / (1 - free.mean()), 0) ** 2
