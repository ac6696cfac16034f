"""The tables. Each takes the trials that a view shows, and gives its numbers and their layout."""

from collections.abc import Callable
from dataclasses import replace

import pandas as pd

from ..evaluate.cells import complete_means
from ..evaluate.registry import METRICS
from ..evaluate.statistics import holm
from .audits import accuracies, audits
from .literature import paper_means, published_means
from .settings import View
from .sheet import NO_VALUE, Note, Sheet
from .shown import cells_of, failure_notes, heading, marks, setting_label
from .variants import comparing
from .verdicts import alarms, intervals
from .wording import (
    cell_notes,
    cell_text,
    left_out,
    number,
    over_trials,
    protocol_notes,
    row_notes,
    significance,
)

COLUMNS = [
    *("dataset", "method", "mean", "std", "n", "p_value", "outcome", "paper_mean"),
    *("p_configurations", "p_configurations_holm", "failed", "status", "fit_seconds"),
]


def _ordered(cells: pd.DataFrame, view: View, better: int) -> list[str]:
    if view.order == "config":
        return view.methods
    means = (better or 1) * complete_means(cells).mean().reindex(view.methods)
    return list(means.sort_values(ascending=False, kind="stable").index)


def _numbers(
    cells: pd.DataFrame, view: View, published: dict[str, dict[str, float]]
) -> pd.DataFrame:
    # A column of times holds those of one processor: the commonest.
    usual = cells["processor"][cells["processor"] != ""].mode()[:1]
    numbers = cells.assign(
        paper_mean=paper_means(cells, view),
        p_configurations_holm=holm(cells["p_configurations"]),
        fit_seconds=cells["fit_seconds"].where(cells["processor"].isin(usual)),
        status=cells["status"].mask(cells["unlike"], "unlike"),
    )
    quoted = [
        {"row": row, "method": name, "mean": mean, "n": 0, "failed": 0, "status": "published"}
        for name, means in published.items()
        for row, mean in means.items()
    ]
    numbers = pd.DataFrame([*numbers.to_dict("records"), *quoted], columns=["row", *COLUMNS])
    return numbers.assign(dataset=numbers["row"])[COLUMNS]


def comparison(trials: pd.DataFrame, view: View) -> Sheet:
    """The paper's layout: a row for each data set and setting, a column for each method."""
    cells, metric = cells_of(trials, view), view.measure
    methods, published = _ordered(cells, view, metric.better), published_means(cells, view)
    texts = {(cell.row, cell.method): cell_text(cell, view) for cell in cells.itertuples()}
    body = [
        [row, *(texts[row, name] for name in methods)]
        + [number(means.get(row, float("nan")), view) for means in published.values()]
        for row in cells["row"].unique()
    ]

    means, footer = complete_means(cells), []
    if len(body) > 1 and len(means):
        counted = cells[cells["row"].isin(means.index)]
        averages = [
            number(means[name].mean(), view) + marks(counted[counted["method"] == name])
            if name in means
            else NO_VALUE
            for name in methods
        ]
        quoted = pd.DataFrame(published, means.index, dtype=float).mean(skipna=False)
        footer.append([f"mean of {len(means)}", *averages, *(number(q, view) for q in quoted)])
    if cells["p_value"].notna().any():  # single trials allow no test
        outcomes = [cells["outcome"][cells["method"] == name] for name in methods]
        records = [
            "/".join(str((own == o).sum()) for o in ("win", "tie", "loss")) if any(own) else ""
            for own in outcomes
        ]
        footer.append([f"{view.reference} win/tie/loss", *records, *[""] * len(published)])

    sources = [
        Note(f"{name}: from {entry.source}, not run here. {entry.note}".strip(), [name])
        for name, entry in zip(published, view.published.values(), strict=True)
    ]
    unit = " in per cent" * metric.per_cent + " (smaller is better)" * (metric.better < 0)
    return Sheet(
        _numbers(cells, view, published),
        f"{metric.title}{unit}, {over_trials(cells, view)}.{significance(cells, view)}",
        ["Data set", *(heading(name, view) for name in methods), *published],
        body,
        footer,
        [
            *protocol_notes(trials),
            *cell_notes(cells, view),
            *sources,
            *row_notes(trials, cells, view),
        ],
        failure_notes(trials),
    )


