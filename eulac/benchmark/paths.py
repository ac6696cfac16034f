"""Where a run keeps its files."""

import re
from pathlib import Path
from typing import Any

import numpy as np

from ..io.atomic import replacing
from .keys import digest

DOWNLOADS = Path("data/downloads")


def slug(name: str) -> str:
    """A file name for any name; different names get different ones."""
    safe = re.sub(r"[^A-Za-z0-9-]+", "_", name).strip("_-")
    return safe if safe == name else f"{safe[:60]}_{digest(name)[:6]}"


def save_arrays(path: str | Path, arrays: dict[str, Any]) -> None:
    with replacing(path) as scratch:
        np.savez(scratch, **arrays)
