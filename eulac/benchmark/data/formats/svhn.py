"""SVHN's cropped digits: MATLAB files with X as height × width × channel × image."""

import io

import numpy as np
from scipy.io import matlab

from ..dataset import Dataset
from ..entry import DatasetEntry
from .pooling import parsed, stacked


def _digits(content: bytes) -> tuple[np.ndarray, np.ndarray]:
    try:
        arrays = matlab.loadmat(io.BytesIO(content))
        X, y = arrays["X"], arrays["y"].ravel()
    except (matlab.MatReadError, KeyError):
        raise ValueError("it is not a MATLAB file with X and y") from None
    return X.transpose(3, 2, 0, 1).reshape(len(y), -1), y % 10  # the digit 0 is label 10


def read(entry: DatasetEntry) -> Dataset:
    return stacked([parsed(file, _digits) for file in entry.files], entry.files)
