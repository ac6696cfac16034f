import json
import re
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from eulac.benchmark.reports.files import items
from eulac.benchmark.reports.page import write_report
from eulac.benchmark.reports.present import present_scores, write_table
from eulac.benchmark.reports.publishing import PUBLISHED, REDRAWN, merged, publish, redraw
from eulac.benchmark.reports.settings import View
from eulac.benchmark.reports.shown import trials_of, with_releases
from eulac.benchmark.results.store import Run, collect
from eulac.benchmark.results.trials import write_trials
from tests.problems import ROOT
from tests.reports.runs import trials_with, view_of

FORMAT_1 = Path(__file__).parent / "stored/format-1"  # with the tables that its release drew


@pytest.fixture(autouse=True)
def in_a_suite(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def stored(trials, views=None, catalogue=(), **record):
    """The folder of a finished run."""
    folder, views = Path("results/run"), views or [view_of(trials, show="summary")]
    write_trials(trials, scores := folder / "work/scores.csv")
    record = {"config": {"name": "run", "seed": 0}, **record}
    record |= {"views": [view.model_dump() for view in views]}
    record |= {"catalogue": [view.model_dump() for view in catalogue]}
    collect([scores], record, folder / "trials.csv", folder / "provenance.json")
    return folder


def test_a_run_of_format_1_redraws_with_the_same_numbers():
    shutil.copytree(FORMAT_1, PUBLISHED)
    redraw()
    for name in "trials", "table1", "table_extended", "theta_estimation", "ablation":
        old = pd.read_csv(FORMAT_1 / f"{name}.csv")
        pd.testing.assert_frame_equal(pd.read_csv(REDRAWN / f"{name}.csv")[list(old)], old)
    assert (REDRAWN / "report.html").read_text().count("<img") == 12
    assert (REDRAWN / "figures/table1_paper.pdf").exists()
    run = Run.read(REDRAWN)
    assert run.provenance.trials["table_extended"]["Ceiling"] == ["segment", "shuttle"]
    assert set(run.trials["processor"][run.trials["status"] == "ok"]) == {"AMD EPYC"}


def test_a_merged_run_of_format_2_redraws_with_the_same_numbers():
    shutil.copytree(sample := FORMAT_1.with_name("format-2"), PUBLISHED)
    redraw()
    for name in "trials", "pooled", "shares":
        old = pd.read_csv(sample / f"{name}.csv")
        pd.testing.assert_frame_equal(pd.read_csv(REDRAWN / f"{name}.csv")[list(old)], old)
    newest, earlier = Run.read(REDRAWN).provenance.parts
    assert (newest.trials, len(earlier.cells)) == ({"shares": {"OSNN": ["segment"]}}, 3)


def test_the_published_tables_follow_from_the_published_trials(tmp_path):
    run = Run.read(published := ROOT / PUBLISHED)
    names = set()
    for view in map(View.model_validate, run.provenance.views):
        trials = trials_of(with_releases(run), view)
        for item in items(view):
            names.update(item.files)
            if item.is_table:
                write_table(trials, item, tmp_path)
    for path in [*tmp_path.glob("*.md"), *tmp_path.glob("*.tex")]:
        assert path.read_bytes() == (published / path.name).read_bytes(), path.name
    found = {path.relative_to(published).as_posix() for path in published.rglob("*.*")}
    assert found == names | {"trials.csv", "provenance.json", "report.html", "README.md"}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"format_version": 3}', "upgrade eulac"),
        ("{", "no readable run"),
        ("{}", "format_version"),
    ],
)
def test_an_unreadable_run_is_refused(content, message):
    shutil.copytree(FORMAT_1, PUBLISHED)
    (PUBLISHED / "provenance.json").write_text(content)
    with pytest.raises(ValueError, match=message):
        redraw()


def test_redraw_follows_the_config():
    trials = trials_with({"A": [0.1, 0.2], "B": [0.3, 0.4]}, auc=0.5)
    publish(stored(trials))
    wanted = view_of(trials, show="summary", decimals=1, also=["auc", "oscr"], methods=["B", "C"])
    other = view_of(trials, name="other", show="summary", extends=["run"], decimals=0)
    assert redraw([wanted, other, view_of(trials, name="never")]) == [
        "run: no stored trial has oscr; run the experiment to score it."
    ]
    assert "| B | **35.0 ± 7.1** | **50.0 ± 0.0** |\n\n" in (REDRAWN / "run.md").read_text()
    assert "| A |" not in (REDRAWN / "run.md").read_text()
    assert "| A | 15 ± 7 |" in (REDRAWN / "other.md").read_text()
    assert "as stored" in redraw([wanted.model_copy(update={"vary": ["known"]})])[0]
    assert "| A | 15.00 ± 7.07 |" in (REDRAWN / "run.md").read_text()


def test_a_folders_index_leads_with_table_1():
    trials = pd.concat(trials_with({"A": [0.5]}, experiment=name) for name in ("a", "table1"))
    views = [view_of(trials, name=n, title=f"<{n}>", show="summary") for n in ("a", "table1")]
    folder = stored(trials, views)
    for view in views:
        present_scores(view, [folder / "work/scores.csv"], folder, strict=False)
    publish(folder)
    for place in folder, PUBLISHED:
        index = (place / "README.md").read_text()
        assert index.split("## ")[1] == f"\\<table1\\>\n\n{(place / 'table1.md').read_text()}\n"
        links = set(re.findall(r"\]\((.*?)\)", index))
        assert links >= {"a.md", "a.tex", "table1.csv"}
        assert all((place / link).exists() for link in links)
    page = (PUBLISHED / "report.html").read_text()
    assert "<h1>The published results</h1>" in page
    assert '<h2 id="a">&lt;a&gt;</h2>' in page
    (folder / "README.md").write_text("Mine")
    write_report(folder)
    assert (folder / "README.md").read_text() == "Mine"


