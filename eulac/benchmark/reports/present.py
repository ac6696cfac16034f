"""From trials to an experiment's files."""

import sys
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

import matplotlib
import pandas as pd
from filelock import FileLock

from ..._tables.atomic import replacing, write_text
from ..._tables.spreadsheet import unguard, write_csv
from ..results.columns import CELL
from ..results.trials import read_trials
from .figures import FIGURES
from .figures.style import SETTINGS
from .files import Item, class_files, items, output_files
from .index import write_index
from .settings import View
from .shown import failure_notes, trials_of
from .tables import TABLES

WRITTEN = "work/views"  # what each experiment last showed, so that only our own files are removed


def write_table(trials: pd.DataFrame, item: Item, folder: Path) -> None:
    sheet, (csv, tex, markdown) = TABLES[item.function](trials, item.view), item.files
    write_csv(sheet.numbers, folder / csv, float_format="%.8g")
    write_text(folder / tex, sheet.latex(item.view))
    write_text(folder / markdown, sheet.table(item.view).markdown())


def write_figure(trials: pd.DataFrame, item: Item, folder: Path) -> None:
    pdf, png, csv = item.files
    with matplotlib.rc_context(SETTINGS):
        figure, numbers = FIGURES[item.function].draw(trials, item.view)
        # With no date inside, equal results give equal files.
        for name, metadata in (png, None), (pdf, {"CreationDate": None}):
            with replacing(folder / name) as scratch:
                figure.savefig(scratch, format=name[-3:], dpi=150, metadata=metadata)
            figure.set_layout_engine("none")  # laying it out again would double the time
    write_csv(numbers, folder / csv, float_format="%.6g")


def present(trials: pd.DataFrame, view: View, folder: Path) -> None:
    trials = trials_of(trials, view)
    for item in items(view):
        (write_table if item.is_table else write_figure)(trials, item, folder)


def _write_classes(view: View, scores: Sequence[str | Path], folder: Path) -> None:
    for ending, name in class_files(view).items():
        paths = [path for score in scores if (path := Path(f"{score}.{ending}")).exists()]
        parts = [pd.read_csv(path, dtype=str, keep_default_na=False) for path in paths]
        rows = pd.concat(parts or [pd.DataFrame(columns=CELL)]).fillna("").map(unguard)
        write_csv(rows[rows["method"].isin(view.methods)], folder / name)


def _remove(folder: Path, names: Iterable[str]) -> None:
    for name in names:
        (folder / name).unlink(missing_ok=True)


def _names(view: View) -> set[str]:
    return {name.removeprefix("./") for name in output_files(view, ".")}


def _last_shown(folder: Path) -> dict[str, View]:
    records = sorted((folder / WRITTEN).glob("*.json"))
    return {path.stem: View.model_validate_json(path.read_bytes()) for path in records}


def remove_others(folder: Path, views: Collection[View], catalogue: Collection[View]) -> None:
    """Remove the tables and figures that are not those of ``views``."""
    shown = _last_shown(folder)
    for name in shown.keys() - {view.name for view in views}:
        (folder / WRITTEN / f"{name}.json").unlink()
    written = set().union(*map(_names, [*catalogue, *shown.values()]))
    _remove(folder, written.difference(*map(_names, views)))


def present_scores(
    view: View, scores: Sequence[str | Path], folder: str | Path, strict: bool
) -> None:
    trials, folder = read_trials(scores), Path(folder)
    if strict and (failures := failure_notes(trials)):
        sys.exit("\n".join(["Error: the run is strict, and not every fit succeeded.", *failures]))
    present(trials, view, folder)
    _write_classes(view, scores, folder)
    with FileLock(folder / WRITTEN / ".lock"):  # each job's index must list the others' files too
        shown = _last_shown(folder)
        _remove(folder, _names(shown.get(view.name, view)) - _names(view))
        write_text(folder / WRITTEN / f"{view.name}.json", view.model_dump_json())
        write_index(folder, [*(shown | {view.name: view}).values()], folder.name)
