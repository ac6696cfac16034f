"""The rows that the benchmarks run on."""

from functools import cache
from typing import NamedTuple

import numpy as np
import yaml

from eulac.benchmark.config import load_config
from eulac.benchmark.data.dataset import Dataset
from eulac.benchmark.data.entry import DatasetEntry
from eulac.benchmark.data.fetch import UnavailableError, fetch
from eulac.benchmark.data.prepare import prepare
from eulac.benchmark.paths import DOWNLOADS
from eulac.benchmark.splits import Design, draw_split, scale_to_unit

from .measure import ROOT

SEED = 1  # not the published run's


class Problem(NamedTuple):
    """The labelled rows come first. In ``truth``, a new row is -1."""

    X: np.ndarray
    y: np.ndarray
    truth: np.ndarray


class Trial(NamedTuple):
    X: np.ndarray
    y: np.ndarray
    test: np.ndarray
    test_truth: np.ndarray
    truth: np.ndarray


def mixture(rows: int) -> tuple[np.ndarray, np.ndarray]:
    """Ten overlapping classes in 16 dimensions. Five are known, and 1% of the rows are labelled."""
    rng, labelled = np.random.default_rng(SEED), max(500, rows // 100)
    centres, classes = rng.standard_normal((10, 16)), rng.integers(10, size=rows)
    classes[:labelled] %= 5
    X = rng.standard_normal((rows, 16))
    for code, centre in enumerate(centres):
        X[classes == code] += centre
    return X, np.where(np.arange(rows) < labelled, classes, -1)


def clusters(
    labelled: int,
    unlabelled: int,
    new_share: float,
    known: int = 5,
    columns: int = 16,
    spread: float = 2,
    sample: int = 0,
) -> Problem:
    """Gaussian classes of unit variance, of which one is new. ``spread`` is that of the centres."""
    centres = spread * np.random.default_rng(SEED).standard_normal((known + 1, columns))
    rng, new = np.random.default_rng([SEED, sample]), round(new_share * unlabelled)
    hidden = rng.permutation(np.append(rng.integers(known, size=unlabelled - new), [-1] * new))
    truth = np.append(np.arange(labelled) % known, hidden).astype(int)
    X = centres.astype(np.float32)[truth] + rng.standard_normal((len(truth), columns), np.float32)
    return Problem(X, np.where(np.arange(len(X)) < labelled, truth, -1), truth)


def fetched(name: str) -> DatasetEntry:
    raw = yaml.safe_load((ROOT / "config.yaml").read_text(encoding="utf-8"))
    config = load_config(raw)
    for file in config.datasets[name].files:
        if file.path and not file.location.exists():
            raise UnavailableError(f"there is no file {file.path}")
        keys = file.model_dump(exclude_none=True)
        fetch(keys, DOWNLOADS, ROOT / "data/bundled", config.offline)
    return config.datasets[name]


@cache
def dataset(name: str) -> Dataset:
    return prepare(fetched(name))


def real_trial(name: str, design: Design, configuration: int = 0, sample: int = 0) -> Trial:
    data = dataset(name)
    split = draw_split(data.y, design, SEED, name, configuration, sample)
    rows = np.append(split.labelled, split.unlabelled)
    X, test = scale_to_unit(data.X[rows], data.X[split.test])
    truth = split.codes(data.y[rows])
    y = np.where(np.arange(len(rows)) < len(split.labelled), truth, -1)
    return Trial(X, y, test, split.codes(data.y[split.test]), truth)
