"""Leaving in good order when the process is told to stop."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

STOPS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


@contextmanager
def exiting_on_signals() -> Iterator[None]:
    """Python would end at once, and leave partial outputs and copies of the user's rows behind."""
    in_main = threading.current_thread() is threading.main_thread()
    taken = [stop for stop in STOPS if in_main and signal.getsignal(stop) == signal.SIG_DFL]
    for stop in taken:
        signal.signal(stop, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        for stop in taken:
            signal.signal(stop, signal.SIG_DFL)
