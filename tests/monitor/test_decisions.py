"""Names, merges, labels and audits, and taking them back."""

from dataclasses import asdict

import numpy as np
import pandas as pd
import pytest

import eulac
from eulac._scan.returned import keys_of
from eulac._tables import Table
from tests.cli.weeks import refusal, run, write
from tests.monitor.weeks import LABELLED, stored, truth, week

KINDS = truth(1, elm=30)["kind"]
ELMS = np.flatnonzero(KINDS == "elm")


def test_each_decision_is_logged_and_can_be_undone(monitor):
    monitor.add(week(2, elm=20, yew=30))
    before = [asdict(monitor.result(batch)) for batch in (1, 2)]
    for decide in (
        lambda: monitor.name(0, "OAK", without=[(1, ELMS[0])]),
        lambda: monitor.mute(1),
        lambda: monitor.merge(0, 1),
        lambda: monitor.untick(0, [(1, at) for at in ELMS[:9]]),
        lambda: monitor.label_rows({(1, ELMS[0]): "fir"}),
        lambda: monitor.label(truth(77)),
    ):
        decision = decide()
        assert pd.Timestamp.now("UTC") - pd.Timestamp(decision.time) < pd.Timedelta("1h")
        assert [asdict(monitor.result(batch)) for batch in (1, 2)] != before
        assert monitor.undo().number == decision.number
        assert [asdict(monitor.result(batch)) for batch in (1, 2)] == before
    log = monitor.status().decisions
    assert len(log) == 6 and all(own.undone for own in log)
    assert log[0].sentence == "Group 0 is the known class oak, with 49 rows."


def test_merged_groups_are_one_in_later_batches(monitor):
    monitor.add(week(2, yew=30))
    monitor.merge(0, 1)
    (group,) = monitor.add(week(3, elm=20, yew=20)).groups
    assert (group.group, group.size, group.total, group.first_seen) == (1, 40, 100, 1)


@pytest.mark.parametrize(
    ("decide", "cause"),
    [
        (lambda m: m.name(5, "fir"), "no group 5"),
        (lambda m: m.name(0, " "), "needs a name"),
        (lambda m: m.name(0, "Augmented"), "what new rows are called"),
        (lambda m: m.untick(0, [(1, KINDS.eq("oak").idxmax())]), "not in group 0"),
        (lambda m: m.merge(0, 0), "one group already"),
        (lambda m: m.label_rows({(1, 150): "oak"}), "no row at position 150"),
        (lambda m: m.undo(), "no decision"),
        (lambda m: m.forget(0), "no batch 0"),
        (lambda m: m.label(week(1)), "no column 'kind'"),
        (lambda m: m.add(week(2).rename(columns={"b": "c"})), "no column 'b'"),
        (lambda m: m.init("m", LABELLED, label="kind"), "holds a monitor already"),
    ],
)
def test_a_refusal_names_the_cause_and_changes_nothing(monitor, decide, cause):
    before = stored(monitor)
    with pytest.raises(ValueError, match=cause):
        decide(monitor)
    assert stored(monitor) == before


def test_labels_that_agree_name_their_group(monitor):
    rows = truth(1, elm=30).iloc[[*ELMS[:4], KINDS.eq("oak").idxmax()]]
    write("back.csv", rows, labelled=True)
    assert "Group 0 is the class elm" in monitor.label("back.csv").sentence
    with pytest.raises(ValueError, match="has all the labels"):
        monitor.label("back.csv")
    counts = monitor.export()["labelled_by"].value_counts().to_dict()
    assert counts == {"init": 300, "group": 26, "row": 5}
    again = monitor.scan_again()
    assert (again.answers["prediction"] == KINDS).all()
    # From 150 rows the interval ends near 10%, where "nothing new" turns into "cannot tell".
    assert (again.groups, again.interval[0]) == ([], 0)
    assert again.interval[1] < 0.11


def test_a_few_corrections_by_key_do_not_name_their_group(monitor):
    keys = np.array(keys_of(Table.of(week(1, elm=30)), ["a", "b"]))
    monitor.label(pd.DataFrame({"row_key": keys[ELMS[:4]], "kind": "oak"}))
    assert [(g.state, g.size) for g in monitor.result().groups] == [("new", 26)]
    monitor.label(pd.DataFrame({"row_key": keys[ELMS[4:28]], "kind": "elm"}))
    assert monitor.status().groups[0].name == "elm"


def test_an_audit_counts_once_its_round_is_answered(monitor):
    drawn = monitor.draw_audit(40)
    assert drawn.columns.tolist() == ["a", "b", "audit_key", "kind"]
    assert (drawn["a"] == week(1, elm=30)["a"][drawn.index]).all()
    for at, key in drawn["audit_key"][:-1].items():
        monitor.answer_audit(key, KINDS[at])
    assert monitor.result().audit is None and monitor.draw_audit(5).equals(drawn)
    assert monitor.audit_rows()["answered"].sum() == 39
    monitor.answer_audit(drawn["audit_key"].iloc[-1], "")
    first = monitor.result()
    assert (first.audit.labels, first.audit.skipped) == (39, 1)
    assert first.interval == first.audit.interval and first.interval[0] < 0.2 < first.interval[1]

    second = monitor.draw_audit(60)
    assert not set(second.index) & set(drawn.index)
    monitor.label(second.assign(kind=KINDS)[["audit_key", "kind"]])
    assert monitor.result().audit.rounds == 2
    assert np.ptp(monitor.scan_again().interval) < np.ptp(first.interval)


def test_the_loop_by_commands(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    write("labelled.csv", LABELLED, labelled=True)
    write("1.csv", truth(1, elm=30))
    write("2.csv", truth(2, elm=30, yew=40))
    assert "holds no monitor" in refusal(capsys, "monitor status m")
    run(capsys, "monitor init m labelled.csv --label kind --ignore tag --fail-above 5%")
    first = run(capsys, "monitor add m 1.csv -o out.csv --audit 50 --report page.html", code=3)
    assert first["files"] == ["out.csv", "page.html", "to_label.csv"]
    assert (pd.read_csv("out.csv")["group"] == (KINDS == "elm") - 1).all()

    audit = pd.read_csv("to_label.csv")
    audit["kind"] = audit["tag"].map(truth(1, elm=30).set_index("tag")["kind"])
    audit.to_csv("to_label.csv", index=False)
    run(capsys, "monitor add m 2.csv", code=3)
    assert "audit of batch 1" in run(capsys, "monitor label m to_label.csv")["sentence"]
    run(capsys, "monitor mute m 1")
    assert run(capsys, "monitor scan m")["verdict"] == "nothing_new"
    status = run(capsys, "monitor status m")
    assert [group["state"] for group in status["groups"]] == ["named", "muted"]
    assert "by the audit" in status["batches"][0]["headline"]
    assert "named elm" in str(eulac.Monitor("m").status())

    assert eulac.cli.main(["monitor", "export", "m", "-o", "all.csv", "--model", "now.eulac"]) == 0
    assert pd.read_csv("all.csv")["kind"].value_counts()["elm"] == 60
    expected = truth(3, elm=9, yew=9)["kind"].replace("yew", "augmented")
    assert (eulac.load("now.eulac").predict(week(3, elm=9, yew=9)) == expected).all()
    assert "all.csv exists" in refusal(capsys, "monitor export m -o all.csv")
    assert "would overwrite" in refusal(capsys, "monitor add m 2.csv -o m/monitor.db")
