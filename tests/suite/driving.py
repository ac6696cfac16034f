"""Running the real workflow in the current folder, and planning without it."""

import os
import re
import subprocess
import sys
from pathlib import Path

import yaml
from snakemake.utils import update_config

from eulac.benchmark.config import load_config
from eulac.benchmark.plan import Planner
from tests.problems import ROOT

TINY = {
    "configurations": 2,
    "samples": 1,
    "sizes": {"labelled": 40, "unlabelled": 80, "test": 80},
}


def snakemake(*arguments, cores=1, succeeds=True, environment=(), **config):
    """Offline, unless the config says otherwise for a server of the test's own."""
    Path("test.yaml").write_text(yaml.safe_dump({"offline": True} | config, sort_keys=False))
    command = [sys.executable, "-m", "snakemake", *arguments, "--cores", str(cores)]
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    result = subprocess.run(
        [*command, "--configfile", "test.yaml"],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        env={**os.environ, "PATH": path, "EULAC_OFFLINE": "", **dict(environment)},
    )
    assert (result.returncode == 0) == succeeds, result.stdout
    return result.stdout


def scheduled(*arguments, **config):
    """The fit files that a run would write."""
    log = snakemake("--dry-run", "--workflow-profile", "none", *arguments, **config)
    return set(re.findall(r"output: \S+/fits/(\S+)\.npz", log))


def written():
    return {path: path.stat().st_mtime_ns for path in Path("results").rglob("*") if path.is_file()}


def plan(root=ROOT, **overrides):
    raw = yaml.load((ROOT / "config.yaml").read_text(), yaml.CSafeLoader)
    update_config(raw := _unshared(raw), {"offline": True} | overrides)
    return Planner(load_config(raw), root)


def _unshared(value):
    return {k: _unshared(v) for k, v in value.items()} if isinstance(value, dict) else value
