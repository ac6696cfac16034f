"""The jobs that turn scores into tables, figures, ``trials.csv`` and the report."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from ..reports.page import write_report
from ..reports.present import present_scores
from ..results import store

if TYPE_CHECKING:
    from ..plan.jobs import CollectJob, PresentJob, ReportJob


def present(job: PresentJob) -> None:
    present_scores(job.view, job.inputs, job.folder, job.strict)


def collect(job: CollectJob) -> None:
    store.collect(job.inputs, job.run, job.output, f"{job.folder}/provenance.json", job.borrowed)


def report(job: ReportJob) -> None:
    write_report(Path(job.folder))
