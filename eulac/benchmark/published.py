"""The published run: a copy of a finished one, from which everything can be redrawn."""

import shutil
from pathlib import Path

from .outputs import output_files
from .present import present
from .report import write_report
from .store import read_provenance, read_trials

PUBLISHED, REDRAWN = Path("results/paper"), Path("results/redrawn")
STORED = ["trials.csv", "provenance.json"]


def _copy(names: list[str], source: Path, target: Path) -> None:
    (target / "figures").mkdir(parents=True, exist_ok=True)
    for name in names:
        shutil.copyfile(source / name, target / name)


def publish(run: Path) -> None:
    views = read_provenance(run / "provenance.json")["views"]
    staged = PUBLISHED.with_name(".paper")
    shutil.rmtree(staged, ignore_errors=True)
    _copy([*STORED, "report.html", *(f for v in views for f in output_files(v, "."))], run, staged)
    shutil.rmtree(PUBLISHED, ignore_errors=True)
    staged.rename(PUBLISHED)


def redraw() -> None:
    _copy(STORED, PUBLISHED, REDRAWN)
    trials = read_trials([PUBLISHED / "trials.csv"])
    for view in read_provenance(PUBLISHED / "provenance.json")["views"]:
        present(trials, view, REDRAWN)
    write_report(REDRAWN)
