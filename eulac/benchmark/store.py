"""The stored form of a run: ``trials.csv`` and ``provenance.json``."""

import json
import os
import platform
from collections.abc import Iterable
from contextlib import suppress
from importlib import metadata
from pathlib import Path

import pandas as pd

from ..io.atomic import write_text
from ..io.spreadsheet import unguard, write_csv

FORMAT_VERSION = 1
TEXT = ["experiment", "dataset", "method", "status", "reason"]
COUNTS = ["configuration", "sample", "n_labelled", "n_unlabelled", "n_test"]
COLUMNS = [
    *("experiment", "dataset", "method", "configuration", "sample", "status", "reason"),
    *("macro_f1", "accuracy", "auc", "theta_true", "theta_used", "fit_seconds"),
    *("n_labelled", "n_unlabelled", "n_test", "rejected", "theta_low", "theta_high"),
]
PACKAGES = "eulac numpy scipy scikit-learn numba pandas snakemake libsvm-official lightgbm torch"


def write_trials(trials: pd.DataFrame, path: str | Path) -> None:
    trials = trials.reindex(columns=COLUMNS + sorted(set(trials.columns) - set(COLUMNS)))
    trials = trials.astype(dict.fromkeys(COUNTS, "Int64")).round({"fit_seconds": 3})
    write_csv(trials, path, float_format="%.7g")


def read_trials(paths: Iterable[str | Path]) -> pd.DataFrame:
    # Names such as "NA" or "007" stay as they are.
    options = {"dtype": dict.fromkeys(TEXT, str), "keep_default_na": False, "na_values": [""]}
    trials = pd.concat([pd.read_csv(path, **options) for path in paths], ignore_index=True)
    return trials.assign(**{name: trials[name].fillna("").map(unguard) for name in TEXT})


def _processor() -> str:
    with suppress(OSError, IndexError):
        return (
            Path("/proc/cpuinfo").read_text().split("model name")[1].splitlines()[0].strip("\t: ")
        )
    return platform.processor() or platform.machine()


def write_provenance(run: dict, path: str | Path) -> None:
    """``run`` holds the resolved config, the experiments' views and the checksums."""
    versions = {"python": platform.python_version()}
    for package in PACKAGES.split():
        with suppress(metadata.PackageNotFoundError):
            versions[package] = metadata.version(package)
    machine = {"cpu": _processor(), "cores": os.cpu_count(), "system": platform.system()}
    content = {"format_version": FORMAT_VERSION, "versions": versions, **machine, **run}
    write_text(path, json.dumps(content, indent=1, ensure_ascii=False, default=str) + "\n")


def read_provenance(path: str | Path) -> dict:
    content = json.loads(Path(path).read_text(encoding="utf-8"))
    if content["format_version"] > FORMAT_VERSION:
        raise ValueError(
            f"{path} has format {content['format_version']}; upgrade eulac to read it."
        )
    return content


def collect(scores: list[str], run: dict, trials: str, provenance: str) -> None:
    write_trials(read_trials(scores), trials)
    write_provenance(run, provenance)


def trials_of(trials: pd.DataFrame, view: dict) -> pd.DataFrame:
    """The rows that an experiment shows, those that it reuses included."""
    shown = trials["experiment"].isin([view["name"], view["extends"]])
    shown &= trials["dataset"].isin(view["datasets"]) & trials["method"].isin(view["methods"])
    return trials[shown]
