"""Table 1's methods against an older checkout's."""

import json
from pathlib import Path

import numpy as np
import pandas as pd

from eulac.benchmark.splits import Design

from .data import real_trial
from .measure import ROOT, Bench, verdict

DATASETS = ["segment", "usps", "satimage", "optdigits", "pendigits", "landset", "mnist", "shuttle"]
SCRIPT = Path(__file__).with_name("table1_fits.py")


def table1(bench: Bench) -> None:
    """Processor time of Table 1's methods on its data sets, against the checkout --old."""
    if bench.old is None:
        print("Skipped: give an older checkout with --old.")
        return
    paths = []
    for name in DATASETS:
        for configuration in range(bench.trials):
            paths.append(bench.folder / f"{name}-{configuration}.npz")
            np.savez(paths[-1], **real_trial(name, Design(), configuration)._asdict())
    old, new = (
        pd.DataFrame(json.loads(bench.python("-P", SCRIPT, *paths, checkout=at).checked().output))
        for at in (bench.old, ROOT)
    )
    both = new.assign(before=old["seconds"], is_same=old["answers"] == new["answers"])
    for method, own in both.groupby("method", sort=False):
        print(
            f"{method}: {own['before'].mean():.2f} s a trial, now {own['seconds'].mean():.2f}; "
            f"the same predictions in {own['is_same'].sum()} of {len(own)}"
        )
    ratio = both["before"].sum() / both["seconds"].sum()
    print(f"Together {ratio:.2f} times as fast", verdict(ratio >= 1, "1"))
