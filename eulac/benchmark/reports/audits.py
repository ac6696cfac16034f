"""Tables of what an audit settles, and of a classifier's accuracy as estimated without labels."""

import pandas as pd

from ..evaluate.audits import DRAWS, LABELS
from .settings import View
from .sheet import NO_VALUE, Note, Sheet
from .shown import failure_notes, heading
from .verdicts import ALL, by_kind
from .wording import left_out, number

NEW = "all with something new"


def _grouped(trials: pd.DataFrame, view: View, columns: list[str]) -> pd.DataFrame:
    """The trials that have the first column, in per cent: in their own row, and in the totals."""
    own = by_kind(trials, view) if view.vary else trials
    own = own.reindex(columns=["row", "method", "theta_true", *columns]).dropna(subset=columns[0])
    parts = [own, own[own["theta_true"] < 1].assign(row=NEW), own.assign(row=ALL)]
    every = pd.concat(parts, ignore_index=True)
    return every.assign(**{name: 100 * every[name] for name in columns})


def _sheet(
    numbers: pd.DataFrame, caption: str, titles: list[str], trials: pd.DataFrame, view: View
) -> Sheet:
    def text(value: float, column: str) -> str:
        return NO_VALUE if pd.isna(value) else number(value, view, 2 if column == "ratio" else 1)

    body = [
        [row, heading(method, view), str(int(own["n"])), *map(text, own[1:], own.index[1:])]
        for (row, method), own in numbers.iterrows()
    ]
    datasets = ", ".join(trials["dataset"][trials["status"] == "ok"].unique())
    return Sheet(
        numbers.reset_index().rename(columns={"row": "batch"}),
        caption,
        ["Batch", "Method", "Trials", *titles],
        body,
        notes=[*[Note(f"Pooled over {datasets}.")] * bool(view.vary), *left_out(trials)],
        failures=failure_notes(trials),
        stubs=2,
        across="Measure",
    )


def audits(trials: pd.DataFrame, view: View) -> Sheet:
    rows = _grouped(trials, view, ["audit_coverage", "audit_width", "plain_width"])
    numbers = rows.groupby(["row", "method"], sort=False).agg(
        n=("audit_coverage", "size"),
        coverage=("audit_coverage", "mean"),
        lowest_coverage=("audit_coverage", "min"),
        width=("audit_width", "mean"),
        plain_width=("plain_width", "mean"),
    )
    return _sheet(
        numbers.assign(ratio=numbers["width"] / numbers["plain_width"]),
        f"The interval of an audit of {LABELS} labels, drawn {DRAWS} times from each trial's "
        "scores, beside the exact interval of a plain random sample, in per cent.",
        ["Coverage", "Lowest coverage", "Mean width", "Plain sample's", "Ratio"],
        trials,
        view,
    )


def accuracies(trials: pd.DataFrame, view: View) -> Sheet:
    columns = ["accuracy_error", "batch_accuracy", "accuracy_estimate", "accuracy_coverage"]
    rows = _grouped(trials, view, [*columns, "accuracy_low", "accuracy_high"])
    rows["width"] = rows["accuracy_high"] - rows["accuracy_low"]
    numbers = rows.groupby(["row", "method"], sort=False).agg(
        n=("accuracy_error", "size"),
        accuracy=("batch_accuracy", "mean"),
        estimate=("accuracy_estimate", "mean"),
        error=("accuracy_error", "mean"),
        largest_error=("accuracy_error", "max"),
        coverage=("accuracy_coverage", "mean"),
        width=("width", "mean"),
    )
    order = list(rows["row"].unique())
    return _sheet(
        numbers.loc[sorted(numbers.index, key=lambda names: order.index(names[0]))],
        "A classifier's accuracy on the batch, and its estimate without labels, in per cent.",
        ["Accuracy", "Estimate", "Mean error", "Largest error", "Coverage", "Mean width"],
        trials,
        view,
    )
