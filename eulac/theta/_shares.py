"""From the argument ``theta`` to each known class's share of the test distribution."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from sklearn.base import clone

from .._core.reuse import shared
from .._core.rows import Rows
from .._core.seeds import child_seed, seed_parts
from .._core.shares import given_shares
from ._tail import BBE, TailRatio


@shared
def _estimate(estimator: Any, X: Rows, codes: np.ndarray) -> tuple[float, np.ndarray | None]:
    estimator.fit(X, codes)
    return float(estimator.theta_), getattr(estimator, "class_shares_", None)


def known_shares(
    theta: Any,
    X: Rows,
    codes: np.ndarray,
    classes: np.ndarray,
    rng: np.random.Generator,
    prior_shift: bool = False,
) -> np.ndarray:
    """Each known class's share of the unlabelled rows.

    Parameters
    ----------
    theta : "auto", float, mapping from class to share, or estimator
        A method's argument of that name.
    X : ndarray or sparse matrix of shape (rows, features)
        The rows.
    codes : ndarray of shape (rows,)
        0..K-1, or -1 on unlabelled rows.
    classes : ndarray of shape (K,)
        The known classes, by which a mapping is read.
    rng : numpy.random.Generator
        The source of all draws.
    prior_shift : bool, default=False
        Divide a total as the unlabelled rows are estimated to be, and not as the labelled rows are.

    Returns
    -------
    ndarray of shape (K,)
        Their sum is θ.
    """
    if isinstance(theta, Mapping):
        return given_shares(theta, classes, codes)

    seed = child_seed(rng)

    def estimate(estimator: Any) -> tuple[float, np.ndarray | None]:
        estimator = clone(estimator, safe=False)
        seed_parts(estimator, seed)
        if hasattr(estimator, "get_params") and "unlabelled" in estimator.get_params():
            estimator.set_params(unlabelled=-1)
        return _estimate(estimator, X, codes)

    by_class = None
    if isinstance(theta, str) and theta == "auto":
        theta = TailRatio(prior_shift=True) if prior_shift else BBE()
    if hasattr(theta, "fit"):
        per_class = getattr(theta, "prior_shift", False)
        theta, estimated = estimate(theta)
        by_class = estimated if per_class else None
    shares = given_shares(theta, classes, codes)
    if not prior_shift:
        return shares
    if by_class is None:
        by_class = estimate(TailRatio(prior_shift=True))[1]
    assert by_class is not None
    return by_class * shares.sum() / by_class.sum()
