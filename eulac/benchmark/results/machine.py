"""The machine and the software that a run used."""

import os
import platform
import subprocess
from contextlib import suppress
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

PACKAGES = (
    "eulac numpy scipy scikit-learn numba pandas snakemake libsvm-official lightgbm torch "
    "sentence-transformers transformers"
)


@cache
def processor() -> str:
    with suppress(OSError, IndexError):
        return (
            Path("/proc/cpuinfo").read_text().split("model name")[1].splitlines()[0].strip("\t: ")
        )
    return platform.processor() or platform.machine()


def _commit() -> str | None:
    """The package's commit, where it runs from a checkout."""
    root = Path(__file__).parents[3]

    def git(*arguments: str) -> str:
        return subprocess.check_output(["git", *arguments], cwd=root, text=True).strip()

    with suppress(OSError, subprocess.CalledProcessError):
        if (root / ".git").exists():
            edited = git("status", "--porcelain", "--", "eulac")
            return git("rev-parse", "--short=12", "HEAD") + (" with edits" if edited else "")
    return None


def describe_machine() -> dict[str, Any]:
    versions = {"python": platform.python_version()}
    for package in PACKAGES.split():
        with suppress(metadata.PackageNotFoundError):
            versions[package] = metadata.version(package)
    machine = {"cpu": processor(), "cores": os.cpu_count(), "system": platform.system()}
    return {"versions": versions, "commit": _commit(), **machine}
