"""The published run, from whose two stored files everything else is drawn."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock

from ..results import merging
from ..results.store import PROVENANCE, TRIALS, Run
from .files import items
from .page import write_page
from .present import present
from .restyling import restyled
from .settings import View
from .shown import with_releases

PUBLISHED, REDRAWN = Path("results/paper"), Path("results/redrawn")


def _files_in(folder: Path) -> set[str]:
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


def _drawn_earlier(folder: Path) -> set[str]:
    """The files that are ours to replace or delete."""
    with suppress(ValueError):
        record = Run.read(folder).provenance
        # A run that lists no files has those of its views.
        views = [] if record.files else map(View.model_validate, record.views)
        drawn = [name for view in views for item in items(view) for name in item.files]
        return {TRIALS, PROVENANCE, "report.html", *drawn, *record.files} & _files_in(folder)
    return set()


def _move(staged: Path, folder: Path) -> None:
    new, ours = _files_in(staged), _drawn_earlier(folder)
    for name in sorted((new & _files_in(folder)) - ours):
        if (folder / name).read_bytes() != (staged / name).read_bytes():
            raise ValueError(
                f"{folder / name} was not written by the suite, and would be replaced. Move it "
                "away; nothing has changed."
            )
    for name in ours - new:
        (folder / name).unlink()
    for name in [*(new - {TRIALS, PROVENANCE}), TRIALS, PROVENANCE]:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (staged / name).replace(folder / name)


def _draw(run: Run, folder: Path) -> None:
    """The folder changes only once everything has been drawn."""
    folder.resolve().parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=f".{folder.name}", dir=folder.resolve().parent) as scratch:
        staged = Path(scratch)
        run.write(staged / TRIALS, staged / PROVENANCE)
        run = Run.read(staged)  # as rounded in the file, so that a redraw gives the same
        trials = with_releases(run)
        for view in run.provenance.views:
            present(trials, View.model_validate(view), staged)
        write_page(run, staged, folder.name)
        run.provenance.files = sorted(_files_in(staged))
        run.write(staged / TRIALS, staged / PROVENANCE)
        _move(staged, folder)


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


def merged(old: Run, new: Run, allow_fewer: bool = False) -> Run:
    views = _merged_views(old, new)
    run = merging.merge(old, new, [[view.name, *view.extends] for view in views], allow_fewer)
    stored = [view.model_dump() for view in views]
    return Run(run.trials, run.provenance.model_copy(update={"views": stored}))


def publish(
    folder: str | Path,
    merge: bool = True,
    allow_fewer: bool = False,
    withdraw: Collection[str] = (),
) -> None:
    """Replace those published trials that this run has or, without ``merge``, all of them."""
    run = Run.read(Path(folder))
    with FileLock(PUBLISHED.with_name(".paper.lock")):  # or two at once would lose one's trials
        if merge and (PUBLISHED / PROVENANCE).exists():
            run = merged(merging.without(Run.read(PUBLISHED), withdraw), run, allow_fewer)
        _draw(run, PUBLISHED)


def redraw(
    views: Sequence[View] = (), keep_others: bool = True, published: Path = PUBLISHED
) -> list[str]:
    """Draw the published trials as ``views`` show them. Returns what could not be followed."""
    run, warnings = restyled(Run.read(published), views, keep_others)
    _draw(run, REDRAWN)
    return warnings
