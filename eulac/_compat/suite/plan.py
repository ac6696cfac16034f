"""The configuration and the plan, as the copied rules use them: dictionaries and JSON."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from ...benchmark.config import Config, load_config
from ...benchmark.keys import canonical
from ...benchmark.paths import slug
from ...benchmark.plan import Planner
from ...benchmark.plan.jobs import Job


class Resolved(dict):
    def __init__(self, config: Config):
        super().__init__(config.model_dump(by_alias=True, exclude_none=True))
        self.typed = config


def resolve(raw: dict[str, Any], schema_file: Path) -> Resolved:
    """The copied schema is not read, so that such a suite can use later keys too."""
    return Resolved(load_config(raw))


def _plain(job: Job) -> dict[str, Any]:
    """Without the suite's place, as Snakemake reruns a job whose text changes."""
    return TypeAdapter(type(job)).dump_python(replace(job, root=Path()))


class Plan:
    def __init__(self, config: Resolved, root: Path):
        self.config, self.planner = config, Planner(config.typed, root)
        self.dataset_of = {slug(name): name for name in config["datasets"]}
        self.method_of = {slug(name): name for name in config["methods"]}

    def __getattr__(self, name: str) -> Any:
        return getattr(self.planner, name)

    def local_files(self, dataset: str) -> list[str]:
        return [str(file.path) for file in self.planner.config.datasets[dataset].files if file.path]

    def split_batches(self, experiment: str, dataset: str) -> list[str]:
        return self.planner.score(experiment, dataset).batches

    def predictions(self, experiment: str, dataset: str) -> dict[str, list[str]]:
        job = self.planner.score(experiment, dataset)
        return {each.method: each.paths(job.cell) for each in job.stored}

    def score_file(self, experiment: str, dataset: str) -> str:
        return self.planner.cell(experiment, dataset).scores

    def source(self, module: str) -> str:
        return self.planner.reporting_source()

    def prepare_job(self, dataset: str) -> str:
        return canonical(_plain(self.planner.prepare(dataset)))

    def protocol(self, experiment: str, dataset: str) -> dict[str, Any]:
        return _plain(self.planner.split(experiment, dataset, ""))

    def fit_job(self, experiment: str, dataset: str, method: str) -> str:
        return canonical(_plain(self.planner.fit(experiment, dataset, method, "")))

    def score_job(self, experiment: str, dataset: str) -> str:
        return canonical(_plain(self.planner.score(experiment, dataset)))

    def view(self, experiment: str) -> dict[str, Any]:
        return self.planner.view(experiment).model_dump()

    def run_record(self) -> str:
        return canonical(self.planner.collect().run)
