"""Settling which data sets can be had, before any fit is scheduled."""

import os
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from pathlib import Path
from threading import Lock

from ..._tables.atomic import write_text
from ..config import Config, ConfigError
from ..paths import DOWNLOADS, slug
from .entry import DataFile

LIBRARIES = {"text": "sentence_transformers", "images": "transformers"}
MIRROR_HINT = "A copy can be put at {name} in the folder that EULAC_DATA_MIRROR names."


def reason_file(dataset: str) -> Path:
    """Holds why the last fetch failed, for cluster jobs and the tables."""
    return DOWNLOADS / f"{slug(dataset)}.unavailable"


def _last_failure(dataset: str) -> str | None:
    record = reason_file(dataset)
    return record.read_text(encoding="utf-8") if record.exists() else None


def _say(text: str) -> None:
    sys.stderr.write(f"{text}\n")  # in one piece, as several threads fetch


def _with_hint(cause: object, file: DataFile) -> str:
    return f"{str(cause).rstrip('.')}. {MIRROR_HINT.format(name=file.name)}"


class Availability:
    def __init__(self, config: Config, bundle: Path):
        self._config, self._bundle = config, bundle
        self._tried: set[str] = set()
        self._foreseen: dict[str, str | None] = {}
        self._locks: dict[str | None, Lock] = defaultdict(Lock)  # data sets share files and models

    def reason(self, dataset: str) -> str | None:
        """Why it cannot be had."""
        return self._foreseen.get(dataset, _last_failure(dataset))

    def __contains__(self, dataset: str) -> bool:
        return self.reason(dataset) is None

    def _is_here(self, file: DataFile) -> bool:
        places, name = [file.location], str(file.name)
        if not file.path:
            places += [self._bundle / name, self._bundle / f"{name}.gz"]
            if mirror := os.getenv("EULAC_DATA_MIRROR"):
                places += [Path(mirror, name), Path(mirror, name.removesuffix(".zip"))]
        return any(place.exists() for place in places)

    def foresee(self, datasets: list[str]) -> None:
        """For a dry run: say what a run would download or lack, and fetch nothing."""
        downloads = []
        for name in (name for name in dict.fromkeys(datasets) if name not in self._foreseen):
            entry, reason = self._config.datasets[name], None
            absent = [file for file in entry.files if not self._is_here(file)]
            if (extra := entry.embeds) and not find_spec(LIBRARIES[extra]):
                reason = f"embedding its {extra} needs `pip install 'eulac[{extra}]'`"
            elif local := [file.path for file in absent if file.path]:
                reason = f"there is no file {local[0]}"
            elif absent and self._config.offline:
                cause = f"there is no copy of {absent[0].name} here, and the run is offline"
                reason = _with_hint(cause, absent[0])
            elif absent and (failure := _last_failure(name)):
                _say(f"Data set {name} is unavailable if its download fails again: {failure}")
            elif absent:
                downloads.append(name)
            self._foreseen[name] = reason
            if reason:
                self._announce(name, reason)
        if downloads:
            _say(f"To be downloaded, and unavailable with no network: {', '.join(downloads)}")

    def _announce(self, dataset: str, reason: str) -> None:
        if self._config.strict:
            raise ConfigError(f"strict: data set {dataset} is unavailable: {reason}") from None
        _say(f"Data set {dataset} is unavailable: {reason}")

    def fetch(self, datasets: list[str]) -> None:
        """Try each data set once per run, all at the same time."""
        untried = [name for name in dict.fromkeys(datasets) if name not in self._tried]
        with ThreadPoolExecutor(8) as pool:
            list(pool.map(self._fetch, untried))
        self._tried.update(untried)

    def _fetch(self, dataset: str) -> None:
        from .fetch import UnavailableError, fetch  # slow to import, and dry runs never need it

        entry, offline = self._config.datasets[dataset], self._config.offline
        try:
            for file in entry.files:
                if file.path and not self._is_here(file):
                    raise UnavailableError(f"there is no file {file.path}")
                try:
                    with self._locks[file.name]:
                        fetch(file.model_dump(exclude_none=True), DOWNLOADS, self._bundle, offline)
                except UnavailableError as error:
                    raise UnavailableError(_with_hint(error, file)) from None
            if entry.embeds:
                from .embedding import missing_model

                with self._locks[entry.embedder]:
                    if reason := missing_model(entry, offline):
                        raise UnavailableError(reason)
        except UnavailableError as error:
            self._announce(dataset, str(error))
            if self.reason(dataset) != str(error):
                write_text(reason_file(dataset), str(error))
        except ValueError as error:
            raise ConfigError(f"datasets.{dataset}: {error}") from None
        else:
            reason_file(dataset).unlink(missing_ok=True)
