"""The real workflow, on tiny configurations."""

import bz2
import io
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
import yaml
from sklearn.datasets import dump_svmlight_file

from eulac.cli import main
from tests.problems import ROOT, blobs


@pytest.fixture
def suite(tmp_path, monkeypatch):
    folder = tmp_path / "my suite"
    main(["init", str(folder)])
    monkeypatch.chdir(folder)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    return folder


def snakemake(*arguments, cores=2, succeeds=True, **config):
    Path("test.yaml").write_text(yaml.safe_dump(config, sort_keys=False))
    overrides = ["--configfile", "test.yaml"] if config else []
    command = [sys.executable, "-m", "snakemake", *arguments, "--cores", str(cores), *overrides]
    result = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    assert (result.returncode == 0) == succeeds, result.stdout
    return result.stdout


def scheduled(*arguments, **config):
    """The fit files that a run would write."""
    log = snakemake("--dry-run", "--workflow-profile", "none", *arguments, **config)
    return set(re.findall(r"output: \S+/fits/(\S+)\.npz", log))


def written():
    return {path: path.stat().st_mtime_ns for path in Path("results").rglob("*") if path.is_file()}


def test_a_fresh_clone_schedules_every_fit_and_fetches_nothing(suite):
    shutil.copytree(ROOT / "results/paper", "results/paper")
    paper = pd.read_csv(ROOT / "eulac/benchmark/paper_table1.csv")
    cells = {f"table1/{row.dataset}/{row.method}/0-9" for row in paper.itertuples()}
    assert {job for job in scheduled() if job.startswith("table1/")} == cells
    assert not Path("data/downloads").exists()


def test_a_researchers_run(suite, server):
    _, _, rows, classes = blobs()
    dump_svmlight_file(rows, classes, buffer := io.BytesIO(), zero_based=False)
    pd.DataFrame(rows).assign(kind=classes).to_csv("my data.csv", index=False)
    shutil.copy(ROOT / "examples/centroid.py", "baselines")
    config = {
        "configurations": 2,
        "samples": 1,
        "sizes": {"labelled": 40, "unlabelled": 80, "test": 80},
        "only_experiments": "table1",
        "only_datasets": ["my_data 50%", "senseveh"],
        "only_methods": ["A&B #1", "EULAC", "AWK centroid"],
        "methods": {
            "A&B #1": {"estimator": "baselines.centroid.Centroid"},
            "AWK centroid": {"external": True},
            "EULAC": {"given": ["theta"]},
        },
        "datasets": {
            "my_data 50%": {"path": "my data.csv", "label_column": "kind"},
            "senseveh": {"files": [{"urls": [f"{server.url}/combined.bz2"]}]},
        },
    }
    log = snakemake(**config)
    assert "senseveh is unavailable" in log.partition("win/tie/loss")[2]
    trials = pd.read_csv("results/run/trials.csv")
    done = trials[trials["dataset"] == "my_data 50%"]
    assert trials["status"].value_counts().to_dict() == {"ok": 6, "unavailable": 6}
    assert (done["macro_f1"] > 0.8).all()
    assert done["theta_used"].dropna().tolist() == [0.5, 0.5]
    assert "A&amp;B #1" in Path("results/run/report.html").read_text()

    before = written()
    snakemake(**config | {"methods": dict(reversed(config["methods"].items()))})
    assert {
        path for path, time in written().items() if time != before[path] and "work" in path.parts
    } == set()
    snakemake(**config)
    before = written()
    assert "Nothing to be done" in snakemake(**config)
    assert written() == before
    assert "strict: data set senseveh" in snakemake(succeeds=False, strict=True, **config)

    assert len(scheduled(seed=1, **config)) == 2
    with open("baselines/centroid.py", "a") as source:
        source.write("# edited\n")
    jobs = [job.split("/")[2:] for job in sorted(scheduled(**config | {"configurations": 3}))]
    assert [method[:3] + batch for method, batch in jobs] == ["A_B0-1", "A_B2-2", "EUL2-2"]
    with open("my data.csv", "a") as data:
        data.write("0.2,0.2,0\n")
    assert len(scheduled(**config)) == 2

    server.answers["/combined.bz2"] = [bz2.compress(buffer.getvalue())]
    config |= {"only_datasets": "senseveh", "only_methods": "A&B #1"}
    assert "unavailable" not in snakemake("publish", cores=1, **config)
    assert (pd.read_csv("results/paper/table1.csv")["mean"] > 80).all()


def test_a_typo_stops_the_run_with_one_line(suite):
    log = snakemake(succeeds=False, sampels=3)
    assert "sampels" in log
    assert "Traceback" not in log


def test_the_published_tables_and_figures_follow_from_the_published_trials(suite):
    published = ROOT / "results/paper"
    Path("results/paper").mkdir(parents=True)
    for name in "trials.csv", "provenance.json":
        shutil.copy(published / name, "results/paper")
    snakemake("redraw")
    for path in published.rglob("*.*"):
        redrawn = "results/redrawn" / path.relative_to(published)
        assert redrawn.stat().st_size > 0
        if path.suffix in (".md", ".tex"):
            assert redrawn.read_text() == path.read_text()
    assert not Path("data/downloads").exists()
