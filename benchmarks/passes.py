"""The passes over all rows, and the command's start."""

import json
from pathlib import Path

from pyarrow import parquet

from .data import clusters
from .files import table, write_csv
from .measure import CAP, ROOT, Bench, verdict
from .sizes import write_batch

READ = """
import pathlib, sys
from pyarrow import parquet
for path in sorted(pathlib.Path(sys.argv[1]).iterdir()):
    for batch in parquet.ParquetFile(path).iter_batches(use_threads=False):
        pass
"""


def _labelled(bench: Bench) -> Path:
    parquet.write_table(table(*clusters(5000, 0, 0)[:2]), path := bench.folder / "labelled.parquet")
    return path


def _model(bench: Bench, checkout: Path = ROOT) -> Path:
    write_batch(first := bench.folder / f"first-{checkout.name}", 100_000 // bench.shrink)
    model = bench.folder / f"model-{checkout.name}"
    words = "fit", _labelled(bench), first, "--label", "kind", "-o", model
    bench.python("-m", "eulac", *words, checkout=checkout).checked()
    return model


def answering(bench: Bench) -> None:
    """Rows a second of eulac predict, less its start, against the checkout --old."""
    if bench.old is None:
        print("Skipped: give an older checkout with --old.")
        return
    sizes, rates = (1000, 500_000 // bench.shrink), list[float]()
    for count in sizes:
        write_batch(bench.folder / str(count), count)
    for checkout in bench.old, ROOT:
        words = "-m", "eulac", "predict", _model(bench, checkout)
        few, many = (
            bench.python(*words, count, "-o", f"{len(rates)}-{count}.parquet", checkout=checkout)
            .checked()
            .cost.seconds
            for count in sizes
        )
        rates.append((sizes[1] - sizes[0]) / (many - few))
    ratio = rates[1] / rates[0]
    told = f"{rates[0]:,.0f} rows a second, now {rates[1]:,.0f}: {ratio:.1f} times as fast"
    print(told, verdict(ratio >= 3, "3"))


def reading(bench: Bench) -> None:
    """eulac scan on 10⁸ × 16 Parquet rows, 6.4 GB on disk, against only reading them."""
    new = write_batch(batch := bench.folder / "batch", 10**8 // bench.shrink)
    bare = bench.python("-c", READ, batch).checked()
    own = bench.eulac("scan", _labelled(bench), batch, "--label", "kind", "--json").checked()
    sizes = [group["size"] for group in json.loads(own.output)["groups"]]
    ratio = own.cost.seconds / bare.cost.seconds
    print(f"Reading {len(new):,} rows: {bare.cost}")
    print(
        f"The scan: {own.cost}, {ratio:.1f} times as long; groups of {sizes} for {new.sum()} new",
        verdict(ratio <= 2 and own.cost.megabytes < CAP, "2, in under 2 GB"),
    )


def workers(bench: Bench) -> None:
    """eulac predict --scheduler on 4·10⁶ × 16 Parquet rows, with two workers against one."""
    if bench.cpu:
        print("Skipped: processor time shows no gain from a second worker.")
        return
    from distributed import LocalCluster

    write_batch(batch := bench.folder / "batch", 4 * 10**6 // bench.shrink)
    model, times = _model(bench), []
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}
    for count in 1, 2:
        with LocalCluster(n_workers=count, **local) as cluster:
            words = "-o", f"{count}.parquet", "--scheduler", cluster.scheduler_address
            times.append(bench.eulac("predict", model, batch, *words).checked().cost.seconds)
    ratio = times[0] / times[1]
    told = f"One worker: {times[0]:.0f} s; two: {times[1]:.0f} s, {ratio:.2f} times as fast"
    print(told, verdict(ratio >= 1.7, "1.7"))


def small_scans(bench: Bench) -> None:
    """eulac scan on 60 + 90 rows, and on 1000 + 1000, against the checkout --old."""
    if bench.old is None:
        print("Skipped: give an older checkout with --old.")
        return
    for labelled, unlabelled, most in (60, 90, 0.5), (1000, 1000, 1):
        X, y, _ = clusters(labelled, unlabelled, 0.2, known=3)
        words = "-m", "eulac", "scan", write_csv(bench.folder / "rows.csv", X, y), "--label", "kind"
        old, new = (
            min(bench.python(*words, checkout=at).checked().cost.seconds for _ in range(3))
            for at in (bench.old, ROOT)
        )
        told = f"{labelled} + {unlabelled} rows: {old:.1f} s, now {new:.1f}, {new / old:.2f} times"
        print(told, verdict(new / old <= most, f"{most}"))
