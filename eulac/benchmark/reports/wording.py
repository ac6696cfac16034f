"""The text of cells, captions and footnotes."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import pandas as pd

from ..._tables.markup import Bold
from ..evaluate.statistics import LEVEL
from .settings import View
from .sheet import NO_VALUE, Missing, Note
from .shown import GIVEN, PARTIAL, UNLIKE, heading

OUTCOMES = {"win": " •", "loss": " ◦"}
SIZES = ["n_labelled", "n_unlabelled", "n_test"]


def number(value: float, view: View, decimals: int = 2) -> str:
    if pd.isna(value):
        return NO_VALUE
    return f"{value:z.{decimals if view.decimals is None else view.decimals}f}"


def cell_text(cell: Any, view: View, decimals: int = 2, deviation: bool = True) -> str:
    """``cell`` is a row of `cells.compare`."""
    if not cell.n:
        return Missing(cell.status) if cell.failed else NO_VALUE
    text = number(cell.mean, view, decimals)
    if deviation and view.deviations and pd.notna(cell.std):
        text += f" ± {number(cell.std, view, decimals)}"
    return marked(text, cell)


def marked(text: str, cell: Any) -> str:
    text += PARTIAL * cell.partial + UNLIKE * cell.unlike + OUTCOMES.get(cell.outcome, "")
    return Bold(text) if cell.best else text


def over_trials(cells: pd.DataFrame, view: View) -> str:
    counts = cells["n"][cells["n"] > 0]
    most = int((cells["n"] + cells["failed"]).max() if counts.empty else counts.max())
    spread = " ± standard deviation" if view.deviations and most > 1 else ""
    return f"mean{spread} over {'up to ' * (counts.nunique() > 1)}{most} trial{'s' * (most != 1)}"


def significance(cells: pd.DataFrame, view: View) -> str:
    if cells["p_value"].isna().all():
        return ""
    test = "McNemar's exact test" if view.measure.rate else "paired t-test"
    return f" {view.reference} is significantly better (•) or worse (◦): {test} at {LEVEL}."


def _where(cells: pd.DataFrame, counts: bool) -> Iterator[str]:
    for method, own in cells.groupby("method", sort=False):
        own = own.drop_duplicates("row")
        rows = [f" on {row}" if row else "" for row in own["row"]]
        if counts:
            rows = [
                f"{row} ({n} of {of})" for row, n, of in zip(rows, own["n"], own["of"], strict=True)
            ]
        if len(own) > 3:
            least = f" (at least {own['n'].min()} trials)" if counts else ""
            rows = [f" in {len(own)} places{least}"]
        yield method + ",".join(rows)


def cell_notes(cells: pd.DataFrame, view: View) -> list[Note]:
    """What the marks beside the methods' names and the values mean."""
    notes = [
        Note(f"{mark} {meaning}", marked)
        for kind, (mark, meaning) in GIVEN.items()
        if (marked := [heading(m, view) for m in view.methods if kind in view.given.get(m, [])])
    ]
    if view.borrowed:
        ran = ", ".join(name for name in view.methods if name not in view.borrowed)
        notes.append(
            Note(f"Only {ran} ran; the other trials are published ones, on the same splits.")
        )
    tried = (cells["n"] + cells["failed"]).groupby(cells["row"]).transform("max")
    if len(partial := cells.assign(of=tried)[cells["partial"]]):
        notes.append(
            Note(
                f"{PARTIAL} Over fewer trials: {'; '.join(_where(partial, True))}. Tests and bold "
                "type compare methods on the trials that both have."
            )
        )
    if len(unlike := cells[cells["unlike"]]):
        notes.append(
            Note(
                f"{UNLIKE} From other splits or, for times, another processor or release, and so "
                f"neither tested nor bold: {'; '.join(_where(unlike, False))}."
            )
        )
    return notes


def _span(values: pd.Series, form: str) -> str:
    return " to ".join(dict.fromkeys(format(end, form) for end in (values.min(), values.max())))


def _sizes(trials: pd.DataFrame) -> str:
    labelled, unlabelled, test = (_span(trials[name], ".0f") for name in SIZES)
    return f"{labelled} labelled, {unlabelled} unlabelled and {test} test rows"


def protocol_notes(trials: pd.DataFrame) -> list[Note]:
    """What was run, from the trials themselves."""
    trials = trials[trials["status"] == "ok"].dropna(subset=SIZES)
    if trials.empty:
        return []
    sizes = {name: _sizes(own) for name, own in trials.groupby("dataset", sort=False)}
    usual, count = Counter(sizes.values()).most_common(1)[0]
    others = "".join(f"; on {name}, {text}" for name, text in sizes.items() if text != usual)
    text = f"A trial has {usual + others if 2 * count >= len(sizes) else _sizes(trials)}."
    configurations, samples = (trials[name].nunique() for name in ("configuration", "sample"))
    if min(configurations, samples) > 1:
        text += f" Each of {configurations} choices of known classes has {samples} draws of rows."
    return [Note(text)]


def row_notes(trials: pd.DataFrame, cells: pd.DataFrame, view: View) -> list[Note]:
    def noted(name: str) -> str:
        theta = trials["theta_true"][trials["dataset"] == name]
        return str(view.notes[name]).replace("{theta}", _span(theta, ".3f"))

    most = cells[cells["n"] > 0].groupby("row", sort=False)["n"].max()
    fewer = [f"{row} ({count})" for row, count in most[most < most.max()].items()]
    return [Note(f"Fewer trials per cell: {'; '.join(fewer)}.")] * bool(fewer) + [
        Note(f"{name}: {noted(name)}", set(cells["row"][cells["dataset"] == name]))
        for name in cells["dataset"].unique()
        if view.notes.get(name) and name in set(cells["dataset"][cells["n"] > 0])
    ]


def left_out(trials: pd.DataFrame) -> list[Note]:
    """For a table that pools data sets, those of which it has no score."""
    scored = set(trials["dataset"][trials["status"] == "ok"])
    names = [name for name in trials["dataset"].unique() if name not in scored]
    return [Note(f"Left out, with no result: {', '.join(names)}.")] * bool(names and scored)
