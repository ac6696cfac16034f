"""Each kind of input goes through the store, and gives the same group there again."""

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import dump_svmlight_file

from eulac import Monitor
from tests.cli.weeks import KNOWN, trees

CODES = {"oak": 0, "ash": 1, "birch": 2, "elm": 3}


def headerless(frame, path):
    frame[["tag", "a", "b", "kind"]].to_csv(path, header=False, index=False)
    return path


def libsvm(frame, path):
    dump_svmlight_file(frame[["a", "b"]].to_numpy(), frame["kind"].map(CODES), str(path))
    return path


def lists(frame, _):
    words = frame["kind"].map(lambda kind: f"leaf of {kind}")
    return frame.assign(v=frame[["a", "b"]].to_numpy().tolist(), words=words)


def answered(frame, _):
    said = frame["kind"].replace("elm", "ash")
    return frame.assign(said=said, soil=np.where(frame["kind"] == "elm", "clay", "sand"))


@pytest.mark.parametrize(
    ("form", "options"),
    [
        (headerless, {"label": 3, "ignore": 0, "header": False}),
        (libsvm, {}),
        (lists, {"label": "kind", "vectors": "v", "text": "words"}),
        (answered, {"label": "kind", "ignore": "tag", "keep_prediction": "said"}),
    ],
)
def test_a_group_is_found_named_and_exported(tmp_path, form, options):
    labelled, batch = trees(0, **KNOWN), trees(1, **KNOWN, elm=30)
    monitor = Monitor.init(tmp_path / "m", form(labelled, tmp_path / "0"), **options)
    result = monitor.add(form(batch, tmp_path / "1"))
    assert (result.answers["group"].to_numpy() == (batch["kind"] == "elm") - 1).all()
    if form is answered:
        assert result.classifier.groups[0].classes[0].name == "ash"
    if form is lists:
        assert "elm" in result.groups[0].words
    assert len(monitor.draw_audit(5)) == 5
    monitor.name(0, "fourth")
    again = monitor.scan_again()
    assert (again.answers["best_known"] == "fourth").sum() == 30
    assert not [text for text in again.warnings if "spelled" in text or "no labelled" in text]
    monitor._export(tmp_path / "all.csv", None)
    assert len(pd.read_csv(tmp_path / "all.csv", header=None)) - 150 in (0, 1)
    assert (monitor.export()[monitor.label_column] == "fourth").sum() == 30
    assert b"t1-" not in (monitor.folder / "monitor.db").read_bytes()