def _by_metric(
    trials: pd.DataFrame, view: View, names: list[str], stub: str, by: list[str]
) -> Sheet:
    """A row for each method in each group of trials, a column for each metric."""
    metrics = {name: view.described(name) for name in names}
    parts = {name: cells_of(trials, view, ["row", *by], metrics[name]) for name in names}
    main, every = parts[view.metric], pd.concat(parts.values(), ignore_index=True)
    texts = {
        (cell.row, cell.method, name): cell_text(cell, view)
        if name != "fit_seconds" or name == view.metric
        else cell_text(cell._replace(best=False, outcome=""), view, 1, deviation=False)
        for name, cells in parts.items()
        for cell in cells.itertuples()
    }
    stubs = [stub, "Method"] if stub else ["Method"]
    body = [
        [*[row] * bool(stub), heading(method, view), *(texts[row, method, name] for name in names)]
        for row in main["row"].unique()
        for method in _ordered(main, view, view.measure.better)
    ]
    numbers = {"dataset" if by else "setting": main["row"], "method": main["method"]}
    for suffix, column in ("", "mean"), ("_std", "std"):
        numbers |= {name + suffix: cells[column] for name, cells in parts.items()}
    numbers |= {key: main[key] for key in ("n", "p_value", "outcome", "failed", "processor")}
    return Sheet(
        pd.DataFrame(numbers),
        f"Scores, {over_trials(main, view)}.{significance(every, view)}",
        [*stubs, *(metric.axis_label for metric in metrics.values())],
        body,
        notes=[
            *protocol_notes(trials),
            *cell_notes(every, view),
            *(row_notes(trials, main, view) if by else left_out(trials)),
        ],
        failures=failure_notes(trials),
        stubs=len(stubs),
        across="Metric",
    )


def by_dataset(trials: pd.DataFrame, view: View) -> Sheet:
    usual = list(dict.fromkeys(["auc", "accuracy", view.metric, "fit_seconds"]))
    return _by_metric(
        trials, view, view.metric_names if view.also else usual, "Data set", ["dataset"]
    )


def pooled(trials: pd.DataFrame, view: View) -> Sheet:
    """The trials of all data sets together."""
    values = trials[["dataset", *view.settings]].itertuples(index=False)
    trials = trials.assign(row=[", ".join(setting_label(view.settings, row[1:])) for row in values])
    sheet = _by_metric(trials, view, view.metric_names, "Setting" * bool(view.vary), [])
    datasets = ", ".join(trials["dataset"][trials["status"] == "ok"].unique())
    return replace(sheet, notes=[Note(f"The trials of {datasets} are pooled."), *sheet.notes])


def theta_errors(trials: pd.DataFrame, view: View) -> Sheet:
    bias = trials["theta_used"] - trials["theta_true"]
    trials = trials.assign(
        bias=bias, error=bias.abs(), coverage=trials.get("coverage", float("nan"))
    )
    trials["row"] = trials["set_theta_true"].map(str)
    error = replace(METRICS["share_error"], name="error", per_cent=False)
    cells = cells_of(trials, view, ["row"], error)
    overall = cells_of(trials.assign(row="all"), view, ["row"], error)
    every, methods = pd.concat([cells, overall], ignore_index=True), _ordered(cells, view, -1)
    texts = {(c.row, c.method): cell_text(c, view, 3, deviation=False) for c in every.itertuples()}
    columns = list(every["row"].unique())

    groups = trials.groupby(["method", "set_theta_true"])
    numbers = groups[["error", "bias", "coverage"]].mean().assign(n=groups["error"].count())
    coverage = [
        Note(f"{name}'s interval covers the truth in {share:.0%} of trials.")
        for name, share in trials.groupby("method")["coverage"].mean().dropna().items()
    ]
    datasets = ", ".join(trials["dataset"][trials["status"] == "ok"].unique())
    return Sheet(
        numbers.reset_index(),
        f"Mean absolute error of θ at each true θ, over {datasets}.{significance(every, view)}",
        ["Estimator", *columns],
        [[heading(name, view), *(texts[at, name] for at in columns)] for name in methods],
        notes=[*protocol_notes(trials), *cell_notes(cells, view), *coverage, *left_out(trials)],
        failures=failure_notes(trials),
        across="True θ",
    )


TABLES: dict[str, Callable[[pd.DataFrame, View], Sheet]] = {
    table.__name__: comparing(table)
    for table in (
        comparison,
        by_dataset,
        pooled,
        theta_errors,
        alarms,
        intervals,
        audits,
        accuracies,
    )
}
