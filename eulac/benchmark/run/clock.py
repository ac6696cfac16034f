"""The time that a fit is charged."""

import os
import time

from numba.core import event


class _Compiling(event.Listener):
    """Compiling happens once after an installation, and would count against whoever came first."""

    seconds, _began, _depth = 0.0, 0.0, 0

    def on_start(self, _: event.Event) -> None:
        if not self._depth:
            self._began = time.process_time()
        self._depth += 1

    def on_end(self, _: event.Event) -> None:
        self._depth -= 1
        if not self._depth:
            self.seconds += time.process_time() - self._began


event.register("numba:compiler_lock", _compiling := _Compiling())


def processor_seconds() -> float:
    """Unlike the clock on the wall, this does not count other jobs on a busy machine."""
    times = os.times()
    return time.process_time() + times.children_user + times.children_system - _compiling.seconds
