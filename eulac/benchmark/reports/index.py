"""``README.md``: a results folder's index, which leads with Table 1."""

from collections.abc import Sequence
from pathlib import Path

from ..._tables.atomic import write_text
from ..._tables.markup import markdown_text
from .files import Item, items
from .settings import View

INDEX, FIRST = "README.md", "table1"
SIGNATURE = "<!-- Written by the suite, which replaces it while this line is here. -->"


def run_title(name: str) -> str:
    return "The published results" if name in ("paper", "redrawn") else f"Results of the run {name}"


def _links(item: Item) -> str:
    shown, *others = sorted(item.files, key=lambda name: not name.endswith((".md", ".png")))
    formats = ", ".join(f"[{Path(name).suffix[1:]}]({name})" for name in others)
    return f"[{markdown_text(item.name)}]({shown}) ({formats})"


def write_index(folder: Path, views: Sequence[View], name: str) -> None:
    """A README that the user wrote is left alone."""
    path = folder / INDEX
    if path.exists() and not path.read_bytes().startswith(SIGNATURE.encode()):
        return
    views = sorted(views, key=lambda view: view.name != FIRST)
    parts = [SIGNATURE, f"# {markdown_text(run_title(name))}"]
    for view in views:
        if (table := folder / f"{view.name}.md").exists():
            parts += [
                f"## {markdown_text(view.heading)}",
                table.read_text(encoding="utf-8").strip(),
            ]
            break
    rows = ["| Experiment | Tables | Figures |", "| --- | --- | --- |"]
    for view in views:
        tables, figures = (
            "<br>".join(_links(item) for item in items(view) if item.is_table == wanted)
            for wanted in (True, False)
        )
        rows.append(f"| {markdown_text(view.heading)} | {tables} | {figures} |")
    parts += ["## All tables and figures", "\n".join(rows)]
    if (folder / "report.html").exists():
        parts.append("[report.html](report.html) has them all on one page.")
    parts.append("`trials.csv` has a row for each fit, and `provenance.json` says how it was run.")
    write_text(path, "\n\n".join(parts) + "\n")
