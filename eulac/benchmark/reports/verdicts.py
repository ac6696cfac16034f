"""Tables that score a method's answer about the whole batch: its verdict and its interval."""

from typing import Any

import pandas as pd

from ..evaluate.registry import METRICS, Metric
from ..evaluate.statistics import LEVEL, binomial_interval
from ..evaluate.verdicts import ALARM_SHARE
from ..results.columns import NO_SPLIT
from .settings import View
from .sheet import NO_VALUE, Note, Sheet
from .shown import cells_of, failure_notes, heading, setting_label
from .wording import cell_notes, cell_text, left_out, marked, number

ALL = "all"
KINDS = {
    "none": "as drawn",
    "mix": "the batch's classes are thinned at rates from 0.2 to 1",
    "surge": "one class keeps a fifth of its labels",
    "few": "one class keeps five labels",
    "copies": "a tenth of the batch is one row",
    "new": "one class has no labels",
    "rare": "one class has no labels and at most 5% of the batch",
}
COLUMNS = [
    *("measure", "batch", "method", "value", "hits", "n", "low", "high"),
    *("p_value", "outcome", "failed"),
]


def by_kind(trials: pd.DataFrame, view: View) -> pd.DataFrame:
    """The trials that were tried, with the kind of batch as their ``row``."""
    if (tried := ~trials["status"].isin(NO_SPLIT)).any():
        trials = trials[tried]
    values = trials[["dataset", *view.settings]].itertuples(index=False)
    trials = trials.reindex(columns=trials.columns.union(["verdict", "width"], sort=False))
    return trials.assign(
        row=[", ".join(setting_label(view.settings, row[1:])) or ALL for row in values]
    )


def measured(trials: pd.DataFrame, view: View, metric: Metric) -> pd.DataFrame:
    """A cell for each method in each row. A rate has its count and its interval, in per cent."""
    cells = cells_of(trials, view, ["row"], metric).assign(rate=metric.rate, name=metric.name)
    if metric.name == "width":  # the median, as a few intervals span everything
        medians = 100 * trials.groupby(["row", "method"])["width"].median()
        cells["mean"] = medians.reindex(pd.MultiIndex.from_frame(cells[["row", "method"]])).values
    hits = (cells["mean"] * cells["n"] / 100).round().where(cells["rate"])
    low, high = binomial_interval(hits, cells["n"])
    # No cell is the best, as a method that never raises an alarm would lead in false alarms.
    return cells.assign(hits=hits, low=100 * low, high=100 * high, best=False)


def _text(cell: Any, view: View) -> str:
    if not cell.n or not cell.rate:
        return cell_text(cell, view, 2 if cell.name == "fit_seconds" else 1, deviation=False)
    value, low, high = (number(each, view, 0) for each in (cell.mean, cell.low, cell.high))
    return marked(f"{value} ({low}–{high}), {cell.hits:.0f}/{cell.n}", cell)


def _numbers(cells: pd.DataFrame) -> pd.DataFrame:
    return cells.rename(columns={"row": "batch", "mean": "value"})[cells["n"] > 0][COLUMNS]


def _trial_notes(trials: pd.DataFrame, view: View) -> list[Note]:
    tried = by_kind(trials, view)
    datasets, kinds = tried["dataset"].nunique(), tried["row"].unique()
    counts = tried.drop_duplicates(["method", "configuration", "sample"])["method"].value_counts()
    draws = int(max(counts, default=0))
    fewer = ", ".join(f"{m} {counts[m]}" for m in view.methods if counts.get(m, draws) < draws)
    described = "; ".join(f"{kind}, {KINDS[kind]}" for kind in kinds if kind in KINDS)
    skipped = trials["dataset"][trials["status"] == "skipped"].unique()
    small = ", ".join(name for name in skipped if name in set(tried["dataset"]))
    return [
        Note(
            f"{draws} draw{'s' * (draws != 1)} from {'each of ' * (datasets != 1)}{datasets} data "
            f"set{'s' * (datasets != 1)}{f' ({fewer})' * bool(fewer)}. A rate is followed by its "
            "exact 95% binomial interval, which takes the batches as independent, and by its count."
        ),
        *[Note(f"Batches: {described}.")] * bool(described),
        *[Note(f"Some batches could not be drawn from {small}.")] * bool(small),
        *left_out(trials),
    ]


