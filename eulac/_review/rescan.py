"""Scanning a monitor's batch again, in a process of its own.

A scan collects its doubts from warnings, whose filters all threads would share.
"""

import json
import subprocess
import sys
import threading
import time
from pathlib import Path
from typing import Any


class Rescan:
    def __init__(self, folder: Path):
        self._folder, self._lock, self._started = folder, threading.Lock(), 0.0
        self._process: subprocess.Popen[str] | None = None
        self._told: dict[str, Any] = {"running": False}

    def start(self, batch: int) -> None:
        """A second tab joins the scan that is running."""
        with self._lock:
            if self._told["running"]:
                return
            command = [sys.executable, "-P", "-m", __name__, str(self._folder), str(batch)]
            self._process = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True
            )
            self._told, self._started = {"running": True, "stage": "Starting"}, time.monotonic()
            threading.Thread(target=self._follow, args=[self._process], daemon=True).start()

    def _follow(self, process: subprocess.Popen[str]) -> None:
        with process:
            for line in process.stdout or ():
                self._told |= json.loads(line) if line.startswith("{") else {}
        error = self._told.get("error", "The scan stopped, and changed nothing. See the terminal.")
        self._told = {"running": False, "error": error if process.returncode else None}

    def progress(self) -> dict[str, Any]:
        return self._told | {"seconds": time.monotonic() - self._started}

    def stop(self) -> None:
        """A scan is stored in one transaction, so it can end at any moment."""
        if self._process:
            self._process.terminate()


def _tell(**told: str) -> None:
    print(json.dumps(told), flush=True)


def main(folder: str, batch: str) -> int:
    from .._monitor import adding
    from .._scan.outputs import Outputs
    from .._scan.sampling import STAGE_LISTENER

    STAGE_LISTENER.set(lambda doing: _tell(stage=doing))
    _tell(stage="Reading the stored rows")
    try:
        adding.again(Path(folder), int(batch), None, Outputs())
    except (ValueError, OSError) as error:
        _tell(error=f"The scan failed, and changed nothing: {error}")
        return 1
    return 0


if __name__ == "__main__":
    raise SystemExit(main(*sys.argv[1:]))
