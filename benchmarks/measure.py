"""Timing, memory and data for the benchmarks."""

import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import psutil
import yaml
from eulac.benchmark.layout import DOWNLOADS
from eulac.benchmark.readers import read_dataset
from joblib.externals.loky import ProcessPoolExecutor

from eulac.benchmark.config import resolve
from eulac.benchmark.data.fetch import fetch
from eulac.benchmark.splits import Design, draw_split, scale_to_unit

ROOT = Path(__file__).parents[1]
SEED = 1  # not the published run's


def seconds(work: Callable[[], Any], repeats: int = 1) -> float:
    """The fastest of some runs."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def mixture(rows: int) -> tuple[np.ndarray, np.ndarray]:
    """Ten overlapping classes in 16 dimensions. Five are known, and 1% of the rows are labelled."""
    rng, labelled = np.random.default_rng(SEED), max(500, rows // 100)
    centres, classes = rng.standard_normal((10, 16)), rng.integers(10, size=rows)
    classes[:labelled] %= 5
    X = rng.standard_normal((rows, 16))
    for code, centre in enumerate(centres):
        X[classes == code] += centre
    return X, np.where(np.arange(rows) < labelled, classes, -1)


def real_trials(name: str, design: Design, count: int) -> list[tuple[np.ndarray, ...]]:
    """Training rows, their labels, test rows and the truth, for some class configurations."""
    raw = yaml.safe_load((ROOT / "config.yaml").read_text(encoding="utf-8"))
    entry = resolve(raw, ROOT / "workflow/config.schema.yaml")["datasets"][name]
    for file in entry["files"]:
        fetch(file, DOWNLOADS, ROOT / "data/bundled")
    data, trials = read_dataset(entry), list[tuple[np.ndarray, ...]]()
    for configuration in range(count):
        split = draw_split(data["y"], design, SEED, name, configuration, 0)
        rows = np.append(split.labelled, split.unlabelled)
        X, test = scale_to_unit(data["X"][rows], data["X"][split.test])
        y = np.where(np.arange(len(rows)) < len(split.labelled), split.codes(data["y"][rows]), -1)
        trials.append((X, y, test, split.codes(data["y"][split.test])))
    return trials


def _watched_fit(model: Any, rows: int) -> tuple[float, float]:
    X, y = mixture(rows)
    process, done = psutil.Process(), threading.Event()
    resident = [process.memory_info().rss]

    def watch() -> None:
        while not done.wait(0.02):
            resident.append(process.memory_info().rss)

    threading.Thread(target=watch, daemon=True).start()
    elapsed = seconds(lambda: model.fit(X, y))
    done.set()
    return elapsed, (max(resident) - resident[0]) / 1e6


def fit_cost(model: Any, rows: int) -> tuple[float, float]:
    """Seconds, and peak megabytes beyond the input, in a fresh process."""
    with ProcessPoolExecutor(1) as pool:
        return pool.submit(_watched_fit, model, rows).result()
