"""What a run says and writes besides its jobs: its first table early, and all at the end."""

from collections.abc import Collection
from contextlib import suppress

from ..config import ConfigError
from ..perform import perform
from ..run.worker import worker
from .planner import Planner

ALONE = "To test {0} against the published trials, say compare={0} in place of only_methods."


def _is_whole(targets: Collection[str]) -> bool:
    return not targets or bool({"all", "report", "publish"} & set(targets))


def _asked_for(plan: Planner, targets: Collection[str]) -> list[str]:
    named = {name for track in plan.config.tracks if track in targets for name in plan.track(track)}
    named |= set(plan.experiments() if _is_whole(targets) else targets)
    return [name for name in plan.config.experiments if name in named]


def _tables(plan: Planner, experiments: list[str], whole: bool) -> str:
    shown = [
        (plan.view(name), [plan.cell(*cell).scores for cell in plan.cells(name)])
        for name in experiments
    ]
    with worker(plan.root) as process:  # which has imported the tables' libraries already
        return process.call(
            "eulac.benchmark.reports.closing:closing_text", plan.folder, shown, whole
        )


def early_message(plan: Planner, targets: Collection[str], finished: str) -> str:
    """The first experiment's table, where the run goes on to others."""
    asked = _asked_for(plan, targets)
    if len(asked) < 2 or finished != asked[0]:
        return ""
    return f"{_tables(plan, [finished], False)}, and the run goes on.\n\n"


def _collect_finished(plan: Planner) -> None:
    """After a part of a run, ``trials.csv`` holds every experiment that is up to date."""
    finished = []
    for name in plan.config.experiments:
        with suppress(ConfigError):  # this run's narrowing leaves it nothing
            if plan.has_been_run(name) and plan.present(name).is_current:
                finished.append(name)
    if finished and not (job := plan.collect(*finished)).is_current:
        perform(job)


def finish(plan: Planner, targets: Collection[str]) -> str:
    """Returns the closing message."""
    if "redraw" in targets:
        return "Tables, figures and report.html are in results/redrawn/"
    if "publish" in targets:
        verb = "were merged into" if plan.config.merge else "replaced all of those in"
        return f"The trials of {plan.folder}/ {verb} results/paper/"
    if not _is_whole(targets):
        _collect_finished(plan)
    text, only = (
        _tables(plan, _asked_for(plan, targets), _is_whole(targets)),
        plan.config.only_methods,
    )
    return f"{text}\n{ALONE.format(*only)}" if len(only) == 1 and not plan.config.compare else text
