"""One job: a method on a batch of trials, each watched for time and memory."""

from __future__ import annotations

import sys
import time
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ..splits.trials import Trial, batch_range
from .outcome import Outcome, refusal, save_outcomes
from .worker import KilledError, StoppedError, TimedOutError, Worker, worker

if TYPE_CHECKING:
    from ..plan.jobs import FitJob

TIMEOUTS_IN_A_ROW = 3  # after these, the rest of the batch is given up
TRIAL = "eulac.benchmark.run.trial"


def _supervised(process: Worker, job: FitJob, trial: Trial) -> Outcome:
    with np.load(job.cell.visible(job.batch)) as splits:
        if refused := refusal(splits, trial.split):
            return refused
    process.call(f"{TRIAL}:ready")  # starting a worker is not charged to the timeout
    return process.call(
        f"{TRIAL}:fit_stored_trial",
        job,
        trial,
        log=job.log,
        seconds=job.recipe.timeout,
        megabytes=job.recipe.memory_mb,
    )


def fit(job: FitJob, threads: int) -> bool:
    """Whether the result is final. It is not if a fit was killed from outside."""
    outcomes, timeouts, is_final, began = {}, 0, True, time.monotonic()
    Path(job.log).parent.mkdir(parents=True, exist_ok=True)
    with worker(job.root, threads, shared=job.shares_worker) as process:
        for trial in job.protocol.trials(batch_range(job.batch)):
            try:
                if timeouts >= TIMEOUTS_IN_A_ROW:
                    raise TimedOutError("not tried, as the last fits timed out")
                outcome = _supervised(process, job, trial)
            except TimedOutError as error:
                outcome = Outcome.failure("timeout", str(error))
            except KilledError as error:
                outcome = Outcome.failure("error", f"{error}; the next run fits it again")
                is_final = False
            except StoppedError as error:
                outcome = Outcome.failure("error", str(error))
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
    return is_final
