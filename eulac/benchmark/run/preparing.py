"""The job that turns a data set's files into arrays."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..data.prepare import prepare

if TYPE_CHECKING:
    from ..plan.jobs import PrepareJob


def prepare_dataset(job: PrepareJob) -> None:
    prepare(job.entry).save(job.output)
