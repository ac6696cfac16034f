"""scikit-learn's nearest-centroid rule, rejecting rows far from every centroid."""

import numpy as np
from sklearn.metrics import pairwise_distances
from sklearn.neighbors import NearestCentroid


class Centroid:
    def __init__(self, quantile: float = 0.95):
        self.quantile = quantile

    def fit(self, X: np.ndarray, y: np.ndarray) -> "Centroid":
        known = y != -1  # -1 marks the unlabelled rows
        self.model = NearestCentroid().fit(X[known], y[known])
        self.threshold = np.quantile(self.novelty_score(X[known]), self.quantile)
        return self

    def novelty_score(self, X: np.ndarray) -> np.ndarray:  # larger = more likely augmented
        return pairwise_distances(X, self.model.centroids_).min(axis=1)

    def predict(self, X: np.ndarray) -> np.ndarray:  # a known label, or -1 for augmented
        return np.where(self.novelty_score(X) > self.threshold, -1, self.model.predict(X))
