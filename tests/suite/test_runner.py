"""Fit jobs, without Snakemake."""

import json
import time
from dataclasses import replace
from pathlib import Path

import numba
import numpy as np
import pytest

from eulac.benchmark.data.dataset import Dataset
from eulac.benchmark.perform import perform
from eulac.benchmark.reports.shown import failure_notes
from eulac.benchmark.results.trials import read_trials
from eulac.benchmark.run import clock, splitting
from eulac.benchmark.run.external import external_outcome
from eulac.benchmark.run.outcome import read_outcomes
from eulac.benchmark.run.preparing import prepare_dataset
from eulac.benchmark.run.scores import score
from eulac.benchmark.run.shared_work import SharedWork
from eulac.benchmark.run.trial import fit_stored_trial
from eulac.benchmark.splits.drawing import Secret
from eulac.theta import _tail
from tests.problems import ROOT, blobs
from tests.suite.driving import TINY, plan

FAULTY = "tests.suite.misbehaving.Method"


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def job_for(method, root=ROOT, **experiment):
    """With its data and splits in place: six distinct clusters, of which three are known."""
    planned = plan(root, **TINY, methods={"M": method}, experiments={"table1": experiment})
    y, angles = np.repeat(range(6), 100), np.arange(6) * np.pi / 3
    X = np.c_[np.cos(angles), np.sin(angles)][y] + np.random.default_rng(0).normal(
        0, 0.05, (600, 2)
    )
    job = planned.fit("table1", "usps", "M", "0-0")
    Dataset(X=X, y=y, classes=np.arange(6), parts=np.full(600, "all")).save(job.cell.data)
    splitting.split(planned.split("table1", "usps", "0-0"))
    return job


def outcomes(job):
    return [fit_stored_trial(job, trial) for trial in job.protocol.trials(range(1))]


def test_each_fault_gets_its_status_and_the_next_fit_runs():
    expected = {
        "raises": ("error", "RuntimeError: no good"),
        "declines": ("declined", "not for me"),
        "exits": ("error", "SystemExit"),
        "short": ("error", "wrong length: expected 80 predictions, got 1"),
        "unknown": ("error", "unknown label 17"),
        "crashes": ("error", "SIGSEGV"),
        "swells": ("error", "out of memory"),
        None: ("ok", ""),
    }
    method = {"estimator": FAULTY, "memory_mb": 450}
    perform(job := job_for(method, vary={"params.fault": list(expected)}))
    for (_, outcome), (status, reason) in zip(
        read_outcomes(job.output), expected.values(), strict=True
    ):
        assert (outcome.record["status"], bool(outcome.arrays)) == (status, status == "ok")
        assert reason in outcome.record.get("reason", "")
    assert "no good" in Path(job.log).read_text()
    assert job.is_current
    assert not replace(job, digest="another").is_current


def test_a_fit_that_hangs_times_out():
    perform(job := job_for({"estimator": FAULTY, "params": {"fault": "hangs"}, "timeout": 0.5}))
    ((_, outcome),) = read_outcomes(job.output)
    assert outcome.record["status"] == "timeout"
    assert "0.5 s" in outcome.record["reason"]


def test_a_trial_that_a_signal_cut_short_is_fitted_again():
    def statuses():
        return [outcome.record["status"] for _, outcome in read_outcomes(job.output)]

    job = job_for({"estimator": FAULTY, "params": {"fault": "SIGTERM"}})
    Path("signal").touch()
    with pytest.raises(InterruptedError, match="SIGTERM"):
        perform(job)
    assert not Path(job.output).exists()

    job = job_for({"estimator": FAULTY}, vary={"params.fault": ["SIGKILL", None]})
    Path("signal").touch()
    perform(job)  # the system may have been short of memory, so the other trials go on
    assert (statuses(), job.is_current) == (["error", "ok"], False)


def test_a_method_gets_one_core_a_short_log_and_seeded_global_generators(monkeypatch):
    def thetas():
        perform(job)
        return [outcome.record.get("theta_used") for _, outcome in read_outcomes(job.output)]

    monkeypatch.delenv("PYTHONHASHSEED", raising=False)
    job = job_for({"estimator": FAULTY}, vary={"params.fault": ["draws", "spreads", "chatters"]})
    first = thetas()
    log = Path(job.log).read_text()
    assert (log[:5], log[-5:], len(log) < 1e6) == ("first", "last\n", True)
    assert first[1] == 1
    assert first[0] == thetas()[0] > 0


