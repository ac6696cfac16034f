"""LIBSVM's sparse text format."""

import io
import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa

from ..cells import TEXT
from ..file import File, split_lines
from ..limits import MOST_SPARSE_INDEX
from ..table import MATRIX, Table, Vectors
from .base import Format

LINE = re.compile(
    r"[ \t]*(?:[-+.\deE]+[ \t]+)?(?:qid:\d+[ \t]+)?\d+:[-+.\deE]+(?=[ \t]+\d+:|\s*$|\s+#)"
)
UNLABELLED = re.compile(r"[ \t]*\d+:")
CHUNK_CHARACTERS = 8_000_000


def _recognises(file: File) -> bool:
    lines = [line for line in file.first_lines if line.lstrip()[0] != "#"][:50]
    several = sum(len(line.split(None, 1)) > 1 for line in lines)
    return 2 * sum(bool(LINE.match(line)) for line in lines) > several


def _parse(lines: list[str]) -> tuple[Any, np.ndarray]:
    """Feature i is column i, so a 1-based file merely has an empty first column.

    Guessing the index base file by file would shift a file that never uses index 0.
    """
    from sklearn.datasets import load_svmlight_file

    text = "\n".join("nan " + line if UNLABELLED.match(line) else line for line in lines)
    try:
        X, y = load_svmlight_file(io.BytesIO(text.encode()), zero_based=True)
        if X.shape[1] <= MOST_SPARSE_INDEX:
            return X, y
    except OverflowError:
        pass
    raise ValueError(f"a feature's index is above the limit of {MOST_SPARSE_INDEX - 1:,}.")


def _parse_naming_line(lines: dict[int, str], source: str) -> tuple[Any, np.ndarray]:
    try:
        return _parse(list(lines.values()))
    except ValueError as error:
        pairs = list(lines.items())
        if len(pairs) == 1:
            raise ValueError(
                f"{source}, line {pairs[0][0]} is not in LIBSVM format: {error}"
            ) from None
        for half in pairs[: len(pairs) // 2], pairs[len(pairs) // 2 :]:
            _parse_naming_line(dict(half), source)
        raise


def _read(file: File) -> Iterator[Table]:
    file.origin.default_label, file.origin.unit, at = "label", "line", 1
    for chunk in map(split_lines, file.chunks(CHUNK_CHARACTERS)):
        lines = {n: line for n, line in enumerate(chunk, at) if line.strip()[:1] not in "#"}
        at += len(chunk)
        X, y = _parse_naming_line(lines, file.name)
        cells = pa.table({"label": pa.array(y, from_pandas=True).cast(TEXT)})
        yield from Table(cells, np.array(list(lines)), {MATRIX: Vectors(X)}, file.origin).blocks()


FORMAT = Format("libsvm", _recognises, _read)
