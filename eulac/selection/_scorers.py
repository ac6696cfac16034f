"""Calling a user's scorer."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import clone

from .._core.seeds import seed_parts
from .._core.unwrap import attribute, novelty_score
from ._procedure import Mixed


def scores_of(scorer: Any, mixed: Mixed, names: np.ndarray | None, seed: int) -> np.ndarray:
    """The scorer's checked scores for the rows whose code is -1."""
    X, pooled = mixed.X, mixed.codes < 0
    if names is not None and not sparse.issparse(X):
        X = pd.DataFrame(X, columns=names)
    if hasattr(scorer, "fit"):
        scores, wanted = _estimator_scores(clone(scorer), X, mixed, seed), pooled[pooled]
    else:
        scores, wanted = scorer(X, mixed.y), pooled
    scores = np.asarray(scores, dtype=float)
    if scores.shape != wanted.shape:
        raise ValueError(
            f"The scorer must give one number for each of {len(wanted)} rows, "
            f"but gave the shape {scores.shape}."
        )
    if np.isnan(scores[wanted]).any():
        raise ValueError("The scorer gave NaN for an unlabelled row.")
    return scores[wanted]


def _estimator_scores(model: Any, X: Any, mixed: Mixed, seed: int) -> np.ndarray:
    pooled = mixed.codes < 0
    seed_parts(model, seed)
    if hasattr(model, "score_samples"):  # an outlier detector or a density
        return -model.fit(X[~pooled]).score_samples(X[pooled])
    if attribute(model.fit(X, mixed.y), "novelty_score") is None:
        raise TypeError(
            f"The scorer {type(model).__name__} has neither novelty_score nor score_samples. "
            "Pass a function of X and y that gives each row's score."
        )
    return novelty_score(model, X[pooled])
