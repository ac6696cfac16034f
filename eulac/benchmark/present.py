"""From trials to an experiment's table and figure files."""

import sys
from pathlib import Path

import matplotlib
import pandas as pd

from ..io.atomic import replacing, write_text
from ..io.spreadsheet import write_csv
from .figures import FIGURES
from .figures.style import SETTINGS
from .outputs import figure_names
from .store import read_trials, trials_of
from .tables import TABLES, failure_notes


def present(trials: pd.DataFrame, view: dict, folder: Path) -> None:
    trials = trials_of(trials, view)
    if view["show"] in TABLES:
        numbers, table = TABLES[view["show"]](trials, view)
        write_csv(numbers, folder / f"{view['name']}.csv", float_format="%.8g")
        write_text(folder / f"{view['name']}.tex", table.latex())
        write_text(folder / f"{view['name']}.md", table.markdown())
    for name, (draw, _) in zip(figure_names(view), FIGURES[view["show"]], strict=True):
        with matplotlib.rc_context(SETTINGS):
            figure, numbers = draw(trials, view)
            # With no date inside, equal results give equal files.
            for ending, metadata in ("pdf", {"CreationDate": None}), ("png", None):
                with replacing(folder / "figures" / f"{name}.{ending}") as scratch:
                    figure.savefig(scratch, dpi=150, metadata=metadata)
        write_csv(numbers, folder / "figures" / f"{name}.csv", float_format="%.6g")


def present_scores(view: dict, scores: list[str], folder: str, strict: bool) -> None:
    trials = read_trials(scores)
    if strict and (failures := failure_notes(trials)):
        sys.exit("\n".join(["Error: the run is strict, and not every fit succeeded.", *failures]))
    present(trials, view, Path(folder))
