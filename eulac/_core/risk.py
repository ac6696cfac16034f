"""The unbiased risk of Zhang, Zhao, Ma and Zhou (NeurIPS 2020), for one-versus-rest losses."""

from collections.abc import Callable

import numpy as np

# Each satisfies ψ(z) - ψ(-z) = -z, which makes the labelled part of the risk linear.
LOSSES: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "squared": lambda z: (1 - z) ** 2 / 4,
    "logistic": lambda z: np.logaddexp(0, -z),
    "double_hinge": lambda z: np.maximum(np.maximum(-z, (1 - z) / 2), 0),
}


def signs(classes: int) -> np.ndarray:
    """Each output's target on an augmented row: -1 for the known classes, then +1."""
    return np.append(-np.ones(classes), 1.0)


def class_counts(codes: np.ndarray, classes: int) -> np.ndarray:
    return np.bincount(codes[codes >= 0], minlength=classes)


def output_weights(shares: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Classes × outputs: the weight c that one labelled row of a class puts on each output."""
    weights = shares / np.maximum(counts, 1)
    return np.column_stack([np.diag(weights), -weights])


def unbiased_risk(scores: np.ndarray, codes: np.ndarray, shares: np.ndarray, loss: str) -> float:
    """R̂ = Σ_i w_i·(f_ac - f_y)(x_i) + mean_j [ψ(f_ac(u_j)) + Σ_k ψ(-f_k(u_j))].

    ``shares`` are the known classes' shares θ_k of the test distribution, and w_i = θ_k/n_k.
    """
    labelled = codes >= 0
    known, classes = scores[labelled], codes[labelled]
    weights = shares[classes] / class_counts(codes, len(shares))[classes]
    linear = weights @ (known[:, -1] - known[np.arange(len(known)), classes])
    return float(linear + LOSSES[loss](scores[~labelled] * signs(len(shares))).sum(axis=1).mean())


def unbiased_error(best: np.ndarray, codes: np.ndarray, shares: np.ndarray) -> float:
    """The unbiased risk of the 0-1 loss: the test error rate, with no label of a new class.

    Parameters
    ----------
    best : ndarray of shape (rows,)
        Out-of-sample predictions: 0..K-1, or K for augmented.
    codes : ndarray of shape (rows,)
        0..K-1, or -1 on unlabelled rows.
    shares : ndarray of shape (K,)
        Each known class's share of the unlabelled rows, as from ``known_shares``.

    Returns
    -------
    float
        The estimate, which chance can take below 0.
    """
    labelled, accepted = codes >= 0, best < len(shares)
    classes = codes[labelled]
    weights = shares[classes] / class_counts(codes, len(shares))[classes]
    wrong = (best[labelled] != classes).astype(float)
    return float(weights @ (wrong - accepted[labelled]) + accepted[~labelled].mean())


def selection_risk(scores: np.ndarray, codes: np.ndarray, shares: np.ndarray, loss: str) -> float:
    """What cross-validation minimises: the unbiased error rate, with the loss to break ties.

    The loss alone picks too wide a kernel. With no offset, a narrow one shrinks all scores towards
    0, which costs loss but changes no prediction.
    """
    error = unbiased_error(scores.argmax(axis=1), codes, shares)
    return error + 0.05 * unbiased_risk(scores, codes, shares, loss)
