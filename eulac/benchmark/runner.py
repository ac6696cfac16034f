"""One job: a method on a batch of trials, each watched for time and memory."""

import json
import sys
import time
import warnings
from collections import Counter
from concurrent.futures import wait
from contextlib import suppress
from pathlib import Path

import numpy as np
import psutil
from joblib.externals.loky import ProcessPoolExecutor
from joblib.externals.loky.process_executor import BrokenProcessPool

from . import worker
from .layout import save_arrays
from .trials import Trial, batch_range, list_trials, trial_rows

THREAD_VARIABLES = ("OMP", "OPENBLAS", "MKL", "BLIS", "NUMBA")
TIMEOUTS_IN_A_ROW = 3  # after these, the rest of the batch is given up


class Supervisor:
    """Keeps one worker process for many fits, and replaces it when it has to be stopped."""

    def __init__(self, method: dict, root: str, log: str, threads: int):
        self._method, self._start = method, (root, log)
        self._environment = {f"{name}_NUM_THREADS": str(threads) for name in THREAD_VARIABLES}
        self._pool: ProcessPoolExecutor | None = None

    def run(self, *arguments: object) -> worker.Outcome:
        if self._pool is None:
            self._pool = ProcessPoolExecutor(
                1, initializer=worker.start, initargs=self._start, env=self._environment
            )
        seconds, megabytes = self._method["timeout"], self._method["memory_mb"]
        future, deadline = self._pool.submit(worker.run, *arguments), time.monotonic() + seconds
        outcome = None
        while outcome is None and not wait([future], timeout=0.25).done:
            if time.monotonic() > deadline:
                outcome = worker.failure("timeout", f"no result within the timeout of {seconds} s")
            elif _children_megabytes() > megabytes:
                outcome = worker.failure("error", f"out of memory: over memory_mb ({megabytes})")
        try:
            return outcome or future.result()
        except BrokenProcessPool as error:
            signal = str(error).partition("{")[2].partition("}")[0] or "no exit code"
            outcome = worker.failure("error", f"the process crashed or was killed: {signal}")
            return outcome
        finally:
            if outcome:
                self.stop(kill=True)

    def stop(self, kill: bool = False) -> None:
        if self._pool is not None:
            self._pool.shutdown(kill_workers=kill)
        self._pool = None


def _children_megabytes() -> float:
    with suppress(psutil.Error):  # a process may end while it is being measured
        return sum(p.memory_info().rss for p in psutil.Process().children(recursive=True)) / 1e6
    return 0


def _entry_for(method: dict, trial: Trial, truth: str) -> dict:
    """The method's entry with the arguments that this trial sets."""
    params = dict(method["params"])
    if "theta" in method["given"]:
        # A sample may hold no known row at all, and θ must be positive.
        params["theta"] = max(float(np.load(truth)[f"{trial.split}/theta"]), 1e-6)
    if trial.setting.get("theta_given") is not None:
        params["theta"] = trial.setting["theta_given"]
    if "epochs" in trial.setting:
        params["epochs"] = trial.setting["epochs"]
    return {**method, "params": params}


def run_batch(
    job: dict, batch: str, files: dict, output: str, root: str, log: str, threads: int
) -> None:
    method, protocol, began = job["method"], job["protocol"], time.monotonic()
    X, visible = np.load(files["data"])["X"], np.load(files["splits"])
    shared_folder = str(Path(files["data"]).parents[1] / "shared")
    supervisor, records, arrays, timeouts = Supervisor(method, root, log, threads), {}, {}, 0
    # The pool replaces a worker whose memory has grown, which is harmless here.
    warnings.filterwarnings("ignore", "A worker stopped while some jobs")
    try:
        for trial in list_trials(protocol, batch_range(batch)):
            train, y, test = trial_rows(X, visible, trial)
            if "labels" in method["given"]:
                y = np.load(files["truth"])[f"{trial.split}/y"].astype(int)
            if timeouts < TIMEOUTS_IN_A_ROW:
                entry = _entry_for(method, trial, files["truth"])
                record, found = supervisor.run(
                    entry, trial.seed, (train, y, test), protocol, shared_folder
                )
            else:
                record, found = worker.failure("timeout", "not tried, as the last fits timed out")
            timeouts = timeouts + 1 if record["status"] == "timeout" else 0
            records[trial.name] = record
            arrays.update({f"{trial.name}/{key}": value for key, value in found.items()})
    except BaseException:
        supervisor.stop(kill=True)
        raise
    supervisor.stop()
    save_arrays(output, {"records": json.dumps(records), **arrays})
    statuses = Counter(record["status"] for record in records.values())
    print(
        f"{job['name']} on {protocol['dataset']}, configurations {batch}: "
        f"{', '.join(f'{count} {status}' for status, count in statuses.items())} "
        f"in {time.monotonic() - began:.0f} s",
        file=sys.stderr,
    )
