"""The trials that a view shows, and the names under which it shows them."""

from contextlib import suppress

import pandas as pd

from ..evaluate.cells import compare
from ..evaluate.registry import Metric
from ..results.columns import CELL, NO_SPLIT
from ..results.store import Run
from ..results.trials import completed, setting_text, settings
from ..splits.batches import KINDS
from .settings import View

# A setting's label on an axis, and the form of one value in the name of a row.
SETTINGS = {
    "labelled": ("Labelled rows", "{} labelled"),
    "unlabelled": ("Unlabelled rows", "{} unlabelled"),
    "rows": ("Rows of each kind", "{} rows"),
    "shift": ("Largest ÷ smallest known share", "shift {}"),
    "theta_true": ("True θ", "true θ = {}"),
    "theta_given": ("θ given", "θ given = {}"),
    "epochs": ("Epochs", "{} epochs"),
    "known": ("Known classes", "{} known"),
    "known_share": ("Share of classes known", "{}% known"),
    "new_classes": ("New classes", "{} new classes"),
    "new_share": ("Share of new rows", "{}% new"),
    "drift": ("Strength of the drift", "drift {}"),
    "batch": ("Kind of batch", "{}"),
    "params.n_labels": ("Labels from the batch", "{} labels"),
}
GIVEN = {
    "theta": ("†", "Given the true share of augmented rows, which favours it."),
    "labels": ("‡", "Given the unlabelled rows' labels, and so neither tested nor ranked."),
    "n_new": ("¶", "Given the true number of new classes, which favours it."),
}
PARTIAL, UNLIKE = "*", "§"


def axis_label(column: str) -> str:
    key = column.removeprefix("set_")
    return SETTINGS[key][0] if key in SETTINGS else key.removeprefix("params.")


def value_label(column: str, value: object) -> str:
    key = column.removeprefix("set_")
    if key not in SETTINGS or pd.isna(value):
        return f"{key.removeprefix('params.')} = {setting_text(value)}"
    form = SETTINGS[key][1]
    return form.format(setting_text(100 * float(str(value)) if "%" in form else value))


def setting_label(columns: list[str], values: tuple) -> list[str]:
    return [value_label(*pair) for pair in zip(columns, values, strict=True)]


def heading(method: str, view: View) -> str:
    """Its name, marked where it is handed the truth."""
    return method + "".join(GIVEN[kind][0] for kind in view.given.get(method, []) if kind in GIVEN)


def marks(cells: pd.DataFrame) -> str:
    return PARTIAL * bool(cells["partial"].any()) + UNLIKE * bool(cells["unlike"].any())


def trials_of(trials: pd.DataFrame, view: View) -> pd.DataFrame:
    """In the view's order, reused ones included, with the name of each one's ``row``."""
    owners, trials = [view.name, *view.extends], completed(trials).reset_index(drop=True)
    shown = trials["experiment"].isin(owners) & trials["method"].isin(view.methods)
    others = [name for name in settings(trials) if name not in view.settings]
    shown &= trials["dataset"].isin(view.datasets) & trials[others].isna().all(axis="columns")
    trials = trials[shown].drop(columns=others)
    trials = trials.reindex(columns=trials.columns.union(view.settings, sort=False))
    distance = trials["experiment"].map(owners.index)
    trials = trials[
        distance == distance.groupby([trials["dataset"], trials["method"]]).transform("min")
    ]

    order = {"dataset": trials["dataset"].map(view.datasets.index)}
    for name in view.settings:
        with suppress(TypeError, ValueError):  # another experiment may give it text values
            trials = trials.assign(**{name: pd.to_numeric(trials[name])})
        is_number = pd.api.types.is_numeric_dtype(trials[name])
        order[name] = trials[name] if is_number else trials[name].map(setting_text)
    if "set_batch" in order:
        order["set_batch"] = order["set_batch"].map({kind: at for at, kind in enumerate(KINDS)})
    ordered = pd.DataFrame(order).sort_values(list(order), kind="stable").index
    return with_rows(trials.loc[ordered], view)


def with_rows(trials: pd.DataFrame, view: View) -> pd.DataFrame:
    rows = trials[["dataset", *view.settings]].itertuples(index=False)
    return trials.assign(
        row=[", ".join([row[0], *setting_label(view.settings, row[1:])]) for row in rows]
    )


def cells_of(
    trials: pd.DataFrame, view: View, by: list[str] | None = None, metric: Metric | None = None
) -> pd.DataFrame:
    """By default a cell for each method in each row."""
    by = ["row", "dataset", *view.settings] if by is None else by
    return compare(trials, by, metric or view.measure, view.methods, view.rivals, view.reference)


def failure_notes(trials: pd.DataFrame) -> list[str]:
    unavailable = trials[trials["status"] == "unavailable"].drop_duplicates("dataset")
    failed = trials[~trials["status"].isin(["ok", *NO_SPLIT])]
    notes = [f"{row.dataset} is unavailable: {row.reason}" for row in unavailable.itertuples()]
    for dataset, rows in trials[trials["status"] == "skipped"].groupby("dataset"):
        count = rows["method"].value_counts().max()
        notes.append(f"{dataset} is skipped in {count} trial(s): {rows['reason'].iloc[0]}")
    return notes + [
        f"{method} on {dataset}: {status} in {len(rows)} trial(s): {rows['reason'].iloc[0]}"
        for (method, dataset, status), rows in failed.groupby(["method", "dataset", "status"])
    ]


def with_releases(run: Run) -> pd.DataFrame:
    """Where the trials come from several releases, each counts as a processor of its own."""
    releases = {
        cell: part.versions.get("eulac") for part in run.provenance.parts for cell in part.cells
    }
    if len(set(releases.values())) < 2:
        return run.trials
    cells = run.trials[CELL].itertuples(index=False, name=None)
    processors = [
        processor and f"{processor.partition(', eulac ')[0]}, eulac {releases.get(cell)}"
        for processor, cell in zip(run.trials["processor"], cells, strict=True)
    ]
    return run.trials.assign(processor=processors)
