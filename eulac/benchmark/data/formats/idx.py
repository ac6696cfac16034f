"""MNIST's IDX files: images and labels in turn."""

import numpy as np

from ..dataset import Dataset
from ..entry import DatasetEntry
from .pooling import parsed, stacked

TYPES = {0x08: "u1", 0x09: "i1", 0x0B: ">i2", 0x0C: ">i4", 0x0D: ">f4", 0x0E: ">f8"}


def _array(content: bytes) -> np.ndarray:
    if len(content) < 8 or content[:2] != b"\0\0" or content[2] not in TYPES or not content[3]:
        raise ValueError("it is not in IDX format")
    shape = np.frombuffer(content, ">u4", count=content[3], offset=4)
    values = np.frombuffer(content, TYPES[content[2]], offset=4 + 4 * len(shape))
    if values.size != shape.prod():
        raise ValueError(f"it holds {values.size} values, but declares {shape.prod()}")
    return values.reshape(shape[0], -1)


def read(entry: DatasetEntry) -> Dataset:
    arrays = [parsed(file, _array) for file in entry.files]
    images, labels = arrays[::2], arrays[1::2]
    if [(len(part), 1) for part in images] != [part.shape for part in labels]:
        raise ValueError("IDX files must come in pairs: images, then as many labels.")
    return stacked([(X, y.ravel()) for X, y in zip(images, labels, strict=True)], entry.files[::2])
