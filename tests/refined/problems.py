"""Gaussian classes, of which one is new."""

import numpy as np


def gaussians(labelled, unlabelled, new, known=4, columns=8, spread=3.0, seed=0, shares=None):
    """X, y and each row's true code. Exactly ``new`` unlabelled rows are of the last centre."""
    centres = spread * np.random.default_rng(5).standard_normal((known + 1, columns))
    rng = np.random.default_rng(seed)
    hidden = rng.permutation(np.append(rng.choice(known, unlabelled - new, p=shares), [-1] * new))
    truth = np.append(np.arange(labelled) % known, hidden).astype(int)
    X = centres[truth] + rng.standard_normal((len(truth), columns))
    return X, np.where(np.arange(len(X)) < labelled, truth, -1), truth
