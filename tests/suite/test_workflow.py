"""The real workflow, on tiny configurations."""

import bz2
import io
import re
import shutil
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import dump_svmlight_file

from eulac.cli import main
from tests.problems import ROOT, blobs
from tests.suite.driving import TINY, scheduled, snakemake, written


def forget_baselines():
    names = [name for name in sys.modules if name.partition(".")[0] == "baselines"]
    return {name: sys.modules.pop(name) for name in names}


@pytest.fixture
def suite(tmp_path, monkeypatch):
    folder = tmp_path / "my suite"
    main(["init", str(folder)])
    monkeypatch.chdir(folder)
    monkeypatch.syspath_prepend(folder)
    # Other tests import the clone's package `baselines`, which would hide this suite's.
    clones = forget_baselines()
    yield folder
    forget_baselines()
    sys.modules.update(clones)


def test_a_new_suite_holds_no_rules(suite):
    assert len(Path("Snakefile").read_text().splitlines()) < 20
    assert len(Path("config.yaml").read_text().splitlines()) < 20
    assert not any("eulac._" in p.read_text() for p in suite.rglob("*") if p.is_file())
    assert [p.name for p in suite.rglob("*") if p.suffix in (".smk", ".py")] == ["__init__.py"]


def test_init_overwrites_nothing(tmp_path):
    (tmp_path / "config.yaml").write_text("mine")
    assert main(["init", str(tmp_path)]) == 1
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
    (tmp_path / "config.yaml").rename(tmp_path / "README.md")
    assert main(["init", str(tmp_path)]) == 0
    assert (tmp_path / "README.md").read_text() == "mine"


def test_a_fresh_clone_schedules_every_fit_and_fetches_nothing(suite):
    paper = pd.read_csv(ROOT / "eulac/benchmark/paper_table1.csv")
    cells = {f"table1/{row.dataset}/{row.method}/0-9" for row in paper.itertuples()}
    jobs = scheduled("all", "field", offline=False)
    assert {job for job in jobs if job.startswith("table1/")} == cells
    assert len({job.split("/")[1] for job in jobs if job.startswith("table_drift/")}) == 12
    assert not Path("data/downloads").exists()


def test_a_researchers_run(suite, server):
    _, _, rows, classes = blobs()
    dump_svmlight_file(rows, classes, buffer := io.BytesIO(), zero_based=False)
    pd.DataFrame(rows).assign(kind=classes).to_csv("my data.csv", index=False)
    shutil.copy(ROOT / "examples/centroid.py", "baselines")
    config = TINY | {
        "offline": False,
        "only_experiments": "table1",
        "only_datasets": ["my_data 50%", "senseveh"],
        "only_methods": ["A&B #1", "EULAC", "AWK centroid"],
        "methods": {
            "A&B #1": {"estimator": "baselines.centroid.Centroid"},
            "AWK centroid": {"external": True},
            "EULAC": {"given": ["theta"]},
        },
        "datasets": {
            "my_data 50%": {"path": "my data.csv", "label_column": "kind", "note": "a {note}"},
            "senseveh": {"files": [{"urls": [f"{server.url}/combined.bz2"]}]},
        },
    }
    log = snakemake(cores=2, **config)
    assert "senseveh is unavailable" in log.partition("win/tie/loss")[2]
    trials = pd.read_csv("results/run/trials.csv")
    done = trials[trials["dataset"] == "my_data 50%"]
    assert trials["status"].value_counts().to_dict() == {"ok": 6, "unavailable": 6}
    assert (done["macro_f1"] > 0.8).all()
    assert done["theta_used"].dropna().tolist() == [0.5, 0.5]
    assert done[["seed", "known"]].nunique().tolist() == [2, 2]
    assert "A&amp;B #1" in Path("results/run/report.html").read_text()
    assert "a {note}" in Path("results/run/table1.md").read_text()

    before = written()
    assert "Nothing to be done" in snakemake(**config)
    assert written() == before

    # As when the results were copied from a cluster: Snakemake's records and the dates are lost.
    shutil.rmtree(".snakemake")
    for path in Path("results/run/work/splits").rglob("*.npz"):
        path.touch()
    with open("baselines/centroid.py", "a") as source:
        source.write("# edited\n")
    jobs = scheduled(**config | {"configurations": 3, "offline": True})
    jobs = [job.split("/")[2:] for job in sorted(jobs)]
    assert [method[:3] + batch for method, batch in jobs] == ["A_B0-1", "A_B2-2", "EUL2-2"]

    server.answers["/combined.bz2"] = [bz2.compress(buffer.getvalue())]
    config |= {"only_datasets": "senseveh", "only_methods": "A&B #1"}
    config["experiments"] = {"table1": {"show": "summary"}}  # which has no figures to draw
    assert "unavailable" not in snakemake("publish", **config)
    assert (pd.read_csv("results/paper/table1.csv")["macro_f1"] > 80).all()


