"""Figures that others have published."""

from functools import cache
from pathlib import Path

import pandas as pd

from ..results.trials import setting_text
from .settings import View


@cache
def _table1() -> pd.DataFrame:
    return pd.read_csv(Path(__file__).parents[1] / "paper_table1.csv")


def paper_means(cells: pd.DataFrame, view: View) -> pd.Series:
    """The paper's Macro-F1 for each cell, where the protocol is the paper's."""
    paper = _table1() if view.beside_paper else _table1()[:0]
    means = cells[["dataset", "method"]].merge(paper, how="left", on=["dataset", "method"])["mean"]
    return means.set_axis(cells.index)


def published_means(cells: pd.DataFrame, view: View) -> dict[str, dict[str, float]]:
    """The config's ``published`` figures, by the column's heading and the row's name."""
    rows = cells.drop_duplicates("row")[["row", "dataset", *view.settings]]
    found: dict[str, dict[str, float]] = {}
    for name, entry in view.published.items():
        means = found[f"{name} (published)"] = {}
        for row, dataset, *setting in rows.itertuples(index=False):
            value = entry.values.get(dataset)
            if isinstance(value, dict):
                by_setting = {setting_text(key): mean for key, mean in value.items()}
                value = by_setting.get(setting_text(setting[0]))
            if value is not None:
                means[row] = value
    return found
