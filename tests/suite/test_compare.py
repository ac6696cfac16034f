"""A new method beside the published trials."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

from eulac.benchmark.config import ConfigError
from eulac.benchmark.perform import perform
from eulac.benchmark.reports.files import items
from eulac.benchmark.reports.present import write_table
from eulac.benchmark.reports.shown import trials_of
from eulac.benchmark.results.store import Run
from eulac.benchmark.results.trials import read_trials, write_trials
from eulac.benchmark.run import preparing, results, scores, splitting
from tests.problems import ROOT
from tests.suite.driving import plan

MINE = {"Mine": {"estimator": "eulac.baselines.OSNN"}}
SMALL = {"configurations": 2, "samples": 1, "only_datasets": "segment,usps"}
TABLE = "table_extended"


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("EULAC_DATA_MIRROR", raising=False)


def comparing(**keys):
    return plan(**{"compare": "Mine", "methods": MINE} | keys)


@pytest.fixture
def fitted():
    planned = comparing(**SMALL, only_experiments=TABLE)
    planned.available.fetch(["segment", "usps"])  # the second is not bundled
    preparing.prepare_dataset(planned.prepare("segment"))
    splitting.split(planned.split("table1", "segment", "0-1"))
    perform(planned.fit("table1", "segment", "Mine", "0-1"))
    return planned


def test_only_the_new_method_is_fitted_where_something_is_published():
    planned = comparing(datasets={"mine": {"path": "mine.csv"}})
    assert planned.experiments() == ["table1", "unlabelled_size", "prior_shift", TABLE]
    assert planned.unpublished("table1") == ["senseveh", "mine"]
    for name in [*planned.experiments(), *planned.track("drift")]:
        for cell in planned.cells(name):
            planned.check(*cell)  # today's config still draws the published splits
            assert planned.fitted_methods(*cell) in (["Mine"], [])
    assert planned.methods("table_drift")[-2:] == ["Refined EULAC", "Mine"]
    assert planned.view("table1").reference == "Mine"
    assert planned.catalogue()[0].reference == "EULAC"
    assert comparing(only_methods="EULAC").methods("table1") == ["EULAC", "Mine"]
    assert comparing(compare="examples.centroid.Centroid").methods("table1")[-1] == "Centroid"


def test_it_is_paired_with_the_published_trials_of_the_rows_that_it_ran(fitted):
    for cell in fitted.cells(TABLE):
        scores.score(fitted.score(*cell))
    results.collect(fitted.collect())
    run, view = Run.read(Path("results/run")), fitted.view(TABLE)
    assert not Path("results/paper").exists()
    assert run.provenance.trials == {"table1": {"Mine": ["segment", "usps"]}}
    assert {m for part in run.provenance.earlier for _, _, m in part.cells} == set(view.borrowed)

    ok = run.trials[run.trials["status"] == "ok"]
    assert ok.groupby(["dataset", "method"]).size().to_dict() == {
        ("segment", method): 2 for method in view.methods
    }
    by_method = ok.set_index(["method", "configuration"])["macro_f1"]
    assert by_method["Mine"].to_dict() == pytest.approx(by_method["OSNN"].to_dict(), abs=1e-6)
    write_table(trials_of(run.trials, view), next(items(view)), Path())
    tested = pd.read_csv(f"{TABLE}.csv").dropna(subset="p_value")
    assert {"EULAC", "Refined EULAC"} < set(tested["method"])
    assert "Only Mine ran;" in Path(f"{TABLE}.md").read_text()


def test_a_digest_that_differs_is_refused(fitted):
    Path("results/paper").mkdir()
    shutil.copy(ROOT / "results/paper/provenance.json", "results/paper")
    trials = read_trials([ROOT / "results/paper/trials.csv"]).query("dataset == 'segment'")
    write_trials(trials.assign(split="another"), "results/paper/trials.csv")  # the suite's own
    with pytest.raises(ValueError, match=r"cannot be compared.*the digest of their rows differs"):
        scores.score(comparing(**SMALL).score("table1", "segment"))


def test_another_protocol_is_refused_before_any_fit():
    Path("other.dat").write_text("1 a")
    published = comparing().published  # read once
    for keys, cause in [
        ({"seed": 1}, "seed is 1 here, and 0 there"),
        ({"sizes": {"test": 50}}, "sizes is .*'test': 50.* here"),
        ({"experiments": {"table1": {"scale": False}}}, "scale is False here"),
        ({"experiments": {"table1": {"vary": {"shift": [2]}}}}, "vary is"),
        ({"datasets": {"segment": {"known": 2}}}, "known is 2 here"),
        ({"datasets": {"segment": {"ignore_columns": [0]}}}, "ignore_columns is"),
        ({"datasets": {"segment": {"files": [{"path": "other.dat"}]}}}, "sha256 of other.dat"),
    ]:
        (planned := comparing(**keys)).published = published
        with pytest.raises(ConfigError, match=f"table1 on segment cannot be paired.*{cause}"):
            planned.check("table1", "segment")
    planned = comparing(experiments={"own": {"show": "table", "datasets": "usps"}})
    planned.published = published
    with pytest.raises(ConfigError, match="no trial of own on usps is published"):
        planned.cells("own")
