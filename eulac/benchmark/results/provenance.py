"""``provenance.json``: where a run's trials came from, and how they are shown."""

from typing import Any

import pandas as pd
from pydantic import BaseModel, ConfigDict

from .columns import CELL

FORMAT_VERSION = 2
Holdings = dict[str, dict[str, list[str]]]  # the data sets, by experiment and method


class Part(BaseModel):
    """One run of the suite, and the trials that it gave."""

    model_config = ConfigDict(extra="allow")

    versions: dict[str, str]
    commit: str | None
    suite_commit: str | None = None  # of the folder that the run was made in
    cpu: str
    cores: int | None
    system: str
    config: dict[str, Any]
    data_sha256: dict[str, str] = {}
    method_sources: dict[str, Any] = {}
    trials: Holdings

    @property
    def cells(self) -> set[tuple[str, str, str]]:
        return {
            (experiment, dataset, method)
            for experiment, methods in self.trials.items()
            for method, datasets in methods.items()
            for dataset in datasets
        }


class Provenance(Part):
    """The newest run, with the older ones whose trials have been kept beside it."""

    format_version: int = FORMAT_VERSION
    views: list[dict[str, Any]]
    catalogue: list[dict[str, Any]] = []  # every experiment's view, as if nothing were narrowed
    earlier: list[Part] = []
    files: list[str] = []  # those that `publish` or `redraw` wrote beside it, and may replace

    @property
    def parts(self) -> list[Part]:
        own = Part(**self.model_dump(exclude={*Provenance.model_fields} - {*Part.model_fields}))
        return [own, *self.earlier]

    def parts_with(self, cells: set[tuple[str, str, str]]) -> list[Part]:
        """The runs that these cells come from, each with no other."""
        return [
            part.model_copy(update={"trials": holdings(part.cells & cells)})
            for part in self.parts
            if part.cells & cells
        ]


def cells_of(trials: pd.DataFrame) -> set[tuple[str, str, str]]:
    return set(trials[CELL].drop_duplicates().itertuples(index=False, name=None))


def holdings(cells: set[tuple[str, str, str]]) -> Holdings:
    found: Holdings = {}
    for experiment, method, dataset in sorted((e, m, d) for e, d, m in cells):
        found.setdefault(experiment, {}).setdefault(method, []).append(dataset)
    return found
