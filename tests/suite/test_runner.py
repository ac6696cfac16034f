import numpy as np
import pytest

from eulac.benchmark.runner import Supervisor
from eulac.benchmark.scoring import _external_outcome
from eulac.benchmark.shared_work import SharedWork
from eulac.theta import _tail
from tests.problems import ROOT, blobs


def test_each_fault_gets_its_status_and_the_next_fit_runs(tmp_path):
    limits = {"timeout": 60, "memory_mb": 450}
    supervisor = Supervisor(limits, str(ROOT), str(tmp_path / "log"), 1)
    for fault, status, reason in [
        ("raises", "error", "RuntimeError: no good"),
        ("declines", "declined", "not for me"),
        ("exits", "error", "SystemExit"),
        ("short", "error", "wrong length: expected 400 predictions, got 1"),
        ("unknown", "error", "unknown label 17"),
        ("crashes", "error", "SIGSEGV"),
        ("swells", "error", "out of memory"),
        ("hangs", "timeout", "0.5 s"),
        (None, "ok", ""),
    ]:
        limits["timeout"] = 0.5 if fault == "hangs" else 60
        entry = {"estimator": "tests.suite.misbehaving.Method", "params": {"fault": fault}}
        record, arrays = supervisor.run(
            entry, 0, blobs()[:3], {"scale": True, "keep_scores": False}, str(tmp_path)
        )
        assert (record["status"], bool(arrays)) == (status, status == "ok")
        assert reason in record.get("reason", "")
    supervisor.stop()
    assert "no good" in (tmp_path / "log").read_text()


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
    record, _ = _external_outcome(tmp_path / "p.csv", 2, 2)
    assert record["status"] == "error"
    assert reason in record["reason"]


def test_shared_work_is_charged_to_whoever_reuses_it(tmp_path):
    first, second = SharedWork(tmp_path), SharedWork(tmp_path)
    call = _tail.known_class_scores.__wrapped__, (*blobs()[:2], 0), {}
    assert np.array_equal(first(*call)[0], second(*call)[0])
    assert first.saved_seconds == 0 < second.saved_seconds
