"""The space in which classes are round."""

from dataclasses import replace

import numpy as np
from scipy import sparse
from sklearn.utils.extmath import randomized_svd

from .._core.rows import Rows, block_slices
from .._refined.views import View, plain_views


def project(view: View, X: Rows) -> np.ndarray:
    return (
        np.vstack([view(X[rows].astype(float)) for rows in block_slices(X.shape[0])])
        .clip(-1e9, 1e9)
        .astype(np.float32)
    )


def centres(Z: np.ndarray, parts: np.ndarray, count: int) -> np.ndarray:
    rows = np.flatnonzero(parts >= 0)
    member = sparse.csr_matrix((np.ones(len(rows), Z.dtype), (parts[rows], rows)), (count, len(Z)))
    return (
        member
        @ Z
        / np.maximum(np.bincount(parts[rows], minlength=count), 1)[:, None].astype(Z.dtype)
    )


def learned_space(X: Rows, codes: np.ndarray, seed: int) -> View:
    view = plain_views(X.astype(float))[-1]
    matrix = randomized_svd(view(X), min(64, *X.shape), n_iter=2, random_state=seed)[2].T
    Z = view(X[codes >= 0]) @ matrix
    residuals = Z - centres(Z, codes[codes >= 0], codes.max() + 1)[codes[codes >= 0]]
    values, vectors = np.linalg.eigh(residuals.T @ residuals / len(Z))
    return replace(view, matrix=matrix @ vectors / np.sqrt(values + (values.mean() or 1)))
