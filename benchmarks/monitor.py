"""The monitor over a year, under kills, and along the drifting gas sensors."""

import multiprocessing
import shutil
import sqlite3
import time
import warnings
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import f1_score

import eulac
from eulac._store.database import FILE

from .data import SEED, clusters, dataset
from .measure import Bench, Cost, verdict

WEEKS, WEEKLY_ROWS, WEEKLY_LABELS, MOST_GROWTH = 52, 350, 20, 1.5
KILLS, GAS_LABELS, GAS_ROWS = 100, 50, 600
GAS_BATCHES = (1, 2, 3, 4, 5, 6, 8, 9)  # the source lacks the others


class _Add:
    """What ``Bench.fit`` measures: the same add in a fresh process, after one on a copy."""

    def __init__(self, folder: Path):
        self.folder = folder

    def fit(self, X: np.ndarray, _: Any) -> None:
        eulac.Monitor(self.folder).add(X)

    def warmed(self) -> tuple[np.ndarray, None]:
        X = clusters(0, WEEKLY_ROWS, 0.05, sample=WEEKS + 1).X
        eulac.Monitor(shutil.copytree(self.folder, f"{self.folder} warm")).add(X)
        return X, None


def year(bench: Bench) -> None:
    """A monitor's 5th and 52nd add. Each week has 350 rows, a lasting group and 20 labels."""
    first, costs = clusters(500, 0, 0), list[Cost]()
    monitor = eulac.Monitor.init(bench.folder / "year", first.X, label=first.y)
    for week in range(1, WEEKS + 1):
        if week in (5, WEEKS):
            add = _Add(shutil.copytree(monitor.folder, bench.folder / str(week)))
            costs.append(bench.fit(add, add.warmed)[0])
            size = (monitor.folder / FILE).stat().st_size / 1e6
            print(f"Add {week}: {costs[-1]}; the folder has {size:.1f} MB", flush=True)
        if week < WEEKS:
            batch = clusters(0, WEEKLY_ROWS, 0.05, sample=week)
            monitor.add(batch.X)
            known = np.flatnonzero(batch.truth >= 0)[:WEEKLY_LABELS]
            monitor.label_rows({(week, at): batch.truth[at] for at in known})
    ratios = costs[1].seconds / costs[0].seconds, costs[1].megabytes / costs[0].megabytes
    is_met = verdict(max(ratios) <= MOST_GROWTH, f"at most {MOST_GROWTH}")
    print("Ratios: {:.2f} in time, {:.2f} in memory".format(*ratios), is_met)
    print(f"Groups: {len(monitor.status().groups)}, of which one is true")


def _steps(monitor: eulac.Monitor) -> list[Callable[[], Any]]:
    batch = clusters(0, 100, 0.3, known=2, columns=2, spread=8, sample=2)
    return [
        lambda: monitor.mute(0),
        lambda: monitor.add(batch.X),
        lambda: monitor.name(0, "third"),
        lambda: monitor.label_rows({(2, 0): "fourth"}),
        lambda: monitor.forget(1),
    ]


def _state(monitor: eulac.Monitor) -> tuple:
    status = monitor.status()
    answers = [monitor.answers(own.batch).drop(columns="novelty") for own in status.batches]
    tables = [frame.to_csv() for frame in (*answers, monitor.export())]
    return tables, [own.sentence for own in status.decisions], status.revision


def _work(folder: Path, done: Any) -> None:
    for step in _steps(eulac.Monitor(folder)):
        step()
        done.value += 1


def killed(folder: Path, count: int) -> tuple[int, int]:
    """The kills that lost something, and those that fell within a transaction.

    Most of a command is its fit, so every other kill waits for a step's journal to appear.
    """
    rng, context = np.random.default_rng(SEED), multiprocessing.get_context("fork")
    first = clusters(100, 100, 0.3, known=2, columns=2, spread=8)
    eulac.Monitor.init(folder / "start", first.X[:100], label=first.y[:100]).add(first.X[100:])
    whole = eulac.Monitor(shutil.copytree(folder / "start", folder / "whole"))
    states, seconds, losses, within = [_state(whole)], 0.0, 0, 0
    for step in _steps(whole):
        start = time.perf_counter()
        step()
        seconds += time.perf_counter() - start
        states.append(_state(whole))
    for number in range(count):
        own, done = shutil.copytree(folder / "start", folder / str(number)), context.RawValue("i")
        journal, wanted = own / f"{FILE}-journal", rng.integers(len(states) - 1)
        (child := context.Process(target=_work, args=(own, done))).start()
        while number % 2 and child.is_alive() and (done.value < wanted or not journal.exists()):
            time.sleep(0.0005)
        time.sleep(rng.uniform(0, 0.002 if number % 2 else seconds))
        child.kill()
        child.join()
        within += journal.exists()
        is_kept = _state(eulac.Monitor(own)) in states[done.value : done.value + 2]
        with closing(sqlite3.connect(own / FILE)) as db:
            losses += not is_kept or db.execute("PRAGMA integrity_check").fetchone() != ("ok",)
    return losses, within


def kills(bench: Bench) -> None:
    """SIGKILL during a monitor's commands: it must be as before or after the one that was hit."""
    losses, within = killed(bench.folder, count := KILLS // bench.shrink)
    told = f"{count} kills, {within} of them within a transaction: {losses} lost something"
    print(told, verdict(not losses, "none"))


def sensors(bench: Bench) -> None:
    """The gas batches in order, with 50 random labels each: Macro-F1 on each next one."""
    data, rng = dataset("gas 1"), np.random.default_rng(SEED)
    assert data.parts is not None
    X = data.X.toarray() if hasattr(data.X, "toarray") else data.X
    first, *later = (np.flatnonzero(data.parts == str(at)) for at in GAS_BATCHES)
    monitor = eulac.Monitor.init(bench.folder, X[first], label=data.y[first])
    scores, never = [], None
    warnings.simplefilter("ignore", UserWarning)
    for rows in later:
        rows = rng.permutation(rows)[:GAS_ROWS]
        truth, result = data.y[rows].astype(str), monitor.add(X[rows])
        never = never or result.model
        answers = {
            "Monitor": result.answers["prediction"],
            "Its best known class": result.answers["best_known"],
            "Never updated": never.predict(X[rows]),
            "That one's best known class": never.annotate(pd.DataFrame(X[rows]))["best_known"],
        }
        scores.append(
            {
                name: 100 * f1_score(truth, own, labels=np.unique(truth), average="macro")
                for name, own in answers.items()
            }
        )
        monitor.label(pd.DataFrame({"label": truth[:GAS_LABELS]}), vectors=X[rows[:GAS_LABELS]])
    table = pd.DataFrame(scores, pd.Index(GAS_BATCHES[1:], name="Batch"))
    table.loc["Mean, from 3 on"] = table.iloc[1:].mean()
    print(table.round(1).to_string())
