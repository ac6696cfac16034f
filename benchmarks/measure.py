"""Time and peak memory of a function or a command."""

import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

import psutil
from joblib.externals.loky import ProcessPoolExecutor

ROOT = Path(__file__).parents[1]
CAP = 2000  # megabytes


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float  # the peak of resident memory

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.megabytes:.0f} MB"


@dataclass(frozen=True)
class Ended:
    cost: Cost
    status: int
    output: str
    errors: str

    def checked(self) -> "Ended":
        if self.status:
            raise CommandError(f"exit code {self.status} after {self.cost}: {self.errors[-500:]}")
        return self


class CommandError(Exception):
    pass


@contextmanager
def _watching(process: psutil.Process, cap: float = float("inf")) -> Iterator[list[float]]:
    """A growing list of the process's resident megabytes. Above the cap it is killed."""
    seen, done = [process.memory_info().rss / 1e6], threading.Event()

    def watch() -> None:
        with suppress(psutil.Error):
            while not done.wait(0.02):
                seen.append(process.memory_info().rss / 1e6)
                if seen[-1] > cap:
                    process.kill()

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield seen
    finally:
        done.set()


@dataclass(frozen=True)
class Bench:
    """How to measure, and where a part may keep its files."""

    folder: Path
    cpu: bool = False  # processor time, which other jobs disturb less than the clock on the wall
    shrink: int = 1
    old: Path | None = None
    trials: int = 1

    def seconds(self, work: Callable[[], Any], repeats: int = 1) -> float:
        """The fastest of some runs."""
        clock, times = time.process_time if self.cpu else time.perf_counter, []
        for _ in range(repeats):
            start = clock()
            work()
            times.append(clock() - start)
        return min(times)

    def _fit(self, model: Any, make: Callable[[], tuple]) -> tuple[Cost, float, Any]:
        X, y = make()[:2]
        with _watching(psutil.Process()) as seen:
            seconds = self.seconds(lambda: model.fit(X, y))
        return Cost(seconds, max(seen)), max(seen) - seen[0], model

    def fit(self, model: Any, make: Callable[[], tuple]) -> tuple[Cost, float, Any]:
        """In a fresh process: the cost, the megabytes beyond the input, and the fitted model."""
        with ProcessPoolExecutor(1) as pool:
            return pool.submit(self._fit, model, make).result()

    def _children_clock(self) -> float:
        times = os.times()
        return times.children_user + times.children_system if self.cpu else time.perf_counter()

    def python(self, *arguments: Any, checkout: Path = ROOT, cap: float = float("inf")) -> Ended:
        """Run an interpreter on a checkout's code, in the folder. Its start counts."""
        command, start = [sys.executable, *map(str, arguments)], self._children_clock()
        environment = os.environ | {"PYTHONPATH": str(checkout), "PYTHONUTF8": "1"}
        with (
            TemporaryFile("w+", encoding="utf-8") as output,
            TemporaryFile("w+", encoding="utf-8") as errors,
            subprocess.Popen(
                command, stdout=output, stderr=errors, cwd=self.folder, env=environment
            ) as process,
            _watching(psutil.Process(process.pid), cap) as seen,
        ):
            status, cost = process.wait(), Cost(self._children_clock() - start, max(seen))
            output.seek(0)
            errors.seek(0)
            return Ended(cost, status, output.read(), errors.read())

    def eulac(self, *arguments: Any) -> Ended:
        """Run the command, and kill it at the cap."""
        return self.python("-m", "eulac", *arguments, cap=CAP)


def verdict(is_met: bool, target: str) -> str:
    return f"[{'met' if is_met else 'MISSED'}: {target}]"
