"""Before any job starts: refusing a wrong argument, and naming what cannot be imported."""

import os
import sys
from typing import Any

from ..config import ConfigError
from ..keys import canonical
from ..run.worker import StoppedError, Worker, worker
from ..splits.trials import PARAMETER
from .planner import Planner

SECONDS = 120
ARGUMENTS = "eulac.benchmark.run.arguments"


class Checker:
    """Imports are slow and may crash, so a worker does them, and only for what is to be fitted."""

    def __init__(self, plan: Planner):
        self._plan = plan
        self._taken: dict[str, set[str]] = {}
        self._import_failures: dict[str, str | None] = {}
        self._named: set[str] = set()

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

    def _ask(self, process: Worker, function: str, *arguments: Any) -> Any:
        return process.call(f"{ARGUMENTS}:{function}", *arguments, log=os.devnull, seconds=SECONDS)

    def _can_import(self, process: Worker, method: str) -> bool:
        """One that cannot costs only its own jobs, unless the run is for such methods alone."""
        config, failures = self._plan.config, self._import_failures
        if method not in failures:
            reason = self._ask(process, "import_failure", config.methods[method].recipe)
            failures[method], chosen = reason, config.compare or config.only_methods
            if reason and (config.strict or (chosen and all(map(failures.get, chosen)))):
                raise ConfigError(f"methods.{method}: {reason}")
            if reason:
                print(f"Method {method} is unavailable: {reason}", file=sys.stderr)
        return not failures[method]

    def _keys_taken(self, process: Worker, method: str, varied: dict[str, list[Any]]) -> set[str]:
        if (key := canonical([method, varied])) not in self._taken:
            self._taken[key], recipe = set(varied), self._plan.config.methods[method].recipe
            try:
                if self._can_import(process, method):
                    self._taken[key] = self._ask(process, "check", method, recipe, varied)
            except StoppedError:  # its fits will record the crash
                pass
            except ValueError as error:
                raise ConfigError(str(error)) from None
        return self._taken[key]

    def name_unpublished(self, experiment: str) -> None:
        if experiment not in self._named and (names := self._plan.unpublished(experiment)):
            text = f"Left out of {experiment}, with no published trials: {', '.join(names)}"
            print(text, file=sys.stderr)
        self._named.add(experiment)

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
