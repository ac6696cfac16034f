"""The machine and the software that a run used."""

import json
import os
import platform
import subprocess
from contextlib import suppress
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

from ..paths import INSTALLED

CONTENT = "baselines", "config.yaml"
PACKAGES = (
    "eulac numpy scipy scikit-learn numba pandas pyarrow snakemake libsvm-official lightgbm torch "
    "sentence-transformers transformers"
)


@cache
def processor() -> str:
    with suppress(OSError, IndexError):
        return (
            Path("/proc/cpuinfo").read_text().split("model name")[1].splitlines()[0].strip("\t: ")
        )
    return platform.processor() or platform.machine()


def _checked_out(root: Path, *sources: str) -> str | None:
    def git(*arguments: str) -> str:
        command = ["git", *arguments]
        return subprocess.check_output(
            command, cwd=root, text=True, stderr=subprocess.DEVNULL
        ).strip()

    with suppress(OSError, subprocess.CalledProcessError):
        if (root / ".git").exists():
            edited = git("status", "--porcelain", "--", *sources)
            return git("rev-parse", "--short=12", "HEAD") + (" with edits" if edited else "")
    return None


def _commit() -> str | None:
    """The package's, where it runs from a checkout or was installed from a repository."""
    if commit := _checked_out(INSTALLED, "eulac", *CONTENT):
        return commit
    with suppress(metadata.PackageNotFoundError, KeyError):
        origin = json.loads(metadata.distribution("eulac").read_text("direct_url.json") or "{}")
        return origin["vcs_info"]["commit_id"][:12]
    return None


def describe_machine() -> dict[str, Any]:
    versions = {"python": platform.python_version()}
    for package in PACKAGES.split():
        with suppress(metadata.PackageNotFoundError):
            versions[package] = metadata.version(package)
    machine = {"cpu": processor(), "cores": os.cpu_count(), "system": platform.system()}
    commits = {"commit": _commit(), "suite_commit": _checked_out(Path.cwd(), *CONTENT)}
    return {"versions": versions, **commits, **machine}
