"""From a data set's entry to its arrays."""

from dataclasses import replace

from .dataset import Dataset
from .entry import DatasetEntry
from .formats import READERS
from .tables import read_tables


def prepare(entry: DatasetEntry) -> Dataset:
    data = READERS.get(entry.format or "", read_tables)(entry)
    return data if entry.scale is None else replace(data, scale=entry.scale)
