"""Publishing loses nothing."""

import shutil
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest

from eulac.benchmark.reports.publishing import PUBLISHED, REDRAWN, publish, redraw
from eulac.benchmark.results.store import Run
from tests.reports.runs import trials_with, view_of
from tests.reports.test_stored_runs import FORMAT_1, stored
from tests.suite.driving import plan

BOTH = trials_with({"A": [0.1, 0.2], "B": [0.3, 0.4]})


@pytest.fixture(autouse=True)
def in_a_suite(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def scores():
    return Run.read(PUBLISHED).trials.groupby("method")["macro_f1"].agg(list).to_dict()


def test_a_narrowed_run_takes_no_trial_away():
    assert plan().config.merge
    publish(stored(BOTH))
    publish(stored(trials_with({"A": [np.nan] * 2, "B": [0.5, 0.6]})))  # A could not run
    assert scores() == {"A": [0.1, 0.2], "B": [0.5, 0.6]}
    with pytest.raises(ValueError, match=r"1 trial\(s\) of B on data in run.* 2 published"):
        publish(fewer := stored(trials_with({"B": [0.7]})))
    assert scores()["B"] == [0.5, 0.6]
    publish(fewer, allow_fewer=True)
    assert scores() == {"A": [0.1, 0.2], "B": [0.7]}


def test_a_method_can_be_withdrawn():
    publish(stored(BOTH))
    with pytest.raises(ValueError, match="is called 'a'"):
        publish(run := stored(BOTH[2:]), withdraw=["a"])
    publish(run, withdraw=["A"])
    assert list(scores()) == pd.read_csv(PUBLISHED / "run.csv")["method"].tolist() == ["B"]
    assert Run.read(PUBLISHED).provenance.earlier == []


def test_two_at_once_keep_both():
    for name in "AB":
        shutil.move(stored(BOTH[BOTH["method"] == name]), name)
    with ThreadPoolExecutor() as pool:
        list(pool.map(publish, "AB"))
    assert list(scores()) == ["A", "B"]


def test_only_files_that_were_drawn_are_deleted_or_replaced():
    shutil.copytree(FORMAT_1, PUBLISHED)  # which lists no files
    mine = [PUBLISHED / "notes.tex", PUBLISHED / "figures/mine.pdf", REDRAWN / "mine.tex"]
    for path in [*mine, PUBLISHED / "run.tex"]:
        path.parent.mkdir(exist_ok=True)
        path.write_text("mine")
    with pytest.raises(ValueError, match=r"run.tex was not written by the suite"):
        publish(stored(BOTH), merge=False)
    assert (PUBLISHED / "trials.csv").read_bytes() == (FORMAT_1 / "trials.csv").read_bytes()

    (PUBLISHED / "run.tex").unlink()
    publish(stored(BOTH), merge=False)
    other = BOTH.assign(experiment="other")
    publish(stored(other, [view_of(other, name="other", show="summary")]), merge=False)
    redraw()
    assert [path.read_text() for path in mine] == ["mine"] * 3
    assert {path.name for path in PUBLISHED.glob("*.csv")} == {"other.csv", "trials.csv"}
