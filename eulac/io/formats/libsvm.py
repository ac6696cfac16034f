"""LIBSVM's sparse text format."""

import io
import re
from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from ..file import File
from ..limits import MOST_SPARSE_INDEX
from ..table import MATRIX, Table, Vectors
from .base import Format

LINE = re.compile(
    rb"^[ \t]*(?:[-+.\deE]+[ \t]+)?(?:qid:\d+[ \t]+)?\d+:[-+.\deE]+(?=[ \t]+\d+:|\s*$|\s+#)"
)
BOM = b"\xef\xbb\xbf"


def _recognises(file: File) -> bool:
    head = file.head.removeprefix(BOM).splitlines()[:50]
    lines = [line for line in head if line.strip(b" \t")[:1] != b"#"]
    return 2 * sum(bool(LINE.match(line)) for line in lines) > sum(
        len(n.split()) > 1 for n in lines
    )


def _read(file: File) -> Iterator[Table]:
    """Feature i is column i, so a 1-based file merely has an empty first column.

    Guessing the index base file by file would shift a file that never uses index 0.
    """
    from sklearn.datasets import load_svmlight_file

    with file.open() as stream:
        content = stream.read().removeprefix(BOM)
    content = re.sub(rb"(?m)^(?=[ \t]*\d+:)", b"nan ", content)  # rows with no label to write
    try:
        X, y = load_svmlight_file(io.BytesIO(content), zero_based=True)
    except OverflowError:
        X = None
    except ValueError as error:
        raise ValueError(f"{file.name} is not in LIBSVM format: {error}") from None
    if X is None or X.shape[1] > MOST_SPARSE_INDEX:
        raise ValueError(
            f"{file.name} has a feature's index above the limit of {MOST_SPARSE_INDEX - 1:,}."
        )
    labels = pa.array(y, from_pandas=True)
    if np.all((np.abs(y) < 2**53) & (y == y.round()) | np.isnan(y)):
        labels = labels.cast(pa.int64())
    file.origin.default_label = "label"
    lines = np.arange(1, len(y) + 1)
    return Table(pa.table({"label": labels}), lines, {MATRIX: Vectors(X)}, file.origin).blocks()


FORMAT = Format("libsvm", _recognises, _read)
