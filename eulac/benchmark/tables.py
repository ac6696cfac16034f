"""The experiments' tables: each is its numbers and their layout."""

import pandas as pd

from ..io.markup import Bold, Table
from .statistics import LEVEL, complete_means, rivals, summarise

MARKS = {"win": "•", "loss": "◦"}
GIVEN = {
    "theta": ("†", "is given the true share of augmented rows, which favours it."),
    "labels": ("‡", "is given the unlabelled rows' labels. It is neither tested nor ranked."),
}


def _spread(mean: float, deviation: float, digits: int = 2) -> str:
    if pd.isna(mean):
        return "n/a"
    return f"{mean:.{digits}f}" + ("" if pd.isna(deviation) else f" ± {deviation:.{digits}f}")


def _headings(view: dict) -> tuple[list[str], list[str]]:
    """The methods' names, marked where they are handed the truth, and the footnotes."""
    names = [name + "".join(GIVEN[k][0] for k in view["given"][name]) for name in view["methods"]]
    notes = [
        f"{GIVEN[kind][0]} {name} {GIVEN[kind][1]}"
        for name in view["methods"]
        for kind in view["given"][name]
    ]
    return names, notes


def failure_notes(trials: pd.DataFrame) -> list[str]:
    unavailable = trials[trials["status"] == "unavailable"].drop_duplicates("dataset")
    failed = trials[~trials["status"].isin(["ok", "unavailable"])]
    return [f"{row.dataset} is unavailable: {row.reason}" for row in unavailable.itertuples()] + [
        f"{method} on {dataset}: {status} in {len(rows)} trial(s): {rows['reason'].iloc[0]}"
        for (method, dataset, status), rows in failed.groupby(["method", "dataset", "status"])
    ]


def comparison(trials: pd.DataFrame, view: dict) -> tuple[pd.DataFrame, Table]:
    """The paper's layout."""
    summary, reference, body = summarise(trials, view), view["reference"], []
    for dataset, rows in summary.groupby("dataset", sort=False):
        best = rows["mean"][rows["method"].isin(rivals(view))].max()
        body.append([dataset])
        for row in rows.itertuples():
            text = _spread(row.mean, row.std) if row.n or not row.failed else row.status
            text = f"{text} {MARKS.get(row.outcome, '')}".strip()
            body[-1].append(Bold(text) if row.mean == best else text)

    means, (names, notes) = complete_means(summary), _headings(view)
    averages = means.mean().reindex(view["methods"])
    footer = [[f"mean of {len(means)}", *(_spread(value, pd.NA) for value in averages)]]
    tried = trials.groupby(["method", "dataset"]).size()
    caption = f"Macro-F1 in per cent, mean ± standard deviation over {tried.max()} trial(s)."
    if reference in view["methods"]:
        outcomes = [summary["outcome"][summary["method"] == name] for name in view["methods"]]
        records = [
            "/".join(str((own == o).sum()) for o in ("win", "tie", "loss")) if any(own) else ""
            for own in outcomes
        ]
        footer.append([f"{reference} win/tie/loss", *records])
        caption += (
            f" {reference} is significantly better (•) or worse (◦): paired t-test at {LEVEL}."
        )
    most = pd.concat([tried.groupby(level).max() for level in ("method", "dataset")])
    if fewer := [f"{name} {count}" for name, count in most[most < tried.max()].items()]:
        notes.append(f"Fewer trials per cell: {', '.join(fewer)}.")
    notes += [f"{name}: {view['notes'][name]}" for name in view["datasets"] if view["notes"][name]]
    return summary, Table(
        caption, ["Data set", *names], body, footer, notes + failure_notes(trials)
    )


def theta_errors(trials: pd.DataFrame, view: dict) -> tuple[pd.DataFrame, Table]:
    error, truth = trials["theta_used"] - trials["theta_true"], trials["theta_true"]
    covered = (trials["theta_low"] <= truth) & (truth <= trials["theta_high"])
    trials = trials.assign(
        bias=error,
        error=error.abs(),
        coverage=covered.astype(float).where(trials["theta_low"].notna()),
    )
    groups = trials.groupby(["method", "set_theta_true"])
    numbers = groups[["error", "bias", "coverage"]].mean().assign(n=groups["error"].count())
    errors = numbers["error"].unstack().reindex(view["methods"])
    errors["all"] = errors.mean(axis="columns")
    body = [
        [
            name,
            *(
                (Bold if e == errors[at].min() else str)(_spread(e, pd.NA, 3))
                for at, e in row.items()
            ),
        ]
        for name, row in errors.iterrows()
    ]
    coverage = trials.groupby("method")["coverage"].mean().dropna()
    notes = [
        f"{name}'s interval covers the truth in {c:.0%} of trials." for name, c in coverage.items()
    ]
    caption = f"Mean absolute error of θ at each true θ, over {', '.join(view['datasets'])}."
    header = ["Estimator", *map(str, errors.columns)]
    return numbers.reset_index(), Table(caption, header, body, [], notes + failure_notes(trials))


def metrics(trials: pd.DataFrame, view: dict) -> tuple[pd.DataFrame, Table]:
    columns = {"auc": "AUC", "accuracy": "Accuracy", "macro_f1": "Macro-F1"}
    trials = trials.assign(**{key: 100 * trials[key] for key in columns})
    groups = trials.groupby(["dataset", "method"])[[*columns, "fit_seconds"]]
    order = pd.MultiIndex.from_product([view["datasets"], view["methods"]], names=groups.keys)
    means, deviations = groups.mean().reindex(order), groups.std().reindex(order)
    names, notes = _headings(view)
    body = [
        [
            key[0],
            names[view["methods"].index(key[1])],
            *(_spread(means.loc[key, c], deviations.loc[key, c]) for c in columns),
            _spread(means.loc[key, "fit_seconds"], pd.NA, 1),
        ]
        for key in order
    ]
    return means.join(deviations, rsuffix="_std").reset_index(), Table(
        "Scores in per cent, mean ± standard deviation over trials.",
        ["Data set", "Method", *columns.values(), "Seconds"],
        body,
        [],
        notes + failure_notes(trials),
    )


TABLES = {"table": comparison, "theta_estimation": theta_errors, "bars": metrics}
