"""A method that fails in every way."""

import ctypes
import sys
import time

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
            case "hangs":
                time.sleep(60)
            case "swells":
                self.ballast = np.ones(60_000_000)
                time.sleep(60)

    def predict(self, X):
        return {"short": [0], "unknown": [17] * len(X)}.get(self.fault, [0] * len(X))
