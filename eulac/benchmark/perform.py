"""Running a job, and storing its digest with its result."""

from .._tables.atomic import write_text
from .plan.jobs import FitJob, Job
from .run.fits import fit
from .run.worker import worker


def perform(job: Job, threads: int = 1) -> None:
    """A ``ValueError`` says what is wrong with the user's input."""
    job.receipt.unlink(missing_ok=True)  # a kill must not leave the old digest on a new result
    if isinstance(job, FitJob):
        if not fit(job, threads):  # which watches a worker of its own
            return
    else:
        with worker(job.root, threads) as process:
            process.call(job.function, job)
    write_text(job.receipt, job.digest)
