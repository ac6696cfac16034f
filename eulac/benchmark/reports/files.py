"""The tables and figures of an experiment, and their files under a run's folder."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from .settings import View


@dataclass(frozen=True)
class Item:
    name: str
    function: str
    view: View
    is_table: bool

    @property
    def files(self) -> list[str]:
        if self.is_table:
            return [f"{self.name}.{ending}" for ending in ("csv", "tex", "md")]
        return [f"figures/{self.name}.{ending}" for ending in ("pdf", "png", "csv")]


def items(view: View) -> Iterator[Item]:
    kind = view.kind
    views = [view.headed_by(name) for name in view.metric_names] if kind.repeats else [view]
    for headed in views:
        for table in kind.tables:
            own = headed if table == kind.tables[0] else headed.further(table)
            yield Item(own.name, table, own, True)
        for figure in kind.figures:
            if figure == "ranks" and not headed.measure.better:
                continue
            if len(kind.figures) == 1:
                yield Item(headed.name, figure, headed, False)
            elif figure == "ranks" or headed.metric == view.metric:
                suffix = "paper" if figure == "scores" and headed.beside_paper else figure
                yield Item(f"{headed.name}_{suffix}", figure, headed, False)


def class_files(view: View) -> dict[str, str]:
    """By the ending that their parts have beside a file of scores."""
    return {
        "classes": f"classes/{view.name}.csv",
        "confusion": f"classes/{view.name}_confusion.csv",
    }


def output_files(view: View, folder: str | Path) -> list[str]:
    names = [*(name for item in items(view) for name in item.files), *class_files(view).values()]
    return [f"{folder}/{name}" for name in names]
