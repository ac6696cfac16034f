"""Dividing a method's trials into jobs, and what such a job asks of a cluster."""

import math
from pathlib import Path

from ..config import Method
from ..splits.trials import Protocol, batch_range

MOST_FITS = 100
USUAL_SECONDS = 6000  # a job of slow fits holds fewer, so that a kill loses little
START_MINUTES = 5


def _fits_per_configuration(protocol: Protocol) -> int:
    return protocol.samples * math.prod(map(len, protocol.vary.values()))


def divide(method: Method, protocol: Protocol, configurations: int, folder: Path) -> list[str]:
    """Ranges of configurations. Those in ``folder`` stay, so that one more refits nothing."""
    fits = min(MOST_FITS, int(USUAL_SECONDS / method.usual_seconds))
    # A method that declares several threads is heavy enough for a job per configuration.
    alone = method.external or method.threads > 1
    size = 1 if alone else max(1, fits // _fits_per_configuration(protocol))
    stored = [] if method.external else sorted(folder.glob("[0-9]*.npz"))
    stops = {batch.start: batch.stop for batch in (batch_range(path.stem) for path in stored)}
    first, batches = 0, []
    while first < configurations:
        later = (start for start in stops if start > first)
        stop = stops.get(first) or min(first + size, configurations, *later)
        batches.append(f"{first}-{stop - 1}")
        first = stop
    return batches


def minutes(method: Method, protocol: Protocol, batch: str) -> int:
    """Enough for one fit that runs into the timeout, and the others at their usual pace."""
    fits = len(batch_range(batch)) * _fits_per_configuration(protocol)
    return START_MINUTES + math.ceil((method.timeout + (fits - 1) * method.usual_seconds) / 60)
