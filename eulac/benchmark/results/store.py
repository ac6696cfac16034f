"""A run in a folder: reading it, whatever its format, and writing it."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from ..._tables.atomic import write_text
from .machine import describe_machine
from .migrations import MIGRATIONS
from .provenance import FORMAT_VERSION, Provenance, cells_of, holdings
from .trials import read_trials, write_trials

TRIALS, PROVENANCE = "trials.csv", "provenance.json"


@dataclass(frozen=True)
class Run:
    trials: pd.DataFrame
    provenance: Provenance

    @cached_property
    def fitted(self) -> set[tuple[str, str, str]]:
        """The (experiment, data set, method) with at least one score."""
        return cells_of(self.trials[self.trials["status"] == "ok"])

    @classmethod
    def read(cls, folder: Path) -> "Run":
        try:
            content = json.loads((folder / PROVENANCE).read_text(encoding="utf-8"))
            if content["format_version"] <= FORMAT_VERSION:
                trials = read_trials([folder / TRIALS])
                while content["format_version"] < FORMAT_VERSION:
                    trials, content = MIGRATIONS[content["format_version"]](trials, content)
                return cls(trials, Provenance(**content))
        except (OSError, KeyError, TypeError, ValueError) as error:
            cause = " ".join(f"{type(error).__name__}: {error}".split())[:300]
            raise ValueError(f"{folder} holds no readable run: {cause}") from error
        raise ValueError(
            f"{folder / PROVENANCE} has format {content['format_version']}; "
            "upgrade eulac to read it."
        )

    def write(self, trials: str | Path, provenance: str | Path) -> None:
        write_trials(self.trials, trials)
        content = {"format_version": FORMAT_VERSION} | self.provenance.model_dump()
        write_text(
            provenance, json.dumps(content, indent=1, ensure_ascii=False, default=str) + "\n"
        )


def collect(
    scores: Iterable[str | Path],
    run: Mapping[str, Any],
    trials: str | Path,
    provenance: str | Path,
    borrowed: Mapping[Path, set[tuple[str, str, str]]] | None = None,
) -> None:
    """``run`` holds the resolved config, the experiments' views and the checksums.

    ``borrowed`` has the cells from each published folder, which keep their own provenance.
    """
    rows = read_trials(scores)
    earlier = [
        part
        for folder, cells in (borrowed or {}).items()
        for part in Run.read(folder).provenance.parts_with(cells & cells_of(rows))
    ]
    own = cells_of(rows).difference(*(part.cells for part in earlier))
    record = Provenance(**describe_machine(), **run, trials=holdings(own), earlier=earlier)
    Run(rows, record).write(trials, provenance)
