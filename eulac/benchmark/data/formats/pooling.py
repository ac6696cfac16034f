"""What the image formats share: reading each file's rows and labels, and stacking them."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np

from ...._tables.compression import read_bytes
from ...._tables.source import naming
from ..dataset import Dataset
from ..entry import DataFile

Content = TypeVar("Content")


def parsed(file: DataFile, parse: Callable[[bytes], Content]) -> Content:
    with naming(str(file.location)):
        return parse(read_bytes(file.location, file.member))


def stacked(pairs: Sequence[tuple[np.ndarray, np.ndarray]], files: Sequence[DataFile]) -> Dataset:
    rows, labels = zip(*pairs, strict=True)
    parts = np.repeat([file.part_name for file in files], list(map(len, labels)))
    return Dataset.labelled(np.vstack(rows), np.concatenate(labels), parts)
