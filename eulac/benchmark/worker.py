"""What runs inside a method's own process, where a crash or a hang harms nothing else."""

import os
import sys
import traceback

import numpy as np

from .._core import reuse
from .._core.exceptions import DeclinedError
from .methods import build, fit_and_predict
from .shared_work import SharedWork
from .splits import scale_to_unit

Outcome = tuple[dict, dict[str, np.ndarray]]  # a record for trials.csv, and arrays to score


def failure(status: str, reason: str) -> Outcome:
    return {"status": status, "reason": " ".join(reason.split())[:500]}, {}


def start(root: str, log: str) -> None:
    """Make the suite's folder importable, and send all output to the job's log."""
    sys.path.insert(0, root)
    descriptor = os.open(log, os.O_WRONLY | os.O_APPEND | os.O_CREAT)
    for stream in (1, 2):
        os.dup2(descriptor, stream)


def run(entry: dict, seed: int, rows: tuple, protocol: dict, shared_folder: str) -> Outcome:
    shared, (train, y, test) = SharedWork(shared_folder), rows
    if protocol["scale"]:  # here, as bytes cross to this process faster than floats
        train, test = scale_to_unit(train, test)
    reuse.cache.set(shared)
    try:
        model = build(entry, seed)
        began = shared.clock()
        figures, arrays = fit_and_predict(model, train, y, test, protocol["keep_scores"])
    except DeclinedError as error:
        return failure("declined", str(error))
    except (Exception, SystemExit) as error:
        traceback.print_exc()
        return failure("error", f"{type(error).__name__}: {error}")
    return {"status": "ok", "fit_seconds": shared.clock() - began, **figures}, arrays
