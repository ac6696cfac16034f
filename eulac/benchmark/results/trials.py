"""``trials.csv``: a row for each fit."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from ..._tables.spreadsheet import unguard, write_csv
from .columns import COUNTS, FIRST, TEXT

# What two fits on one split have in common. Runs of format 1 recorded no digest of the split.
SPLIT = ["n_labelled", "n_unlabelled", "n_test", "theta_true", "seed", "split"]


def completed(trials: pd.DataFrame) -> pd.DataFrame:
    """With every fixed column, in order."""
    trials = trials.reindex(columns=FIRST + sorted(set(trials.columns) - set(FIRST)))
    return trials.assign(**{name: trials[name].astype(object).fillna("") for name in TEXT})


def joined(frames: list[pd.DataFrame]) -> pd.DataFrame:
    """An empty frame is left out, as its columns have no type and would spoil the others'."""
    return completed(pd.concat([f for f in frames if len(f)] or frames, ignore_index=True))


def write_trials(trials: pd.DataFrame, path: str | Path) -> None:
    trials = completed(trials).astype(dict.fromkeys(COUNTS, "Int64")).round({"fit_seconds": 3})
    write_csv(trials, path, float_format="%.7g")


def read_trials(paths: Iterable[str | Path]) -> pd.DataFrame:
    # Names such as "NA" or "007" stay as they are.
    options = {"dtype": dict.fromkeys(TEXT, str), "keep_default_na": False, "na_values": [""]}
    frames = [pd.read_csv(path, low_memory=False, **options) for path in paths]
    trials = joined(frames)
    return trials.assign(**{name: trials[name].map(unguard) for name in TEXT})


def settings(trials: pd.DataFrame) -> list[str]:
    return [name for name in trials.columns if name.startswith("set_")]


def setting_text(value: object) -> str:
    """One spelling for a setting's value, whatever type its column was read as."""
    if pd.isna(value):
        return "default"
    try:
        return f"{float(str(value)):.7g}"
    except ValueError:
        return str(value)
