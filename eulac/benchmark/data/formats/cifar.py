"""CIFAR-10's binary version: a tar of batches whose records are a label and 3 × 32 × 32 bytes."""

import io
import tarfile

import numpy as np

from ..dataset import Dataset
from ..entry import DatasetEntry
from .pooling import parsed, stacked


def _records(content: bytes) -> tuple[np.ndarray, np.ndarray]:
    batches = []
    try:
        with tarfile.open(fileobj=io.BytesIO(content)) as archive:
            for name in sorted(archive.getnames()):
                if name.endswith(".bin") and (batch := archive.extractfile(name)):
                    batches.append(np.frombuffer(batch.read(), np.uint8).reshape(-1, 3073))
    except tarfile.TarError:
        raise ValueError("it is not a sound tar archive") from None
    records = np.vstack(batches)
    return records[:, 1:], records[:, 0]


def read(entry: DatasetEntry) -> Dataset:
    return stacked([parsed(file, _records) for file in entry.files], entry.files)
