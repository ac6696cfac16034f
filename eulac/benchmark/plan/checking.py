"""Refusing a wrong class, argument or value before any job starts."""

import os
from typing import Any

from ..config import ConfigError
from ..keys import canonical
from ..run.worker import StoppedError, Worker, worker
from ..splits.trials import PARAMETER
from .planner import Planner

SECONDS = 120


class Checker:
    """Imports are slow and may crash, so a worker does them, and only for what is to be fitted."""

    def __init__(self, plan: Planner):
        self._plan = plan
        self._taken: dict[str, set[str]] = {}

    def _pending(self, experiment: str, dataset: str) -> list[str]:
        plan = self._plan
        return [
            each.method
            for each in plan.score(experiment, dataset).stored
            if not each.external
            and not all(
                plan.fit(experiment, dataset, each.method, b).is_current for b in each.batches
            )
        ]

    def _keys_taken(self, process: Worker, method: str, varied: dict[str, list[Any]]) -> set[str]:
        if (key := canonical([method, varied])) not in self._taken:
            arguments = method, self._plan.config.methods[method].recipe, varied
            try:
                self._taken[key] = process.call(
                    "eulac.benchmark.run.arguments:check",
                    *arguments,
                    log=os.devnull,
                    seconds=SECONDS,
                )
            except StoppedError:  # its fits will record the crash
                self._taken[key] = set(varied)
            except ValueError as error:
                raise ConfigError(str(error)) from None
        return self._taken[key]

    def check(self, cells: list[tuple[str, str]]) -> None:
        plan, entries = self._plan, self._plan.config.methods
        with worker(plan.root) as ours, worker(plan.root, shared=False) as theirs:
            for experiment, dataset in cells:
                plan.check(experiment, dataset)
                vary = plan.config.experiments[experiment].vary
                varied = {key: values for key, values in vary.items() if key.startswith(PARAMETER)}
                if not (methods := self._pending(experiment, dataset)):
                    continue
                if varied:
                    methods = [m for m in plan.usual_methods(experiment) if not entries[m].external]
                taken = (
                    self._keys_taken(ours if plan.is_ours(m) else theirs, m, varied)
                    for m in methods
                )
                for key in set(varied).difference(*taken):
                    raise ConfigError(f"experiments.{experiment}.vary: no method takes {key}")
