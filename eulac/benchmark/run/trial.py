"""One method on one trial, in this process."""

from __future__ import annotations

import json
import pkgutil
import traceback
import warnings
from collections.abc import Callable
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np

from ..._core import reuse
from ..._core.exceptions import DeclinedError
from ..._core.seeds import seed_global_generators
from ..._core.unwrap import attribute
from ...toolkit._builder import build
from ...toolkit._names import import_entries
from ...toolkit._outputs import checked_fit, outputs, scoring_once
from ..data.dataset import Dataset
from ..results.machine import processor
from ..splits.drawing import Secret, Visible, features, table_rows
from ..splits.trials import Protocol, Trial
from .arguments import varied_arguments
from .clock import processor_seconds
from .method import TUNER, Recipe, given_arguments
from .outcome import Outcome
from .outputs import further_outputs, training_novelty
from .shared_work import SharedWork

if TYPE_CHECKING:
    from ..plan.jobs import FitJob


def fit_trial(
    recipe: Recipe,
    protocol: Protocol,
    trial: Trial,
    data: Dataset,
    split: tuple[Visible, Secret],
    clock: Callable[[], float] = processor_seconds,
) -> Outcome:
    """Whatever the method raises passes through."""
    visible, secret = split
    if recipe.input == "table":
        train, test = table_rows(data, trial, visible)
    else:
        train, test = features(data, protocol, trial, visible)
    y = (secret.y if "labels" in recipe.given else visible.y).astype(int)
    arguments = given_arguments(recipe, *split) | varied_arguments(recipe, trial.setting)
    import_entries(recipe.entry(**arguments))  # which is not charged to the fit, and may draw
    seed_global_generators(trial.seed)
    model = build(recipe.entry(**arguments), trial.seed)
    began, chosen = clock(), {}
    if recipe.tune:
        chosen = pkgutil.resolve_name(TUNER)(
            recipe.entry(**arguments), recipe.tune, train, y, trial.seed
        )
        model = build(recipe.entry(**arguments | chosen), trial.seed)
    checked_fit(model, train, y)
    with scoring_once(model):
        figures, arrays = outputs(model, y, test, protocol.keep_scores)
        record: dict[str, Any] = {"status": "ok", "fit_seconds": clock() - began, **figures}
        more_figures, more_arrays = further_outputs(model, y, test)
    if np.array_equal(visible.test, visible.train[visible.y < 0]):
        more_arrays |= training_novelty(model, visible.y)
    if chosen := chosen | attribute(model, "best_params_", {}):
        record["chosen"] = json.dumps(chosen, sort_keys=True, default=str)
    return Outcome(record | more_figures, arrays | more_arrays)


@lru_cache(maxsize=1)
def _dataset(path: str, digest: str) -> Dataset:
    return Dataset.load(path)


def fit_stored_trial(job: FitJob, trial: Trial) -> Outcome:
    """What a worker does for each trial of a job."""
    with np.load(job.cell.visible(job.batch)) as shown, np.load(job.cell.truth(job.batch)) as truth:
        split = Visible.read(shown, trial), Secret.read(truth, trial)
    data, shared = (
        _dataset(job.cell.data, job.digest),
        SharedWork(f"{job.cell.work}/shared", job.root),
    )
    token = reuse.cache.set(shared)
    try:
        with warnings.catch_warnings(record=True) as caught:
            outcome = fit_trial(job.recipe, job.protocol, trial, data, split, shared.clock)
    except DeclinedError as error:
        outcome = Outcome.failure("declined", str(error))
    except (Exception, SystemExit) as error:
        traceback.print_exc()
        outcome = Outcome.failure("error", f"{type(error).__name__}: {error}")
    finally:
        reuse.cache.reset(token)
    outcome.record["processor"] = processor() if "fit_seconds" in outcome.record else ""
    for text in dict.fromkeys(f"{each.category.__name__}: {each.message}" for each in caught):
        print(f"{trial.name}: {text}")
    if caught:
        outcome.record["warnings"] = " ".join(sorted({each.category.__name__ for each in caught}))
    return outcome


def ready() -> None:
    """Returns once this module has been imported."""
