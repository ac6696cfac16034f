"""Adding a batch, or scanning one again, while other commands use the same monitor."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from .._scan.outputs import Outputs
from .._scan.scanning import doubts_among, messages, noting
from .._store.database import FILE, transaction
from .._store.model import Model
from . import reporting, rows, scanning
from .exporting import Refit
from .history import History, opened
from .result import MonitorResult, as_stored
from .scanning import Arrival, Job


class OvertakenError(Exception):
    """Another scan was stored during this one's fit, which knew nothing of its groups."""


def add(
    folder: Path,
    data: Any,
    vectors: Any,
    name: str | None,
    embedders: Sequence[str],
    fail_above: float | None,
    outputs: Outputs,
) -> MonitorResult:
    with opened(folder) as history:
        settings = history.settings
    outputs.check_paths([data, vectors, folder / FILE])
    encoder = settings.first_encoder()
    for embedder in embedders:
        encoder.use_embedder(embedder)
    settings.encoder = encoder.state()
    with noting() as caught:
        arrival = scanning.read(settings, data, vectors, name)
    if embedders:
        with transaction(folder, writes=True) as db:
            db.execute("UPDATE monitor SET settings = ?", [settings.write()])
    while True:
        with suppress(OvertakenError):
            return _scanned(folder, arrival, None, caught, fail_above, outputs)


def again(folder: Path, batch: Any, fail_above: float | None, outputs: Outputs) -> MonitorResult:
    outputs.check_paths([folder / FILE])
    while True:
        with opened(folder) as history:
            arrival = scanning.reread(history, number := history.batch(batch))
        with suppress(OvertakenError):
            return _scanned(folder, arrival, number, [], fail_above, outputs)


def _scanned(
    folder: Path,
    arrival: Arrival,
    batch: int | None,
    earlier: list,
    fail_above: float | None,
    outputs: Outputs,
) -> MonitorResult:
    with opened(folder) as history:
        digest = rows.digest(arrival.hashes)
        same = [at for at in history.batches if history.sources[at].digest == digest]
        if is_repeat := bool(same) and batch is None:
            _check_order(history, same[0], arrival, outputs)
        number = history.batch(batch or same[0]) if batch or same else history.last_number + 1
        job = Job(history, folder, arrival, number)
    outputs.check_contents(job.gathered)
    with noting() as caught:
        job.fit()
        job.track(doubts_among([*earlier, *caught]))
    with opened(folder, writes=not is_repeat) as history:
        if history.scans != job.scans:
            raise OvertakenError
        if not is_repeat:
            with noting() as late:
                job.store(history, messages([*earlier, *caught]))
            caught += late
        history = History(history.db)
        found = reporting.findings(history, folder, number, fail_above)
        order = _places(arrival.hashes, history.arrays(number)["hashes"])
        fitted = as_stored(history, number, job.fitted, job.answers, order)
    found.repeated = is_repeat
    result = MonitorResult(found, fitted, lambda: model(folder, number))
    with noting() as late:
        outputs.write(result)
    result.warnings = messages([*earlier, *caught, *late])
    return result


def _places(hashes: np.ndarray, stored: np.ndarray) -> np.ndarray:
    """Where each row is stored. A batch that comes again may have been sorted."""
    places = np.empty(len(hashes), int)
    places[np.argsort(hashes, kind="stable")] = np.argsort(stored, kind="stable")
    return places


def _check_order(history: History, batch: int, arrival: Arrival, outputs: Outputs) -> None:
    if outputs.audit and (history.arrays(batch)["hashes"] != arrival.hashes).any():
        raise ValueError(
            f"{arrival.source.name} has the rows of batch {batch} in another order, and an audit "
            f"goes by their places. Draw it with `eulac monitor scan DIR {batch} --audit N`."
        )


def model(folder: Path, batch: int | None) -> Model:
    with opened(folder) as history:
        refit = Refit(history, folder, history.batch(batch))
    return refit.model()
