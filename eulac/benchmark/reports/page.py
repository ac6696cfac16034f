"""``report.html``: a whole run on one self-contained page."""

import base64
import json
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd

from ..._tables.atomic import write_text
from ..._tables.markup import Bold
from ..results.store import Run
from .figures import FIGURES
from .files import Item, items
from .index import run_title, write_index
from .present import remove_others
from .settings import View
from .shown import failure_notes, trials_of, with_releases
from .tables import TABLES


def _block(trials: pd.DataFrame, item: Item, folder: Path) -> dict[str, Any]:
    if item.is_table:
        return {"table": TABLES[item.function](trials, item.view).table(item.view)}
    image = (folder / "figures" / f"{item.name}.png").read_bytes()
    return {
        "name": item.name,
        "width": int.from_bytes(image[16:20]) * 2 // 3,  # from the PNG header, at 100 dots an inch
        "image": base64.b64encode(image).decode(),
        "caption": FIGURES[item.function].caption.format(metric=item.view.measure.title),
    }


def write_page(run: Run, folder: Path, name: str) -> None:
    """The page and the index, for a folder that is or will be called ``name``."""
    views, sections = [*map(View.model_validate, run.provenance.views)], {}
    stored = with_releases(run)
    for view in views:
        trials = trials_of(stored, view)
        sections[view.name] = [_block(trials, item, folder) for item in items(view)]
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.tests["bold"] = lambda cell: isinstance(cell, Bold)
    templates.filters["json"] = lambda value: json.dumps(value, indent=1, ensure_ascii=False)
    page = templates.get_template("report.html").render(
        title=run_title(name),
        headings={view.name: view.heading for view in views},
        statuses=run.trials["status"].value_counts().to_dict(),
        sections=sections,
        failures=failure_notes(run.trials),
        parts=[part for part in run.provenance.parts if part.trials],
    )
    write_text(folder / "report.html", page + "\n")
    write_index(folder, views, name)


def write_report(folder: str | Path) -> None:
    """Write a run's page, and remove the files of experiments that it no longer holds."""
    run = Run.read(Path(folder))
    views, catalogue = (
        [View.model_validate(view) for view in stored]
        for stored in (run.provenance.views, run.provenance.catalogue)
    )
    remove_others(Path(folder), views, catalogue)
    write_page(run, Path(folder), Path(folder).name)
