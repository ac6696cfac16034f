"""Where a run keeps its files."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from .._tables.atomic import replacing
from .keys import digest

DOWNLOADS = Path("data/downloads")
_PACKAGE = Path(__file__).parents[1]
# The rules, the config and the bundled data: the wheel's copy of them, or else the checkout.
INSTALLED = _PACKAGE / "_suite" if (_PACKAGE / "_suite").is_dir() else _PACKAGE.parent
PUBLISHED_FOLDERS = Path("results/paper"), INSTALLED / "results/paper"  # a suite's own, and eulac's


def slug(name: str) -> str:
    """A file name for any name; different names get different ones."""
    safe = re.sub(r"[^A-Za-z0-9-]+", "_", name).strip("_-")
    return safe if safe == name else f"{safe[:60]}_{digest(name)[:6]}"


def save_arrays(path: str | Path, arrays: dict[str, Any]) -> None:
    with replacing(path) as scratch:
        np.savez(scratch, **arrays)


@dataclass(frozen=True)
class Cell:
    """The working files of one experiment on one data set. Names are slugs, or wildcards."""

    work: str
    experiment: str
    dataset: str

    def _under(self, kind: str) -> str:
        return f"{self.work}/{kind}/{self.experiment}/{self.dataset}"

    @property
    def data(self) -> str:
        return f"{self.work}/data/{self.dataset}.npz"

    @property
    def scores(self) -> str:
        return f"{self._under('scores')}.csv"

    def visible(self, batch: str) -> str:
        return f"{self._under('splits')}/{batch}.npz"

    def truth(self, batch: str) -> str:
        return f"{self._under('truth')}/{batch}.npz"

    def fits(self, method: str, batch: str) -> str:
        return f"{self._under('fits')}/{method}/{batch}.npz"

    def log(self, method: str, batch: str) -> str:
        return f"{self._under('logs')}/{method}/{batch}.log"

    def export(self, configuration: int | str) -> str:
        return f"{self._under('export')}/{configuration}"

    def external(self, method: str, configuration: int | str) -> str:
        return f"{self._under(f'external/{method}')}/{configuration}"
