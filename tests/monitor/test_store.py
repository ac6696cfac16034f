"""What the folder holds, and that nothing in it is lost."""

import os
import shutil
import sqlite3
import threading
from contextlib import closing
from pathlib import Path

import pyarrow as pa
import pytest

from benchmarks.monitor import killed
from eulac import Monitor
from eulac._monitor import rows, scanning
from eulac._store import database
from tests.cli.weeks import write
from tests.monitor.weeks import LABELLED, kinds, stored, truth, week


def test_the_same_rows_are_recognised_in_another_format_and_order(monitor):
    shuffled = truth(1, elm=30).sample(frac=1, random_state=0)
    write("copy.csv", shuffled)
    before, result = stored(monitor), monitor.add("copy.csv")
    assert (result.batch, result.repeated, kinds(result)) == (1, True, [("appeared", 0)])
    assert (result.answers["group"].to_numpy() == (shuffled["kind"] == "elm") - 1).all()
    assert stored(monitor) == before and "batch 1 already" in str(result)


def test_ignored_cells_are_never_stored(tmp_path):
    def nested(frame, *kept):
        user = [{"mail": f"secret{at}@x", "b": b} for at, b in enumerate(frame["b"])]
        columns = {name: frame[name] for name in ("a", *kept)}
        return pa.table({**columns, "user": user, "note": ["secret"] * len(frame)})

    ignore = ["user.mail", "note"]
    monitor = Monitor.init(tmp_path, nested(LABELLED, "kind"), label="kind", ignore=ignore)
    batch = nested(week(1, elm=30))
    assert monitor.add(batch.append_column("extra", batch["note"])).groups
    monitor.label(nested(truth(2), "kind"))
    assert b"secret" not in stored(monitor) and b"mail" not in monitor.export().to_csv().encode()


def test_a_forgotten_batch_leaves_no_trace(tmp_path):
    monitor = Monitor.init(tmp_path, LABELLED, label="kind", ignore="tag", show="tag")
    monitor.add(week(7001, elm=30, yew=30))
    monitor.add(week(7002, elm=30))
    monitor.label(truth(7001, elm=30, yew=30).query("kind == 'oak'"))
    value = week(7001, elm=30, yew=30)["a"].to_numpy()[:3].tobytes()
    assert b"t7001-" in stored(monitor) and value in stored(monitor)
    monitor.forget(1)
    assert b"t7001-" not in stored(monitor) and value not in stored(monitor)
    (group,) = monitor.status().groups
    assert group.total == 30 and group.examples[0].cells["tag"].startswith("t7002-")
    assert len(monitor.export()) == len(LABELLED)
    with pytest.raises(ValueError, match="cannot be undone"):
        monitor.undo()
    result = monitor.add(week(7003, elm=30))
    assert (result.batch, result.groups[0].group) == (3, group.group)


def test_rows_come_back_across_chunks(monitor, monkeypatch):
    monkeypatch.setattr(rows, "CHUNK_ROWS", 16)
    other = Monitor.init("other", LABELLED, label="kind", ignore="tag")
    assert other.rows(0).equals(LABELLED[["a", "b"]])
    wanted = [299, 0, 17, 17, 16]
    assert (other.features(0, wanted) == monitor.features(0, None)[wanted]).all()


def test_another_scan_and_a_decision_during_a_fit_are_kept(monitor, monkeypatch):
    fit = scanning.Job.fit

    def overtaken(job):
        monkeypatch.setattr(scanning.Job, "fit", fit)
        monitor.mute(0)
        monitor.add(week(2, yew=30))
        fit(job)

    monkeypatch.setattr(scanning.Job, "fit", overtaken)
    result = monitor.add(week(3, elm=30, yew=40))
    assert result.batch == 3
    assert [(g.group, g.state) for g in result.groups] == [(1, "recurring"), (0, "muted")]


def test_threads_lose_no_decision(monitor):
    threads = [
        threading.Thread(target=Monitor("m").label_rows, args=[{(1, at): "fir"}]) for at in range(8)
    ]
    for step in ("start", "join"):
        for thread in threads:
            getattr(thread, step)()
    assert (monitor.answers()["label"] == "fir").sum() == len(monitor.status().decisions) == 8


def test_a_full_disk_changes_nothing(monitor, monkeypatch):
    connect, before = sqlite3.connect, stored(monitor)

    def cramped(*arguments, **options):
        db = connect(*arguments, **options)
        db.execute(f"PRAGMA max_page_count = {len(before) // 4096 + 1}")
        return db

    with monkeypatch.context() as patch:
        patch.setattr(sqlite3, "connect", cramped)
        with pytest.raises(ValueError, match=r"disk is full.*Nothing was changed"):
            monitor.add(week(2))
    assert stored(monitor) == before


def test_a_later_format_and_other_files_are_refused(monitor):
    with closing(sqlite3.connect(monitor.folder / database.FILE)) as db:
        db.execute(f"PRAGMA user_version = {database.FORMAT_VERSION + 1}")
    with pytest.raises(ValueError, match="upgrade eulac"):
        monitor.status()
    (monitor.folder / database.FILE).write_text("a,b\n" * 100)
    for attempt in (monitor.status, lambda: Monitor.init("m", LABELLED, label="kind")):
        with pytest.raises(ValueError, match="damaged, or is no monitor"):
            attempt()
    (monitor.folder / database.FILE).write_text("")  # as a killed init leaves it
    assert Monitor.init("m", LABELLED, label="kind", ignore="tag").status().batches == []


@pytest.mark.skipif(not hasattr(os, "fork"), reason="the killed process is a fork")
def test_kills_lose_nothing(tmp_path):
    assert killed(tmp_path, 6)[0] == 0


def test_a_folder_of_format_1_opens_whole(tmp_path):
    monitor = Monitor(shutil.copytree(Path(__file__).parent / "stored/format-1", tmp_path / "m"))
    status, second = monitor.status(), monitor.result(2)
    assert [(own.file, own.rows) for own in status.batches] == [("week 1", 170), ("week 2", 140)]
    assert [(g.state, g.name, g.total) for g in status.groups] == [
        ("recurring", None, 50),
        ("named", "yew", 20),
    ]
    assert [bool(own.undone) for own in status.decisions] == [False, False, True, False]
    assert (second.audit.labels, second.interval) == (30, pytest.approx((12 / 140, 38 / 140)))
    assert (
        monitor.rows(2).equals(week(2, elm=20)[["tag", "a", "b"]]) and len(monitor.export()) == 227
    )
    assert monitor.add(week(2, elm=20)).repeated
    assert [(g.group, g.size) for g in monitor.add(week(3, elm=9, yew=9)).groups] == [(0, 9)]