def _implied_note(trials: pd.DataFrame, view: View) -> list[Note]:
    fitted = trials[trials["status"] == "ok"]
    silent = [m for m in view.methods if m in set(fitted["method"][fitted["verdict"].isna()])]
    text = (
        f"{', '.join(silent)}: no verdict of its own. An alarm is an interval that excludes 0, a "
        f"selected row, or else a new share over {ALARM_SHARE:.1%}."
    )
    return [Note(text, [heading(name, view) for name in silent])] * bool(silent)


def alarm_cells(trials: pd.DataFrame, view: View) -> pd.DataFrame:
    trials = by_kind(trials, view)
    quiet, new = (trials[rows] for rows in (trials["theta_true"] == 1, trials["theta_true"] < 1))

    def with_all(part: pd.DataFrame) -> list[pd.DataFrame]:
        return [part, *[part.assign(row=ALL)] * (set(part["row"]) != {ALL})]

    parts = [
        *(("False alarms", "false_alarm", part) for part in with_all(quiet)),
        *(("Detection", "detection", part) for part in with_all(new)),
        ("AUC", "auc", new),
        ("Inconclusive", "inconclusive", trials.assign(row=ALL)),
        ("CPU seconds", "fit_seconds", trials.assign(row=ALL)),
    ]
    cells = pd.concat(
        [measured(part, view, METRICS[name]).assign(measure=title) for title, name, part in parts],
        ignore_index=True,
    )
    timed = cells["name"] == "fit_seconds"
    return cells.assign(
        outcome=cells["outcome"].mask(timed, ""), p_value=cells["p_value"].mask(timed)
    )


def alarms(trials: pd.DataFrame, view: View) -> Sheet:
    """A row for each measure on each kind of batch, a column for each method."""
    cells = alarm_cells(trials, view)
    tested = (
        f" {view.reference} is significantly better (•) or worse (◦) at {LEVEL}: McNemar's exact "
        "test, and for AUC a paired t-test."
    )
    return Sheet(
        _numbers(cells),
        "Alarms on whole batches, and the AUC of their rows, in per cent."
        + tested * bool(cells["p_value"].notna().any()),
        ["Measure", "Batch", *(heading(name, view) for name in view.methods)],
        [
            [*names, *(_text(cell, view) for cell in row.itertuples())]
            for names, row in cells.groupby(["measure", "row"], sort=False)
        ],
        notes=[
            *_trial_notes(trials, view),
            *_implied_note(by_kind(trials, view), view),
            *cell_notes(cells.assign(row=cells["measure"].str.lower() + ", " + cells["row"]), view),
        ],
        failures=failure_notes(trials),
        stubs=2,
    )


def intervals(trials: pd.DataFrame, view: View) -> Sheet:
    """A row for each kind of batch, for the methods that give an interval, if any does."""
    notes, failures = _trial_notes(trials, view), failure_notes(trials)
    trials = by_kind(trials, view)
    distinct = trials[trials["dataset"].isin(view.distinct)]
    parts = {
        "Coverage": ("coverage", trials),
        "Median width": ("width", trials),
        "Inconclusive": ("inconclusive", trials),
        "Nothing new": ("nothing_new", trials),
    }
    if len(distinct):
        parts["Median width, distinct"] = ("width", distinct)
        parts["Nothing new, distinct"] = ("nothing_new", distinct)
        names = ", ".join(distinct["dataset"].unique())
        notes.append(Note(f"Distinct: the data sets whose classes separate well ({names})."))
    cells = pd.concat(
        [measured(part, view, METRICS[n]).assign(measure=t) for t, (n, part) in parts.items()],
        ignore_index=True,
    )
    having = set(trials["method"][trials["width"].notna()])
    methods = [name for name in view.methods if name in having or not having]
    texts = {
        (cell.method, cell.row, cell.measure): _text(cell, view) for cell in cells.itertuples()
    }
    return Sheet(
        _numbers(cells),
        "How often the interval for the new share holds the truth, its width, and the verdicts "
        "other than an alarm, in per cent.",
        ["Method", "Batch", *parts],
        [
            [heading(name, view), row, *(texts.get((name, row, of), NO_VALUE) for of in parts)]
            for name in methods
            for row in trials["row"].unique()
        ],
        notes=[*notes, *cell_notes(cells[cells["method"].isin(methods)], view)],
        failures=failures,
        stubs=2,
        across="Measure",
    )
