"""Small methods for the tests: one fails in every way, and one has every output."""

import ctypes
import os
import random
import signal
import sys
import time
import warnings

import joblib
import numpy as np

from eulac.toolkit import DeclinedError


class Method:
    def __init__(self, fault=None, theta=None):
        self.fault, self.theta_ = fault, theta

    def fit(self, X, y):
        match self.fault:
            case "raises":
                raise RuntimeError("no good")
            case "declines":
                raise DeclinedError("not for me")
            case "exits":
                sys.exit(3)
            case "crashes":
                ctypes.string_at(0)
            case "SIGTERM" | "SIGKILL" if os.path.exists("signal"):
                os.remove("signal")
                signal.raise_signal(signal.Signals[self.fault])
            case "chatters":
                print("first", "x" * 5_000_000, "last")
            case "draws":
                self.theta_ = np.random.rand() * random.random() * (hash("a") % 97 + 1) / 98  # noqa: NPY002
            case "spreads":
                self.theta_ = 1 / joblib.effective_n_jobs(-1)
            case "hangs":
                time.sleep(60)
            case "swells":
                self.ballast = np.ones(60_000_000)
                time.sleep(60)

    def predict(self, X):
        return {"short": [0], "unknown": [17] * len(X)}.get(self.fault, [0] * len(X))


class Talkative(Method):
    classes_, drift_detected_, new_share_bound_ = np.array([-1, 0, 1, 2]), True, 0.25

    def __init__(self, n_new=None, theta=None):
        self.n_new_, self.theta_, self.fault = n_new, theta, None

    def fit(self, X, y):
        warnings.warn("mind this", stacklevel=1)
        self.selected_ = y < 0

    def predict_proba(self, X):
        return np.tile([0.1, 0.2, 0.3, 0.4], (len(X), 1))

    def predict_group(self, X):
        return [-1] * len(X)


class Ball:
    def __init__(self, radius=1):
        self.radius = radius

    def fit(self, X, y):
        assert self.radius > 0
        self.X, self.y = X[y >= 0], y[y >= 0]

    def predict(self, X):
        distances = np.linalg.norm(X[:, None] - self.X, axis=2)
        return np.where(
            distances.min(axis=1) < self.radius / 2, self.y[distances.argmin(axis=1)], -1
        )
