"""Squared-loss and 0-1 risks on generated data, where P(class | x) is known."""

import numpy as np

from ..._core.risk import unbiased_risk
from .evidence import Truth


def risks(scores: np.ndarray, posterior: np.ndarray, truth: Truth) -> dict[str, float]:
    of_known = posterior[:, truth.known]
    chance = np.column_stack([of_known, 1 - of_known.sum(axis=1)])
    bayes = (chance * (1 - chance)).sum(axis=1).mean()
    # The estimate gets test rows of its own for each part, as many as the fit had.
    half, shares = len(truth.test) // 2, np.full(len(truth.known), 1 / posterior.shape[1])
    labelled = np.flatnonzero(truth.test[:half] >= 0)[: truth.n_labelled]
    hidden = np.arange(half, len(truth.test))[: len(truth.unlabelled)]
    codes = np.append(truth.test[labelled], np.full(len(hidden), -1))
    return {
        "lac_risk": bayes + ((scores - (2 * chance - 1)) ** 2).sum(axis=1).mean() / 4,
        "lac_bayes": bayes,
        "lac_estimate": unbiased_risk(
            scores[np.append(labelled, hidden)], codes, shares, "squared"
        ),
        "error": 1 - chance[np.arange(len(chance)), scores.argmax(axis=1)].mean(),
        "error_bayes": 1 - chance.max(axis=1).mean(),
    }
