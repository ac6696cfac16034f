"""The published trials that ``compare`` sets a method beside, and whether it may."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import ValidationError

from ..config import Config, ConfigError, Dataset
from ..config.model import Task
from ..paths import PUBLISHED_FOLDERS
from ..sources import file_sha256

if TYPE_CHECKING:
    from ..results.provenance import Part

PROTOCOL_KEYS = {*Task.model_fields, "scale", "vary"}


class Published:
    """Of each experiment on each data set: the suite's own run if it has one, or else eulac's."""

    @cached_property
    def _holders(self) -> dict[tuple[str, str], tuple[Path, dict[str, Part]]]:
        from ..results.store import (
            PROVENANCE,
            Run,
        )  # which imports pandas, as plain planning does not

        holders: dict[tuple[str, str], tuple[Path, dict[str, Part]]] = {}
        present = [folder for folder in PUBLISHED_FOLDERS if (folder / PROVENANCE).exists()]
        for folder in dict.fromkeys(map(Path.resolve, present)):
            try:
                run = Run.read(folder)
            except ValueError as error:
                raise ConfigError(f"compare: {error}") from None
            for part in run.provenance.parts:
                for experiment, dataset, method in part.cells & run.fitted:
                    holder, parts = holders.setdefault((experiment, dataset), (folder, {}))
                    if holder == folder:
                        parts[method] = part
        return holders

    def folder(self, experiment: str, dataset: str) -> Path:
        return self._holders[experiment, dataset][0]

    def parts(self, experiment: str, dataset: str) -> dict[str, Part]:
        """The run that each published method's trials come from."""
        return self._holders.get((experiment, dataset), (None, {}))[1]


def recorded_config(part: Part, experiment: str, dataset: str) -> Config | None:
    """As much of a published run's config as decides these trials, whichever release wrote it."""
    try:
        entry, data = part.config["experiments"][experiment], part.config["datasets"][dataset]
        shaping = {key: entry[key] for key in PROTOCOL_KEYS & set(entry)}
        kept = {key: part.config[key] for key in ("seed", "sizes")}
        kept["methods"] = {}
        kept["datasets"] = {
            dataset: {key: data[key] for key in {*Dataset.model_fields} & set(data)}
        }
        kept["experiments"] = {experiment: {"show": "table", **shaping}}
        return Config.model_validate(kept)
    except (KeyError, ValidationError):  # the trials' own record of their splits must do
        return None


def data_differences(now: Dataset, then: Dataset, part: Part) -> Iterator[tuple[str, Any, Any]]:
    """Each as what it is, its value now, and its published value."""
    if len(now.files) != len(then.files):
        yield "the number of files", len(now.files), len(then.files)
    for file, old in zip(now.files, then.files, strict=False):
        was = part.data_sha256.get(str(old.path or old.name), old.sha256)
        checksum = file.sha256 or (file.location.is_file() and file_sha256(file.location))
        if was and checksum and checksum.lower() != was.lower():
            yield f"the sha256 of {file.path or file.name}", checksum[:12], was[:12]
    reading = then.reading()
    for key, value in now.reading().items():
        if key not in ("files", "format") and value != reading[key]:
            yield key, value, reading[key]