def test_two_releases_times_are_not_compared():
    trials = trials_with({"A": [0.1], "B": [0.3]})
    views = [view_of(trials, show="summary", metric="fit_seconds", reference="A")]
    old, new = (Run.read(stored(trials.iloc[[at]], views)) for at in range(2))
    assert with_releases(merged(old, new))["processor"].tolist() == ["Chip"] * 2
    old.provenance.versions["eulac"] = "0.1.0"
    PUBLISHED.mkdir()
    merged(old, new).write(PUBLISHED / "trials.csv", PUBLISHED / "provenance.json")
    redraw()
    assert "| B | 1.00§ |" in (REDRAWN / "run.md").read_text()


def test_only_our_own_files_of_dropped_experiments_are_removed():
    trials = pd.concat(trials_with({"<i>": [0.5, np.nan]}, experiment=name) for name in "ab")
    views = [view_of(trials, name=name, show="summary") for name in "abc"]
    folder = stored(trials, views[:1], catalogue=views[::2])
    for view in views[:2]:
        present_scores(view, [folder / "work/scores.csv"], folder, strict=False)
    for name in "c.tex", "mine.tex":
        (folder / name).touch()
    write_report(folder)
    assert sorted(path.name for path in folder.glob("*.tex")) == ["a.tex", "mine.tex"]
    page = (folder / "report.html").read_text()
    assert "&lt;i&gt; on data: error" in page
    assert "<i>" not in page
    assert "<b>$" not in page


def test_part_of_a_run_is_published_and_the_rest_is_kept():
    old = trials_with({"A": [0.1, 0.2], "B": [0.3, 0.4]}, split="s")
    publish(stored(pd.concat([old, old.assign(dataset="rare")])))
    new = pd.concat(
        [
            trials_with({"B": [0.5, 0.6], "C": [0.7, 0.8]}, split="s", processor="Other"),
            trials_with({"B": [np.nan]}, "rare", status="unavailable"),
        ]
    )
    whole = view_of(new, show="summary", methods=["C", "A", "B", "D"], decimals=0)
    publish(stored(new, catalogue=[whole], method_sources={"B": "edited"}))

    run = Run.read(PUBLISHED)
    means = run.trials.groupby(["dataset", "method"])["macro_f1"].mean()
    assert means.tolist() == pytest.approx([0.15, 0.55, 0.75, 0.15, 0.35])
    assert [part.trials["run"] for part in run.provenance.parts] == [
        {"B": ["data"], "C": ["data"]},
        {"A": ["data", "rare"], "B": ["rare"]},
    ]
    assert [part.method_sources for part in run.provenance.parts] == [{"B": "edited"}, {}]
    assert pd.read_csv(PUBLISHED / "run.csv")["method"].tolist() == ["C", "A", "B"]
    assert "| A | 15 ± 6 |" in (PUBLISHED / "run.md").read_text()
    assert "come from 2 runs" in (PUBLISHED / "report.html").read_text()

    publish(stored(old.iloc[:2]), merge=False)
    assert json.loads((PUBLISHED / "provenance.json").read_text())["earlier"] == []
    assert set(Run.read(PUBLISHED).trials["method"]) == {"A"}


@pytest.fixture
def refitted():
    """One method's trials of the format 1 run, in an experiment that reuses another's."""
    old = Run.read(FORMAT_1)
    trials = old.trials.query("experiment == 'table_extended' and method == 'Refined EULAC'")
    view = view_of(trials, name="table_extended", extends=["table1"], vary=[])
    return old, trials.assign(macro_f1=1.0, split="digest", seed=5), view


def test_a_run_of_format_1_takes_new_trials(refitted):
    old, trials, view = refitted
    run = merged(old, Run.read(stored(trials, [view])))
    assert len(run.trials) == len(old.trials)
    assert (run.trials["split"] == "digest").sum() == len(trials)
    assert [v["methods"] for v in run.provenance.views if v["name"] == view.name] == [
        ["OSNN", "EULAC", "Refined EULAC", "Ceiling"]
    ]
    assert run.provenance.earlier[0].cpu == "AMD EPYC"


@pytest.mark.parametrize(
    ("columns", "record", "message"),
    [
        ({}, {"config": {"seed": 1}}, "seed is 1, not 0"),
        ({}, {"data_sha256": {"segment/segment.dat": "0"}}, "segment.dat has another checksum"),
        ({"n_labelled": 50}, {}, "segment in table_extended .* .n_labelled differs"),
        ({"theta_true": 0.1}, {}, "theta_true differs"),
        ({"set_shift": 2}, {}, "varies other settings"),
        (
            {"experiment": "table1"},
            {"config": {"seed": 0, "experiments": {"table1": {"scale": False}}}},
            "table1.scale",
        ),
    ],
)
def test_unlike_runs_are_not_mixed_and_nothing_is_lost(refitted, columns, record, message):
    _, trials, view = refitted
    shutil.copytree(FORMAT_1, PUBLISHED)
    with pytest.raises(ValueError, match=message):
        publish(stored(trials.assign(**columns), [view], **record))
    assert (PUBLISHED / "trials.csv").read_bytes() == (FORMAT_1 / "trials.csv").read_bytes()
