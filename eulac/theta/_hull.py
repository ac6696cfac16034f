"""The distance from a point to the convex hull of many points in few dimensions."""

import numpy as np
from scipy import optimize

ADDED, TOLERANCE = 48, 1e-10


class Hull:
    """Few corners matter, so each search starts from the last one's and adds the missing ones."""

    def __init__(self, points: np.ndarray):
        self._points = points  # a column each
        self._corners = np.arange(points.shape[1])[:: 1 + points.shape[1] // ADDED]

    def distance(self, point: np.ndarray) -> float:
        offsets, chosen = self._points - point[:, None], self._corners
        while True:
            # Rescaled to sum 1, the non-negative fit is the hull's nearest point to the origin.
            system = np.vstack([offsets[:, chosen], np.ones(len(chosen))])
            weights = optimize.nnls(system, np.eye(len(system))[-1], maxiter=100 * len(chosen))[0]
            nearest = system[:-1] @ weights / weights.sum()
            distance = float(np.linalg.norm(nearest))
            depth = nearest @ offsets  # the hull lies beyond the least of these
            depth[chosen] = np.inf
            missing = np.flatnonzero(depth < distance * (distance - TOLERANCE))
            if distance < TOLERANCE or not len(missing):
                self._corners = chosen[weights > 0]
                return distance
            chosen = np.append(chosen, missing[:: 1 + len(missing) // ADDED])