def test_data_that_give_no_split_give_every_trial_a_status():
    Path("words.csv").write_text("x,kind\n" + "1,a\n2,b\n" * 9 + "3\n")
    Path("rare.csv").write_text("x,kind\n" + "1,a\n2,b\n" * 200 + "3,c\n" * 2)
    planned = plan(
        **TINY,
        only_methods="OSNN",
        datasets={name: {"path": f"{name}.csv", "hidden": ["c"]} for name in ("words", "rare")},
        experiments={"table1": {"vary": {"new_share": [0.2]}}},
    )
    for name, status, reason in [
        ("words", "unavailable", "line 20"),
        ("rare", "skipped", "class 'c' has 2 row(s), which leaves 2 + 5 + 5 of the 40 + 80 + 80"),
    ]:
        prepare_dataset(planned.prepare(name))
        splitting.split(planned.split("table1", name, "0-0"))
        splitting.export(planned.export("table1", name, 0))
        perform(planned.fit("table1", name, "OSNN", "0-0"))
        score(job := planned.score("table1", name))
        trials = read_trials([job.output])
        assert trials["status"].tolist() == [status]
        assert trials["macro_f1"].isna().all()
        assert reason in failure_notes(trials)[0]


def test_named_outputs_are_stored():
    job = job_for({"estimator": "tests.suite.misbehaving.Talkative", "given": ["n_new", "theta"]})
    (outcome,) = outcomes(job)
    record, arrays = outcome.record, outcome.arrays
    assert (record["n_new"], record["drift_detected"], record["share_bound"]) == (3, 1, 0.25)
    assert (record["theta_used"], record["warnings"]) == (0.5, "UserWarning")
    assert arrays["probabilities"][0].tolist() == pytest.approx([0.2, 0.3, 0.4, 0.1])  # new last
    assert (arrays["selected"].shape, arrays["groups"].shape) == ((80,), (80,))
    secret = Secret.read(np.load(job.cell.truth("0-0")), next(job.protocol.trials(range(1))))
    assert set(secret.test_classes[secret.test < 0]) == set(range(6)) - set(secret.known)


def test_a_selector_needs_no_predict():
    (outcome,) = outcomes(job_for({"estimator": "eulac.selection.NewRowSelector"}))
    assert outcome.record["status"] == "ok"
    assert {"selected", "p_values"} <= set(outcome.arrays)


def test_a_varied_parameter_passes_by_a_method_that_lacks_it():
    found = outcomes(
        job_for({"estimator": FAULTY}, vary={"params.theta": [0.2, 0.4], "params.x": [1]})
    )
    assert [outcome.record["theta_used"] for outcome in found] == [0.2, 0.4]


def test_tuning_finds_the_only_good_value_and_records_it():
    grid = {"radius": [1e-4, 0.4, 100, -1]}  # all is new; right; nothing is new; raises
    (outcome,) = outcomes(
        job_for({"estimator": "tests.suite.misbehaving.Ball", "tune": {"grid": grid}})
    )
    assert json.loads(outcome.record["chosen"]) == {"radius": 0.4}
    assert 0.4 < np.mean(outcome.arrays["predictions"] < 0) < 0.6


def test_an_edited_estimator_of_theta_is_not_served_from_the_shared_cache(tmp_path):
    method = {"estimator": "eulac.EULAC", "params": {"theta": {"estimator": "mine.Share"}}}
    for theta in 0.2, 0.95:
        Path("mine.py").write_text(f"class Share:\n def fit(self, X, y): self.theta_ = {theta}")
        perform(job := job_for(method, tmp_path))
        assert next(read_outcomes(job.output))[1].record["theta_used"] == pytest.approx(theta)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("0\n", "wrong length"),
        ("0\n2\n", "unknown label 2"),
        ("0\ncat\n", "unknown label 'cat'"),
        ("", "No columns"),
        (None, "wrote no"),
    ],
)
def test_bad_external_predictions(tmp_path, text, reason):
    if text is not None:
        (tmp_path / "p.csv").write_text(text)
    record = external_outcome(tmp_path / "p.csv", 2, 2).record
    assert record["status"] == "error"
    assert reason in record["reason"]


def test_shared_work_is_charged_to_whoever_reuses_it(tmp_path):
    first, second = SharedWork(tmp_path, ROOT), SharedWork(tmp_path, ROOT)
    call = _tail.known_class_scores.__wrapped__, (*blobs()[:2], 0), {}
    assert np.array_equal(first(*call)[0], second(*call)[0])
    assert first.saved_seconds == 0 < second.saved_seconds


def test_compiling_is_not_charged():
    spent, charged = time.process_time(), clock.processor_seconds()
    assert numba.njit(lambda x: x + 1)(1) == 2
    assert clock.processor_seconds() - charged < (time.process_time() - spent) / 2
