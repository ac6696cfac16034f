"""Table 1's time against an older checkout's."""

from dataclasses import replace
from math import ceil
from pathlib import Path

import pandas as pd

from .data import SEED
from .measure import ROOT, Bench, verdict

KEYS = ["dataset", "method", "configuration", "sample"]


def _run(bench: Bench, checkout: Path, name: str) -> tuple[float, pd.DataFrame]:
    (folder := bench.folder / name).mkdir()
    sizes = f"configurations={min(bench.trials, 10)}", f"samples={ceil(bench.trials / 10)}"
    ended = replace(bench, folder=folder).python(
        *("-m", "snakemake", "--snakefile", checkout / "Snakefile", "--scheduler", "greedy"),
        *("--cores", 1 if bench.cpu else 2),
        *("--config", "only_experiments=table1", f"seed={SEED}", *sizes),
        checkout=checkout,
    )
    seconds, trials = ended.checked().cost.seconds, pd.read_csv(folder / "results/run/trials.csv")
    return seconds, trials[trials["status"] == "ok"].set_index(KEYS)


def table1(bench: Bench) -> None:
    """The whole workflow of Table 1 with --trials trials a data set, against that of --old."""
    if bench.old is None:
        print("Skipped: give an older checkout with --old.")
        return
    (before, old), (after, new) = _run(bench, bench.old, "old"), _run(bench, ROOT, "new")
    both = old.join(new, how="inner", lsuffix="_old")
    both["is_same"] = (both["macro_f1"] - both["macro_f1_old"]).abs() < 1e-6
    for method, own in both.groupby("method"):
        times = own[["fit_seconds_old", "fit_seconds"]].mean()
        print(
            f"{method}: {times.iloc[0]:.2f} s a trial, now {times.iloc[1]:.2f}; "
            f"the same Macro-F1 in {own['is_same'].sum()} of {len(own)}"
        )
    ratio = both["fit_seconds_old"].sum() / both["fit_seconds"].sum()
    print(f"The fits are {ratio:.2f} times as fast", verdict(ratio >= 1.3, "1.3"))
    print(f"With start, data and report: {after:.0f} s, {before / after:.2f} times as fast")
