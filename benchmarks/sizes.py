"""How time and memory grow with rows, columns and classes."""

import json
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from pyarrow import parquet

from eulac import RefinedEULAC

from .data import clusters
from .files import table, write_csv
from .measure import CAP, Bench, verdict

NEW_SHARE, FILE_ROWS = 0.001, 1_000_000
READ_AND_FIT = """
import sys, pandas, eulac
rows = pandas.read_csv(sys.argv[1])
y = rows.pop("kind").fillna("").to_numpy(object)
print(1 - eulac.RefinedEULAC(unlabelled="", random_state=0).fit(rows.to_numpy(), y).theta_)
"""


def write_batch(folder: Path, count: int) -> np.ndarray:
    """Which of the rows are new."""
    folder.mkdir()
    new = []
    for number, start in enumerate(range(0, count, FILE_ROWS)):
        X, _, truth = clusters(0, min(FILE_ROWS, count - start), NEW_SHARE, sample=number + 1)
        parquet.write_table(table(X), folder / f"{number:03}.parquet", use_dictionary=False)
        new.append(truth < 0)
    return np.concatenate(new)


def _scan(bench: Bench, writes: bool) -> None:
    labelled, answers = bench.folder / "labelled.parquet", bench.folder / "answers.parquet"
    parquet.write_table(table(*clusters(5000, 0, 0)[:2]), labelled)
    options, times = ["--label", "kind", "--json", *(["-o", answers] if writes else [])], []
    for count in 10**6 // bench.shrink, 10**7 // bench.shrink:
        new = write_batch(batch := bench.folder / str(count), count)
        ended = bench.eulac("scan", labelled, batch, *options).checked()
        found = json.loads(ended.output)
        sizes = [group["size"] for group in found["groups"]]
        told = f"{found['verdict']}, groups of {sizes} for {new.sum()} new rows"
        is_found = len(sizes) == 1 and abs(sizes[0] / new.sum() - 1) <= 0.3
        if writes:
            read = pd.read_parquet(answers, columns=["prediction"], dtype_backend="pyarrow")
            called = (read["prediction"] == "augmented").to_numpy(bool)
            recall, precision = called[new].mean(), called[new].sum() / max(called.sum(), 1)
            told += f", recall {recall:.2f}, precision {precision:.2f}"
            is_found &= min(recall, precision) >= 0.9
        met = verdict(is_found and ended.cost.megabytes < CAP, "found, in under 2 GB")
        print(f"{count:,} rows: {ended.cost}; {told} {met}", flush=True)
        times.append(ended.cost.seconds)
    ratio = times[1] / times[0]
    print(f"Ten times the rows take {ratio:.1f} times as long", verdict(ratio <= 12, "12"))


def rows(bench: Bench) -> None:
    """eulac scan on 10⁶ and 10⁷ × 16 Parquet rows, of which 0.1% are a separate new class."""
    _scan(bench, writes=False)


def output(bench: Bench) -> None:
    """The same with -o, which predicts and writes every row."""
    _scan(bench, writes=True)


def columns(bench: Bench) -> None:
    """eulac fit on a CSV of 2000 rows × 20,000 columns, against read_csv and the array's fit."""
    width = 20_000 // bench.shrink
    X, y, _ = clusters(800, 1200, 0.2, columns=width, spread=0.3)
    path = write_csv(bench.folder / "wide.csv", X, y)
    bare = bench.python("-c", READ_AND_FIT, path).checked()
    own = bench.python("-m", "eulac", "fit", path, "--label", "kind", "--json", "-o", "model")
    share, ratio = (
        json.loads(own.checked().output)["new_share"],
        own.cost.seconds / bare.cost.seconds,
    )
    print(f"read_csv and RefinedEULAC: {bare.cost}; new share {float(bare.output):.0%} of 20%")
    print(
        f"{width:,} columns: {own.cost}, {ratio:.1f} times as long; new share {share:.0%}",
        verdict(ratio <= 3, "3"),
    )


def classes(bench: Bench) -> None:
    """RefinedEULAC on 100 and 1000 classes of 10 labelled rows, with as many unlabelled rows."""
    costs = []
    for known in max(100 // bench.shrink, 2), 1000 // bench.shrink:
        make = partial(clusters, 10 * known, 10 * known, 0.1, known, 32)
        cost, _, model = bench.fit(RefinedEULAC(random_state=0), make)
        X, _, truth = clusters(0, 2000, 0.1, known, 32, sample=1)
        accuracy = np.mean(model.predict(X) == truth)
        print(f"{known} classes: {cost}; accuracy {accuracy:.1%}", flush=True)
        costs.append(cost)
    ratio = costs[1].seconds / costs[0].seconds
    print(
        f"Ten times the classes take {ratio:.1f} times as long",
        verdict(ratio <= 10 and costs[1].megabytes < CAP, "10, in under 2 GB"),
    )
