"""Reading a practitioner's files."""

import io
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
from scipy import sparse

from ..io.compression import read_bytes
from ..io.delimited import read_delimited
from ..io.libsvm import read_libsvm

LIBSVM_LINE = re.compile(
    rb"^[ \t]*(?P<label>[-+.\deE]+[ \t]+)?\d+:[-+.\deE]+(?=[ \t]+\d+:|\s*$)", re.M
)


@dataclass
class Input:
    source: str
    frame: pd.DataFrame  # every cell as it was; for LIBSVM, the column "label" alone
    matrix: sparse.csr_matrix | None = None  # a LIBSVM file's features


def read_input(path: Path, names: Sequence[str]) -> Input:
    """The content tells the format. ``names`` are expected columns, to find the header by."""
    content, source = read_bytes(path), str(path)
    if content.startswith(b"PAR1"):
        frame = pd.read_parquet(io.BytesIO(content))
        frame = frame.reset_index(drop=not any(frame.index.names)).rename(columns=str)
        if frame.empty:
            raise ValueError(f"{source} has no rows of data.")
        return Input(source, frame.set_axis(range(1, len(frame) + 1)))
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise ValueError(f"{source} seems to be a spreadsheet; save it as CSV.")
    head = [
        line for line in content[:1_000_000].splitlines()[:50] if line.strip(b" \t")[:1] != b"#"
    ]
    matches = [match for match in map(LIBSVM_LINE.match, head) if match]
    if 2 * len(matches) > sum(len(line.split()) > 1 for line in head):
        if not matches[0]["label"]:  # unlabelled rows have none to write
            content = re.sub(rb"(?m)^(?=[ \t]*\d+:)", b"nan ", content)
        matrix, labels = read_libsvm(content, source)
        return Input(
            source, pd.DataFrame({"label": labels}, index=range(1, len(labels) + 1)), matrix
        )
    return Input(source, read_delimited(content, source, names or ["label"]))


def check_output(output: Path, inputs: Sequence[Path]) -> None:
    """Refuse before the work, not after it."""
    if output.resolve() in [path.resolve() for path in inputs]:
        raise ValueError(f"the output {output} would overwrite another of this command's files.")
    if output.is_dir():
        raise ValueError(f"the output {output} is a folder.")
