"""The space in which classes are round."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy import linalg, sparse
from sklearn.utils.extmath import randomized_svd, row_norms

from .._core.rows import Rows, block_slices
from .._geometry.neighbours import nearest
from .._geometry.views import View, plain_views
from ._graph import membership

MOST_DIMENSIONS, LEAST_DIMENSIONS, MOST_ENTRIES = 128, 16, 2e7
SHRINKAGE = 1.0  # towards a ball, in mean variances
MOST_JUDGES = 2000
FOCUS_SHRINKAGE, LEAST_WEIGHT = 0.5, 0.03
FOCUS_ROWS, FOCUS_DIMENSIONS = 300, 4  # for each part
FARTHEST = 1e9  # squares must stay finite in single precision


@dataclass(frozen=True)
class Space:
    view: View
    centre: np.ndarray
    spherical: bool  # rows came with equal lengths, as embeddings do, so only angles count

    def __call__(self, X: Rows) -> np.ndarray:
        return np.vstack([self._placed(X[rows]) for rows in block_slices(X.shape[0])])

    def _placed(self, X: Rows) -> np.ndarray:
        Z = (self.view(X.astype(float)) - self.centre).clip(-FARTHEST, FARTHEST)
        if self.spherical:
            Z /= np.maximum(row_norms(Z), 1e-30)[:, None]
        return Z.astype(np.float32)

    def can_focus(self, parts: np.ndarray) -> bool:
        """With few large parts, most of an embedding's directions tell none from another."""
        count = parts.max() + 1
        roomy = len(self.centre) >= FOCUS_DIMENSIONS * count and len(parts) >= FOCUS_ROWS * count
        return bool(self.spherical and roomy and count > 2)

    def focused(self, X: Rows, parts: np.ndarray) -> Self:
        """Weigh Fisher's directions by the share of their variance that the parts explain."""
        Z = self(X).astype(float)
        middles = centres(Z, parts)
        within = np.cov((Z - middles[parts])[parts >= 0].T)
        within += FOCUS_SHRINKAGE * (within.diagonal().mean() or 1) * np.eye(len(within))
        ratios, directions = linalg.eigh(np.cov(middles.T), within)
        ratios = np.maximum(ratios, 0)
        turn = (directions * np.sqrt(ratios / (1 + ratios) + LEAST_WEIGHT)).astype(np.float32)
        view = replace(self.view, matrix=self.view.matrix @ turn)
        return replace(self, view=view, centre=self.centre @ turn)


def centres(Z: np.ndarray, parts: np.ndarray, count: int | None = None) -> np.ndarray:
    member = membership(parts, count)
    return member.T @ Z / np.maximum(np.ravel(member.sum(axis=0)), 1)[:, None]


def learned_space(X: Rows, codes: np.ndarray, rng: np.random.Generator) -> Space:
    """Of the ways to scale the columns, the first that suits the labelled rows about best."""
    X, seed = X.astype(float), int(rng.integers(2**31))
    lengths = row_norms(X)
    low, high = np.quantile(lengths[lengths > 0] if lengths.any() else [0], [0.05, 0.95])
    if X.shape[1] >= LEAST_DIMENSIONS and high < 1.01 * low:
        as_given = View(np.zeros(X.shape[1]), np.full(X.shape[1], high))
        return _whitened(as_given, X, codes, seed, spherical=True)
    spaces = [_whitened(view, X, codes, seed, spherical=False) for view in _scalings(X)]
    judges = rng.permutation(np.flatnonzero(codes >= 0))[:MOST_JUDGES]
    if len(spaces) == 1 or len(judges) == 1:
        return spaces[0]
    errors = np.array([_disagreement(space(X[judges]), codes[judges]) for space in spaces])
    return spaces[np.argmax(errors <= errors.min() + np.sqrt(errors.min() / len(judges)))]


def _scalings(X: Rows) -> list[View]:
    views = plain_views(X)[::-1]
    if sparse.issparse(X) or X.shape[1] > MOST_DIMENSIONS:
        return views
    low, middle, high = np.quantile(X, [0.05, 0.5, 0.95], axis=0)
    compressed = View(middle, np.where(high > low, high - low, views[0].unit), compress=True)
    return [*views, compressed]


def _disagreement(Z: np.ndarray, codes: np.ndarray) -> float:
    return float(np.mean(codes[nearest(Z, 5)] != codes[:, None]))


def impurity(Z: np.ndarray, codes: np.ndarray, rng: np.random.Generator) -> float:
    """The mean, over the classes, of the share of their labelled neighbours that are of another."""
    judges = rng.permutation(np.flatnonzero(codes >= 0))[:MOST_JUDGES]
    codes = np.unique(codes[judges], return_inverse=True)[1]
    strangers = np.mean(codes[nearest(Z[judges], 3)] != codes[:, None], axis=1)
    return float(np.mean(np.bincount(codes, strangers) / np.bincount(codes)))


def _whitened(view: View, X: Rows, codes: np.ndarray, seed: int, spherical: bool) -> Space:
    """The leading principal components, shrunk where the known classes vary within themselves."""
    rows = view(X).astype(np.float32)
    count = int(np.clip(MOST_ENTRIES // X.shape[1], LEAST_DIMENSIONS, MOST_DIMENSIONS))
    if X.shape[1] <= count:
        directions = np.eye(X.shape[1], dtype=np.float32)
    else:
        directions = randomized_svd(rows, min(count, X.shape[0]), n_iter=3, random_state=seed)[2].T
    Z = rows @ directions
    residuals = (Z - centres(Z, codes)[codes])[codes >= 0].astype(float)
    values, vectors = np.linalg.eigh(residuals.T @ residuals / len(residuals))
    values = np.maximum(values, 0)
    whitening = vectors / np.sqrt(values + SHRINKAGE * (values.mean() or 1))
    matrix = directions @ whitening.astype(np.float32)
    return Space(replace(view, matrix=matrix), np.median(Z @ whitening, axis=0), spherical)
