"""A data set whose ``path`` is a glob stands for a data set for each file."""

import glob
import re
from collections import Counter
from pathlib import Path

from .errors import ConfigError
from .model import Config, Dataset


def _pattern(entry: Dataset) -> str | None:
    path = entry.files[0].path if len(entry.files) == 1 else None
    return path if path and glob.has_magic(path) and not Path(path).exists() else None


def _stem(path: str) -> str:
    return Path(re.sub(r"\.(gz|bz2|xz|zip|z)$", "", path, flags=re.IGNORECASE)).stem


def _members(group: str, pattern: str, taken: set[str]) -> dict[str, str]:
    """Each file's path, by its name as a data set."""
    paths = sorted(path for path in glob.glob(pattern, recursive=True) if Path(path).is_file())
    if not paths:
        raise ConfigError(f"datasets.{group}: no file matches {pattern}")
    stems = Counter(map(_stem, paths))
    names = (path if stems[_stem(path)] > 1 else _stem(path) for path in paths)
    return {
        f"{name} ({group})" if name in taken else name: path
        for name, path in zip(names, paths, strict=True)
    }


def expand_folders(config: Config) -> None:
    """Wherever data sets are listed, the entry's own name then means all of its files."""
    datasets: dict[str, Dataset] = {}
    groups: dict[str, list[str]] = {}
    for name, entry in config.datasets.items():
        if not (pattern := _pattern(entry)):
            datasets[name] = entry
            continue
        members = _members(name, pattern, {*config.datasets, *datasets})
        groups[name] = list(members)
        for member, path in members.items():
            file = entry.files[0].model_copy(update={"path": path})
            datasets[member] = entry.model_copy(update={"files": [file]})

    def expanded(names: list[str]) -> list[str]:
        return list(dict.fromkeys(each for name in names for each in groups.get(name, [name])))

    config.datasets, config.only_datasets = datasets, expanded(config.only_datasets)
    for experiment in config.experiments.values():
        experiment.datasets = expanded(experiment.datasets)
