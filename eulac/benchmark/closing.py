"""What a run says when it ends."""

from collections.abc import Collection

from .plan import Plan
from .store import read_trials, trials_of
from .tables import comparison, failure_notes


def closing_message(plan: Plan, targets: Collection[str]) -> str:
    if "redraw" in targets:
        return "Tables, figures and report.html are in results/redrawn/"
    if "publish" in targets:
        return f"Copied {plan.folder}/ to results/paper/"
    whole = not targets or bool({"all", "report"} & set(targets))
    named = [name for name in plan.config["experiments"] if name in targets]
    lines: list[str] = []
    for experiment in plan.experiments() if whole else named:
        view = plan.view(experiment)
        files = [plan.score_file(*cell) for cell in plan.cells(experiment)]
        trials = trials_of(read_trials(files), view)
        if view["show"] == "table":
            lines += ["", f"{experiment}: {comparison(trials, view)[1].text()}"]
        else:
            lines += [f"{experiment}: {note}" for note in failure_notes(trials)]
    where = f"Results are in {plan.folder}/" + ("; start with report.html" if whole else "")
    return "\n".join([*lines, "", where])
