"""From a data set's entry to its arrays."""

import re
import sys
import warnings
from dataclasses import replace

from .dataset import Dataset, UnreadableError
from .entry import DatasetEntry
from .formats import READERS
from .tables import read_tables

# The readers' messages name the command's flags.
KEY_OF_FLAG = {
    "label": "label_column",
    **{flag: f"{flag}_columns" for flag in ("ignore", "categorical", "text")},
    **{flag: flag for flag in ("decimal", "delimiter", "encoding", "matrix", "sheet")},
}


def _with_keys(message: object) -> str:
    flags = rf"(?<=\s)--({'|'.join(KEY_OF_FLAG)})(?![\w-])"
    return re.sub(flags, lambda flag: KEY_OF_FLAG[flag[1]], str(message))


def prepare(entry: DatasetEntry) -> Dataset:
    """Raises ``UnreadableError`` where the files are at fault, and not the machine."""
    try:
        with warnings.catch_warnings(record=True) as notes:
            data = READERS.get(entry.format or "", read_tables)(entry)
    except Exception as error:
        if isinstance(error, MemoryError) or getattr(error, "errno", None):
            raise
        kind = "" if isinstance(error, ValueError) else f"{type(error).__name__}: "
        raise UnreadableError(kind + _with_keys(error)) from error
    for text in dict.fromkeys(_with_keys(each.message) for each in notes):
        print(f"{entry.files[0].location.name}: {text}" if entry.files else text, file=sys.stderr)
    return data if entry.scale is None else replace(data, scale=entry.scale)
