"""Input of an awkward size, and damaged models: each needs the right answer or a quick refusal."""

import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from eulac._scan.labels import MOST_CLASSES
from eulac._tables.limits import MOST_CELL_CHARACTERS, MOST_COLUMNS

from .damage import DAMAGES
from .data import Problem, clusters
from .files import table, write_csv
from .measure import CAP, Bench, Ended, verdict

REFUSAL_SECONDS, TOLERANCE = 5, 0.05
SMALL = clusters(140, 160, 0.25, known=3, columns=4, spread=6)


def _last_words(ended: Ended) -> str:
    if ended.cost.megabytes > CAP:
        return "killed at the cap"
    return f"exit code {ended.status}: " + "".join(ended.errors.splitlines()[-1:])[:200]


def _answered(ended: Ended, share: float) -> str:
    if ended.status:
        return f"{ended.cost}; {_last_words(ended)} {verdict(False, 'an answer')}"
    found = json.loads(ended.output)["new_share"]
    is_right = abs(found - share) <= TOLERANCE
    return f"{ended.cost}; {found:.1%} new {verdict(is_right, f'{share:.0%} ± {TOLERANCE:.0%}')}"


def _refused(ended: Ended, cause: str) -> str:
    is_clear = ended.status == 1 and ended.errors.count("\n") == 1 and cause in ended.errors
    is_met = is_clear and ended.cost.seconds <= REFUSAL_SECONDS
    return f"{ended.cost}; {_last_words(ended)} {verdict(is_met, 'a quick refusal')}"


def _fit(bench: Bench, path: Path, *options: str) -> Ended:
    return bench.eulac("fit", path, "--label", "kind", "--json", "-o", "model", *options)


def _fit_rows(bench: Bench, problem: Problem, *options: str) -> Ended:
    return _fit(bench, write_csv(bench.folder / "rows.csv", problem.X, problem.y), *options)


def _sparse_index(bench: Bench, index: int) -> Ended:
    lines = [
        f"{max(label, 0)} " + " ".join(f"{at}:{value:.3f}" for at, value in enumerate(row, 1))
        for row, label in zip(SMALL.X, SMALL.y, strict=True)
    ]
    lines[0] += f" {index}:1"
    for name, rows in ("labelled.svm", SMALL.y >= 0), ("batch.svm", SMALL.y < 0):
        (bench.folder / name).write_text("\n".join(np.array(lines)[rows]) + "\n")
    return bench.eulac("fit", "labelled.svm", "batch.svm", "--json", "-o", "model")


def _long_cell(bench: Bench, characters: int) -> Ended:
    rows = table(SMALL.X, SMALL.y).to_pandas()
    rows["note"] = pd.Series(["word, " * (characters // 6)])
    rows.to_csv(path := bench.folder / "rows.csv", index=False)
    return _fit(bench, path, "--ignore", "note")


def _too_wide(bench: Bench) -> Ended:
    width, path = MOST_COLUMNS + 1, bench.folder / "rows.csv"
    header = "kind," + ",".join(f"x{at}" for at in range(width))
    path.write_text("\n".join([header, *(kind + ",1" * width for kind in ["a", "b", ""] * 4)]))
    return _fit(bench, path)


def _cases(bench: Bench) -> Iterator[tuple[str, str]]:
    fit, known, many = partial(_fit_rows, bench), 1000 // bench.shrink, 100_000 // bench.shrink
    yield "40 rows × 5000 columns", _answered(fit(clusters(20, 20, 0.25, 2, 5000)), 0.25)
    yield "A sparse index of 10⁷", _answered(_sparse_index(bench, 10**7), 0.25)
    yield "A sparse index of 10⁹", _answered(_sparse_index(bench, 10**9), 0.25)
    few_each = clusters(3 * known, 3 * known, 0.1, known, 32)
    yield f"{known} classes of 3 labelled rows", _answered(fit(few_each), 0.1)
    yield f"50 labelled and {many:,} unlabelled rows", _answered(fit(clusters(50, many, 0.3)), 0.3)
    yield "A cell of 200 kB", _answered(_long_cell(bench, 200_000), 0.25)

    crowded = clusters(3 * (MOST_CLASSES + 1), 100, 0, MOST_CLASSES + 1, 4)
    yield "A sparse index of 10¹⁰", _refused(_sparse_index(bench, 10**10), "index")
    yield "Too many classes", _refused(fit(crowded), "classes")
    yield "Too many columns", _refused(_too_wide(bench), "columns")
    yield "Too long a cell", _refused(_long_cell(bench, MOST_CELL_CHARACTERS + 9), "cell")
    yield "A failed write", _refused(fit(SMALL, "-o", "rows.csv/model"), "rows.csv")


def limits(bench: Bench) -> None:
    """eulac fit on input of awkward sizes, and past the stated limits. It is killed at 2 GB."""
    for name, result in _cases(bench):
        print(f"{name}: {result}", flush=True)


def damage(bench: Bench) -> None:
    """eulac predict with damaged model files. It is killed at 2 GB."""
    _fit_rows(bench, SMALL).checked()
    sound = (bench.folder / "model").read_bytes()
    for damaged in DAMAGES:
        (bench.folder / "damaged").write_bytes(damaged(sound))
        ended = bench.eulac("predict", "damaged", "rows.csv", "-o", "answers.csv")
        print(f"{damaged.__name__}: {_refused(ended, 'damaged is not a model')}", flush=True)
