"""What a run says when it ends."""

from collections.abc import Collection

from ..run.worker import worker
from .planner import Planner


def closing_message(plan: Planner, targets: Collection[str]) -> str:
    if "redraw" in targets:
        return "Tables, figures and report.html are in results/redrawn/"
    if "publish" in targets:
        verb = "were merged into" if plan.config.merge else "replaced all of those in"
        return f"The trials of {plan.folder}/ {verb} results/paper/"
    whole = not targets or bool({"all", "report"} & set(targets))
    named = {name for track in plan.config.tracks if track in targets for name in plan.track(track)}
    named |= set(plan.experiments() if whole else targets)
    shown = [
        (plan.view(name), [plan.cell(*cell).scores for cell in plan.cells(name)])
        for name in plan.config.experiments
        if name in named
    ]
    with worker(plan.root) as process:  # which has imported the tables' libraries already
        return process.call(
            "eulac.benchmark.reports.closing:closing_text", plan.folder, shown, whole
        )
