"""Fit the weights of ``eulac/_detect/moved/odds.py``, and score them on further tasks.

    python -m development.drift_weights data/downloads

The features depend a little on the weights in force, so a second run moves them slightly.
"""

import argparse
from collections.abc import Iterable
from pathlib import Path
from tempfile import gettempdir

import numpy as np
import pandas as pd
from scipy import optimize, special

from eulac._detect import DEFAULTS
from eulac._detect.moved.odds import WEIGHTS, interval, terms
from eulac._detect.moved.surveying import survey
from eulac.metrics import macro_f1

from .data import load
from .drift_tasks import Task, tasks

FIT_SEEDS, CHECK_SEED = (0, 1), 2
# How much each family counts, whatever its number of tasks.
FAMILIES = pd.Series(
    {"digits": 0.2, "gas": 0.3, "cells": 0.05, "traffic": 0.08, "simulated": 0.33, "clusters": 0.08}
)
RIDGE = 3e-5
ABOUT = ["task", "family", "truth", "name"]


def measured(chosen: Iterable[Task]) -> pd.DataFrame:
    """One line for each unlabelled row: its features, its true class and its best known one."""
    parts = []
    for number, task in enumerate(chosen):
        found = survey(task.X, task.known)
        about = number, task.family, task.truth, found.names.argmax(axis=1)
        parts.append(pd.DataFrame(found.features | dict(zip(ABOUT, about, strict=True))))
    return pd.concat(parts, ignore_index=True)


def design(rows: pd.DataFrame) -> np.ndarray:
    return terms({name: rows[name].to_numpy() for name in rows}).reshape(len(rows), -1)


def fitted(rows: pd.DataFrame) -> np.ndarray:
    """No feature of a row may speak against novelty, which keeps odd data from being misjudged."""
    share = rows.family.map(FAMILIES / rows.groupby("family").task.nunique())
    share = (share / rows.groupby("task").task.transform("size")).to_numpy()
    X, is_new = design(rows), (rows.truth < 0).to_numpy()

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = X @ weights
        value = share @ (np.logaddexp(0, odds) - is_new * odds) + RIDGE * weights @ weights
        return value, X.T @ (share * (special.expit(odds) - is_new)) + 2 * RIDGE * weights

    varies = rows.groupby("task")[list(WEIGHTS)].nunique().max() > 1
    bounds = [(0 if of_a_row else None, None) for of_a_row in np.repeat(varies, 2)]
    return optimize.minimize(loss, np.zeros(len(bounds)), jac=True, bounds=bounds).x


def scores(task: pd.DataFrame) -> pd.Series:
    called, new = np.mean(task.odds > 0), np.mean(task.truth < 0)
    low, high = interval(task.odds.to_numpy())
    values = {
        "Macro-F1": macro_f1(task.truth, np.where(task.odds > 0, -1, task.name)),
        "never new": macro_f1(task.truth, task.name),
        "share error": abs(called - new),
        "called, if none": np.nan if new else called,
        "covered": low <= new <= high,
        "width": high - low,
    }
    return 100 * pd.Series(values, dtype=float)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the suite's downloads")
    sets = load(parser.parse_args().folder, Path(gettempdir()) / "eulac-development")
    weights = fitted(measured(task for seed in FIT_SEEDS for task in tasks(sets, seed)))
    print(pd.DataFrame(weights.reshape(-1, 2), list(WEIGHTS), ["slight", "large"]).round(2))

    rows = measured(tasks(sets, CHECK_SEED))
    rows["odds"] = design(rows) @ weights + DEFAULTS.new_lean
    table = rows.groupby(["family", "task"])[["odds", "truth", "name"]].apply(scores)
    print(table.groupby("family").mean().round(1).to_string())


if __name__ == "__main__":
    main()
