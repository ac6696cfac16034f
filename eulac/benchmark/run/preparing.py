"""The job that turns a data set's files into arrays."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..data.dataset import UnreadableError
from ..data.prepare import prepare

if TYPE_CHECKING:
    from ..plan.jobs import PrepareJob


def prepare_dataset(job: PrepareJob) -> None:
    try:
        prepare(job.entry).save(job.output)
    except UnreadableError as error:  # its trials get a status, and the other data sets go on
        error.save(job.output)
