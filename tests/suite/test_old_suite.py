"""A suite that version 0.1.0's ``eulac init`` wrote runs unchanged."""

import shutil
import tarfile
from pathlib import Path

import pandas as pd
import pytest

from tests.problems import ROOT
from tests.suite.driving import scheduled, snakemake

STORED = Path(__file__).parent / "stored/suite-0.1.0.tar.xz"  # all but the bundled data


def test_its_methods_and_rules_give_the_published_trials(tmp_path, monkeypatch):
    with tarfile.open(STORED) as archive:
        archive.extractall(tmp_path, filter="data")
    shutil.copytree(ROOT / "data/bundled/segment", tmp_path / "data/bundled/segment")
    shutil.copy(ROOT / "examples/centroid.py", tmp_path / "baselines")
    monkeypatch.chdir(tmp_path)
    config = {
        "configurations": 1,
        "samples": 1,
        "only_experiments": "table1",
        "only_datasets": "segment",
        "only_methods": ["OSNN", "Mine", "AWK centroid"],
        "methods": {
            "Mine": {"estimator": "baselines.centroid.Centroid"},
            "AWK centroid": {"external": True},
        },
    }
    assert "Results are in results/run/" in snakemake(**config)
    trials = pd.read_csv("results/run/trials.csv").set_index("method")
    assert trials["status"].tolist() == ["ok"] * 3
    assert (trials["macro_f1"] > 0.5).all()
    key = "experiment == 'table1' and dataset == 'segment' and configuration == 0 and sample == 0"
    published = pd.read_csv(ROOT / "results/paper/trials.csv", low_memory=False).query(key)
    expected = published.set_index("method")["macro_f1"]["OSNN"]
    assert trials["macro_f1"]["OSNN"] == pytest.approx(expected, abs=1e-7)

    with open("baselines/osnn.py", "a") as source:
        source.write("# edited\n")
    assert scheduled(**config) == {"table1/segment/OSNN/0-0"}
