"""CSV in which text stays text: a spreadsheet would run a cell such as ``=A1``."""

import re
from pathlib import Path
from typing import Any

import pandas as pd

from .atomic import replacing

# A sign starts a formula unless a plain number, or nothing, follows it.
FORMULA = re.compile(r"'*\s*(?:[=@]|[+-](?![\d.,]*(?:[eE][+-]?\d+)?\s*$))")


def guard(cell: Any) -> Any:
    return f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) else cell


def unguard(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell) else cell


def write_csv(frame: pd.DataFrame, path: str | Path, **options: Any) -> None:
    guarded = frame.apply(lambda c: c if pd.api.types.is_numeric_dtype(c) else c.map(guard))
    with replacing(path) as scratch:
        guarded.rename(columns=guard).to_csv(scratch, index=False, lineterminator="\n", **options)