def test_own_embeddings_with_a_published_split_a_curve_and_one_trial(suite, capsys):
    rng, names = np.random.default_rng(0), np.repeat(["ant", "bee", "cat", "dog"], 40)
    for part in "train", "test":
        X = 50 * np.eye(4).repeat(40, axis=0) + rng.standard_normal((160, 4))
        np.savez(f"{part}.npz", X=X, y=names)
    shutil.copy(ROOT / "examples/centroid.py", "baselines")
    shared = {"datasets": ["mine"], "methods": ["Centroid"], "configurations": 2, "samples": 1}
    config = {
        "only_experiments": ["openness", "named"],
        "methods": {"Centroid": {"estimator": "baselines.centroid.Centroid"}},
        "datasets": {
            "mine": {
                "files": [{"path": f"{part}.npz", "part": part} for part in ("train", "test")],
                "split": {"labelled": "train", "test": "test"},
                "scale": False,
            }
        },
        "experiments": {
            "openness": {"show": "curves", "metric": "auc", "vary": {"known": [2, 3]}, **shared},
            "named": {
                "show": "summary",
                "known": ["ant", "dog"],
                "vary": {"params.quantile": [0.1, 1.0]},
                **shared,
            },
        },
    }
    log = snakemake("named", "openness", **config)
    steps = re.findall(r"Rule: (fit|openness|named)|(the run goes on)", log)
    assert [*map("".join, steps)] == ["fit", "the run goes on", "openness", "fit", "named"]
    trials = pd.read_csv("results/run/trials.csv").set_index("experiment")
    assert trials.loc["openness", "n_labelled"].tolist() == [80, 120, 80, 120]
    assert (trials["auc"] == 1).all()
    assert trials.loc["named", "known"].tolist() == ["ant|dog"] * 2
    strict, lenient = trials.loc["named", "macro_f1"]
    assert strict < 0.6 < 0.9 < lenient

    command = ["trial", "named", "mine", "Centroid", "--configfile", "test.yaml", "-o", "rows.csv"]
    assert main(command) == 1
    assert "--set params.quantile=VALUE, with one of 0.1, 1.0" in capsys.readouterr().err
    assert main([*command, "--set", "params.quantile=0.1"]) == 0
    assert f"macro_f1: {strict:.7g}" in capsys.readouterr().out
    rows = pd.read_csv("rows.csv")
    assert rows["role"].value_counts().to_dict() == {"labelled": 80, "unlabelled": 80, "test": 80}
    assert rows["x0"].max() > 45  # not scaled
    test = rows[rows["role"] == "test"]
    assert np.mean(test["truth"] == test["prediction"]) == trials.loc["named", "accuracy"].iloc[0]

    # An edit shows in the table with none of Snakemake's records, and a dropped table is removed.
    shutil.rmtree(".snakemake")
    source = Path("baselines/centroid.py")
    source.write_text(source.read_text().replace("return pairwise", "return -pairwise"))
    snakemake(**config | {"only_experiments": "openness"})
    assert (pd.read_csv("results/run/trials.csv")["auc"] == 0).all()
    assert not Path("results/run/named.tex").exists()


@pytest.mark.parametrize(
    ("config", "cause"),
    [({"sampels": 3}, "sampels"), ({"methods": {"W-SVM": {"params": {"tale": 1}}}}, "tale")],
)
def test_a_typo_stops_a_dry_run_with_one_line(suite, config, cause):
    log = snakemake("table1", "--dry-run", succeeds=False, **config)
    assert cause in log
    assert "Traceback" not in log
