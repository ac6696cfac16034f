"""A stored run, as today's config shows it."""

from collections.abc import Sequence

from ..results.store import Run
from .settings import View
from .shown import trials_of


def _lacking(run: Run, view: View) -> list[str]:
    fits = trials_of(run.trials, view).reindex(columns=view.metric_names)
    return [
        f"{view.name}: no stored trial has {name}; run the experiment to score it."
        for name in view.metric_names
        if fits[name].isna().all()
    ]


def restyled(run: Run, wanted: Sequence[View], keep_others: bool) -> tuple[Run, list[str]]:
    """With the ``wanted`` views as far as it has their trials, and what could not be followed."""
    stored = {view["name"]: View.model_validate(view) for view in run.provenance.views}
    views, warnings = [], []
    for view in wanted:
        old = stored.pop(view.name, None)
        if old and (view.vary, view.extends) != (old.vary, old.extends):
            warnings.append(f"{view.name}: its trials are not the config's, so it is as stored.")
            views.append(old)
        elif len(trials := trials_of(run.trials, view)):
            changes: dict = {
                f"{key}s": [name for name in getattr(view, f"{key}s") if name in set(trials[key])]
                for key in ("method", "dataset")
            }
            # What a method was given is a fact about its trials.
            changes["given"] = view.given | (old.given if old else {})
            views.append(view.model_copy(update=changes))
            warnings += _lacking(run, views[-1])
    views += stored.values() if keep_others else []
    if not views:
        raise ValueError("The published run has no trial of the experiments that were asked for.")
    record = run.provenance.model_copy(update={"views": [view.model_dump() for view in views]})
    return Run(run.trials, record), warnings
