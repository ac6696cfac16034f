"""Processes that do the jobs' work, where a crash or a hang harms nothing else.

Starting one takes seconds, most of it imports, so an idle one is kept for the next job.
"""

import atexit
import gc
import multiprocessing
import os
import pkgutil
import signal
import sys
import time
import traceback
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

import psutil
from joblib.externals.loky import get_reusable_executor
from joblib.externals.loky.backend import get_context

THREAD_VARIABLES = ("OMP", "OPENBLAS", "MKL", "BLIS", "NUMBA")
# glibc then reuses the memory of freed arrays, which saves a small fit a tenth of its time.
ALLOCATOR = {"MALLOC_MMAP_THRESHOLD_": str(2**25), "MALLOC_TRIM_THRESHOLD_": str(2**27)}
LIGHT_MEGABYTES = 600  # a heavier worker is not kept, as its memory would count against a method
LEAVING_SECONDS = 5
KEPT_LOG_BYTES = 200_000  # at each end
# These ask a whole run to end, and say nothing about the method.
ENDING = {"SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGUSR1", "SIGUSR2", "SIGXCPU"}


class StoppedError(Exception):
    """The worker is gone: it crashed, or passed a limit. The next call starts another."""


class TimedOutError(StoppedError):
    pass


class KilledError(StoppedError):
    """From outside: by a person, a scheduler, or a system that is short of memory."""


def _serve(connection: Connection, root: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # so that Ctrl-C is not taken for a failed fit
    sys.path.insert(0, root)
    terminal = [os.dup(1), os.dup(2)]
    with suppress(EOFError, ConnectionError):
        while True:
            function, arguments, log = connection.recv()
            file = log and os.open(log, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o666)
            for stream, usual in enumerate(terminal, 1):
                os.dup2(file or usual, stream)
            if file:
                os.close(file)
            answer: tuple[Any, Exception | None]
            try:
                answer = pkgutil.resolve_name(function)(*arguments), None
            except (ValueError, SystemExit) as error:  # says what is wrong with the user's input
                answer = None, ValueError(str(error).removeprefix("Error: "))
            except Exception:
                answer = None, RuntimeError(traceback.format_exc())
            sys.stdout.flush()
            connection.send(answer)
    if multiprocessing.active_children():  # joblib keeps its processes, and leaving waits for them
        get_reusable_executor(1).shutdown()
    gc.freeze()  # or leaving takes half a second


def _trim(log: str | None) -> None:
    """Keep the start and the end of a long log. The worker appends, so it can write on."""
    if log and os.path.isfile(log) and os.path.getsize(log) > 3 * KEPT_LOG_BYTES:
        with open(log, "r+b") as file:
            file.seek(-KEPT_LOG_BYTES, os.SEEK_END)
            end = file.read(KEPT_LOG_BYTES)
            file.seek(KEPT_LOG_BYTES)
            file.write(b"\n[The middle of this log was dropped.]\n" + end)
            file.truncate()


def _megabytes(processes: list[psutil.Process]) -> float:
    total = 0
    for process in processes:
        with suppress(psutil.Error):  # it may have ended
            total += process.memory_info().rss
    return total / 1e6


class Worker:
    def __init__(self, root: Path, threads: int):
        self._root, self._threads = root, threads
        self._process: Any = None

    def _start(self) -> None:
        context = get_context("loky")  # which neither forks nor imports the main script again
        self._connection, theirs = context.Pipe()
        limits = {f"{name}_NUM_THREADS": str(self._threads) for name in THREAD_VARIABLES}
        limits["LOKY_MAX_CPU_COUNT"] = str(self._threads)  # what n_jobs=-1 comes to
        limits["PYTHONHASHSEED"] = "0"  # the order of a set of strings is a global draw too
        settings = limits | {name: os.environ.get(name, usual) for name, usual in ALLOCATOR.items()}
        self._process = context.Process(target=_serve, args=(theirs, str(self._root)), env=settings)
        self._process.start()
        theirs.close()
        atexit.register(self.stop)

    def _family(self) -> list[psutil.Process]:
        with suppress(psutil.Error):
            parent = psutil.Process(self._process.pid)
            return [*parent.children(recursive=True), parent]
        return []

    @property
    def is_light(self) -> bool:
        return self._process is not None and _megabytes(self._family()) < LIGHT_MEGABYTES

    def call(
        self,
        function: str,
        *arguments: Any,
        log: str | None = None,
        seconds: float = float("inf"),
        megabytes: float = float("inf"),
    ) -> Any:
        """``function`` is named as ``module:name``, so that this process need not import it."""
        if self._process is None:
            self._start()
        deadline, listed, family = time.monotonic() + seconds, float("-inf"), []
        try:
            self._connection.send((function, arguments, log))
            while not self._connection.poll(0.25):
                _trim(log)
                if time.monotonic() > deadline:
                    raise TimedOutError(f"no result within the timeout of {seconds:g} s")
                if time.monotonic() > listed + 3:  # listing reads every process of the machine
                    listed, family = time.monotonic(), self._family()
                if _megabytes(family) > megabytes:
                    raise StoppedError(f"out of memory: over memory_mb ({megabytes})")
                if not self._process.is_alive():  # a child of its own may hold the pipe open
                    raise EOFError
            result, error = self._connection.recv()
        except (EOFError, OSError):
            self._process.join(5)
            code = self._process.exitcode or 0
            self.stop()
            cause = signal.Signals(-code).name if code < 0 else f"exit code {code}"
            if cause in ENDING:
                raise InterruptedError(f"interrupted by {cause}") from None
            if cause == "SIGKILL":
                raise KilledError("the process was killed: SIGKILL") from None
            raise StoppedError(f"the process crashed: {cause}") from None
        except BaseException:
            self.stop(0)
            raise
        finally:
            _trim(log)
        if error:
            raise error
        return result

    def stop(self, seconds: float = LEAVING_SECONDS) -> None:
        """One that leaves by itself frees its semaphores; what is left after that is killed."""
        if self._process is not None:
            family = self._family()
            self._connection.close()
            self._process.join(seconds)
            for process in family:
                with suppress(psutil.Error):
                    process.kill()
            self._process.join()
        self._process = None


_idle: dict[tuple[Path, Path], list[Worker]] = defaultdict(list)


@contextmanager
def worker(root: Path, threads: int = 1, shared: bool = True) -> Iterator[Worker]:
    """One that is not ``shared`` starts clean, and leaves nothing behind for another method."""
    idle, shared = _idle[root, Path.cwd()], shared and threads == 1
    leased = None
    with suppress(IndexError):  # jobs run in threads, so look and take in one step
        leased = idle.pop() if shared else None
    leased = leased or Worker(root, threads)
    try:
        yield leased
    finally:
        if shared and leased.is_light:
            idle.append(leased)
        else:
            leased.stop()
