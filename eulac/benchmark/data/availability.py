"""Settling which data sets can be had, before any fit is scheduled."""

import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Lock

from ..._tables.atomic import write_text
from ..config import Config, ConfigError
from ..paths import DOWNLOADS, slug


def reason_file(dataset: str) -> Path:
    """Holds why the last fetch failed, for dry runs, cluster jobs and the tables."""
    return DOWNLOADS / f"{slug(dataset)}.unavailable"


class Availability:
    def __init__(self, config: Config, bundle: Path):
        self._config, self._bundle = config, bundle
        self._tried: set[str] = set()
        self._locks: dict[str | None, Lock] = defaultdict(Lock)  # data sets share files and models

    def reason(self, dataset: str) -> str | None:
        """Why it cannot be had."""
        record = reason_file(dataset)
        return record.read_text(encoding="utf-8") if record.exists() else None

    def __contains__(self, dataset: str) -> bool:
        return self.reason(dataset) is None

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
                with self._locks[file.name]:
                    fetch(file.model_dump(exclude_none=True), DOWNLOADS, self._bundle, offline)
            if entry.text_columns:
                from .embedding import missing_model

                with self._locks[entry.embedder]:
                    if reason := missing_model(entry, offline):
                        raise UnavailableError(reason)
        except UnavailableError as error:
            if self._config.strict:
                raise ConfigError(f"strict: data set {dataset} is unavailable: {error}") from None
            print(f"Data set {dataset} is unavailable: {error}", file=sys.stderr)
            if self.reason(dataset) != str(error):
                write_text(reason_file(dataset), str(error))
        except ValueError as error:
            raise ConfigError(f"datasets.{dataset}: {error}") from None
        else:
            reason_file(dataset).unlink(missing_ok=True)
