"""The published run, from whose two stored files everything else is drawn."""

import shutil
from pathlib import Path

from ..results import merging
from ..results.store import PROVENANCE, TRIALS, Run
from .page import write_page
from .present import present
from .settings import View

PUBLISHED, REDRAWN = Path("results/paper"), Path("results/redrawn")


def _draw(run: Run, folder: Path) -> None:
    """The folder changes only once everything has been drawn."""
    staged = folder.with_name(f".{folder.name}")
    shutil.rmtree(staged, ignore_errors=True)
    run.write(staged / TRIALS, staged / PROVENANCE)
    run = Run.read(staged)  # as rounded in the file, so that a redraw gives the same
    for view in run.provenance.views:
        present(run.trials, View.model_validate(view), staged)
    write_page(run, staged)
    shutil.rmtree(folder, ignore_errors=True)
    staged.rename(folder)


def _merged_views(old: Run, new: Run) -> list[View]:
    """Each shows what either run showed, in the order and the manner of today's config."""
    before, now, catalogue = (
        {view["name"]: View.model_validate(view) for view in stored}
        for stored in (old.provenance.views, new.provenance.views, new.provenance.catalogue)
    )
    views = []
    for name in dict.fromkeys([*catalogue, *before, *now]):
        if not (shown := [found[name] for found in (before, now) if name in found]):
            continue
        model = catalogue.get(name, shown[-1])
        if (model.vary, model.extends) != (shown[-1].vary, shown[-1].extends):
            model = shown[-1]  # the config has moved on from the trials
        changes: dict = {}
        for key in "methods", "datasets":
            members = [member for view in shown for member in getattr(view, key)]
            in_order = dict.fromkeys([*getattr(catalogue.get(name), key, []), *members])
            changes[key] = [member for member in in_order if member in members]
        changes["given"] = {k: v for view in shown for k, v in view.given.items()}
        changes["notes"] = {k: v for view in (*shown, model) for k, v in view.notes.items()}
        views.append(model.model_copy(update=changes))
    return views


def merged(old: Run, new: Run) -> Run:
    views = _merged_views(old, new)
    run = merging.merge(old, new, [[view.name, *view.extends] for view in views])
    stored = [view.model_dump() for view in views]
    return Run(run.trials, run.provenance.model_copy(update={"views": stored}))


def publish(folder: str | Path, merge: bool = False) -> None:
    """Replace the published run or, with ``merge``, only those of its trials that this one has."""
    run = Run.read(Path(folder))
    if merge and (PUBLISHED / PROVENANCE).exists():
        run = merged(Run.read(PUBLISHED), run)
    _draw(run, PUBLISHED)


def redraw() -> None:
    _draw(Run.read(PUBLISHED), REDRAWN)
