"""The functions that the copied scripts import. Each script is a process, so imports are late."""

import pkgutil
from collections.abc import Collection
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from ...benchmark.keys import canonical as canonical
from ...benchmark.paths import slug as slug
from ...benchmark.plan import closing, jobs
from ...benchmark.reports import files
from ...benchmark.reports.settings import View
from .plan import Plan


def _run(kind: type[jobs.Job], fields: dict[str, Any], *arguments: Any) -> None:
    pkgutil.resolve_name(kind.function)(TypeAdapter(kind).validate_python(fields), *arguments)


def prepare(job: dict[str, Any], output: str) -> None:
    _run(jobs.PrepareJob, job)


def write_splits(job: dict[str, Any], batch: str, *paths: str) -> None:
    _run(jobs.SplitJob, job | {"batch": batch})


def export(job: dict[str, Any], configuration: int, *paths: str) -> None:
    _run(jobs.ExportJob, job | {"batch": f"{configuration}-{configuration}"})


def run_batch(
    job: dict[str, Any], batch: str, files: dict, output: str, root: str, log: str, threads: int
) -> None:
    _run(jobs.FitJob, job | {"batch": batch, "root": root}, threads)


def score(job: dict[str, Any], files: dict, output: str) -> None:
    _run(jobs.ScoreJob, job)


def output_files(view: dict[str, Any], folder: str | Path) -> list[str]:
    return files.output_files(View.model_validate(view), folder)


def present_scores(view: dict[str, Any], scores: list[str], folder: str, strict: bool) -> None:
    from ...benchmark.reports import present

    present.present_scores(View.model_validate(view), scores, folder, strict)


def closing_message(plan: Plan, targets: Collection[str]) -> str:
    return closing.closing_message(plan.planner, targets)
