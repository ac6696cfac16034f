"""One job: a method on a batch of trials, each watched for time and memory."""

from __future__ import annotations

import sys
import time
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

from ..splits.trials import Trial, batch_range
from .outcome import Outcome, save_outcomes
from .worker import StoppedError, TimedOutError, Worker, worker

if TYPE_CHECKING:
    from ..plan.jobs import FitJob

TIMEOUTS_IN_A_ROW = 3  # after these, the rest of the batch is given up
TRIAL = "eulac.benchmark.run.trial"


def _supervised(process: Worker, job: FitJob, trial: Trial) -> Outcome:
    try:
        process.call(f"{TRIAL}:ready")  # starting a worker is not charged to the timeout
        return process.call(
            f"{TRIAL}:fit_stored_trial",
            job,
            trial,
            log=job.log,
            seconds=job.recipe.timeout,
            megabytes=job.recipe.memory_mb,
        )
    except StoppedError as error:
        return Outcome.failure(
            "timeout" if isinstance(error, TimedOutError) else "error", str(error)
        )


def fit(job: FitJob, threads: int) -> None:
    outcomes, timeouts, began = {}, 0, time.monotonic()
    Path(job.log).parent.mkdir(parents=True, exist_ok=True)
    with worker(job.root, threads, shared=job.shares_worker) as process:
        for trial in job.protocol.trials(batch_range(job.batch)):
            if timeouts < TIMEOUTS_IN_A_ROW:
                outcome = _supervised(process, job, trial)
            else:
                outcome = Outcome.failure("timeout", "not tried, as the last fits timed out")
            timeouts = timeouts + 1 if outcome.record["status"] == "timeout" else 0
            outcome.record["digest"] = job.digest
            outcomes[trial.name] = outcome
    save_outcomes(job.output, outcomes)
    statuses = Counter(outcome.record["status"] for outcome in outcomes.values())
    print(
        f"{job.method} on {job.protocol.dataset}, configurations {job.batch}: "
        f"{', '.join(f'{count} {status}' for status, count in statuses.items())} "
        f"in {time.monotonic() - began:.0f} s",
        file=sys.stderr,
    )
