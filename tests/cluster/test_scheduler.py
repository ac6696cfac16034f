"""A cluster gives one machine's answers, and loses nothing."""

import os
import signal
import socket
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import eulac
from eulac._scan import cluster
from eulac._tables import limits
from tests.cli.weeks import COLUMNS, LABELLED, refusal, run, write
from tests.files.test_addresses import server  # noqa: F401

from .conftest import LARGE, LOOPBACK

pytestmark = pytest.mark.extra("distributed")
SCAN = f"scan labelled.csv lake {COLUMNS} --sample 400"


def assert_same(capsys, command, on_cluster, code=0):
    alone = run(capsys, f"{command} -o alone.parquet", code)
    shared = run(capsys, f"{command} -o shared.parquet {on_cluster}", code)
    assert shared | {"files": []} == alone | {"files": []}
    rows = pd.read_parquet("shared.parquet")
    pd.testing.assert_frame_equal(rows, pd.read_parquet("alone.parquet"), atol=1e-4)
    return shared, rows


def names(folder="."):
    return sorted(path.name for path in Path(folder).iterdir())


def test_a_worker_is_killed_midway(capsys, client, on_cluster, monkeypatch):
    submit, written, victims = cluster.Cluster._submit, [], []

    def killing(self, *arguments):
        future = submit(self, *arguments)
        written[:] = Path().glob(".*.shared.parquet/part-*")
        if written and not victims:
            victims.extend(client.run(os.getpid).values())
            os.kill(victims[0], signal.SIGKILL)
        return future

    monkeypatch.setattr(cluster.Cluster, "_submit", killing)
    found, rows = assert_same(capsys, SCAN, on_cluster)
    assert victims
    assert victims[0] not in client.run(os.getpid).values()
    assert (found["verdict"], found["rows"]) == ("new_classes", 3600)
    assert np.mean((rows["prediction"] == "augmented") == (LARGE["kind"] == "elm")) > 0.98
    parts = [f"part-{number:06}.parquet" for number in range(12)]
    assert names("shared.parquet") == ["_eulac.json", *parts]
    assert not [name for name in names() if name.startswith(".")]


def test_predict_with_a_warning_about_all_rows(capsys, on_cluster):
    run(capsys, f"fit labelled.csv batch.csv {COLUMNS} -o model")
    gaps = LARGE.drop(columns="kind").assign(a=LARGE["a"].mask(LARGE.index >= 2400))
    gaps.to_parquet("gaps.parquet", row_group_size=300)
    found, _ = assert_same(capsys, "predict model gaps.parquet --groups", on_cluster)
    assert any("'a'" in text and "33%" in text for text in found["warnings"])


def test_other_formats_travel_with_their_tasks(capsys, on_cluster, monkeypatch):
    monkeypatch.setattr(limits, "BLOCK_ROWS", 500)
    write("large.csv", LARGE)
    command = f"scan labelled.csv large.csv quiet.csv {COLUMNS} --sample 400"
    _, rows = assert_same(capsys, command, on_cluster)
    assert rows["batch"].value_counts().to_dict() == {"large.csv": 3600, "quiet.csv": 120}


def test_labels_by_identifier_and_in_the_batch(capsys, on_cluster):
    both = LARGE.assign(kind=LARGE["kind"].where((LARGE.index % 5 == 0) & (LARGE["kind"] != "elm")))
    both.to_parquet("both.parquet", row_group_size=300)
    LARGE[LARGE["kind"] == "elm"][::30][["tag", "kind"]].to_csv("elms.csv", index=False)
    command = f"scan both.parquet {COLUMNS} --sample 400 --labels elms.csv"
    found, _ = assert_same(capsys, command, on_cluster)
    assert "elm" in {own["name"] for own in found["classes"]}


def test_from_python_with_a_classifier_of_ones_own(client):
    class Oaks:
        def predict(self, rows):
            return ["oak"] * len(rows)

    options = {"label": "kind", "ignore": "tag", "sample": 400, "classifier": Oaks()}
    alone = eulac.scan(LABELLED, "lake", **options)
    shared = eulac.scan(LABELLED, "lake", **options, scheduler=client.scheduler.address)
    assert shared.to_dict() == alone.to_dict()
    pd.testing.assert_frame_equal(shared.answers, alone.answers, atol=1e-4)
    assert shared.draw_audit(20).equals(alone.draw_audit(20))


def test_only_an_untouched_output_is_replaced(capsys, on_cluster):
    run(capsys, f"fit labelled.csv batch.csv {COLUMNS} -o model")
    predict = f"predict model lake {on_cluster} -o"
    run(capsys, f"{predict} out")
    run(capsys, f"predict model batch.csv {on_cluster} -o out")
    assert len(pd.read_parquet("out")) == 160
    pd.read_parquet("out").assign(kind="oak").to_parquet("out/part-000000.parquet")
    assert "not replaced" in refusal(capsys, f"{predict} out")
    assert "kind" in pd.read_parquet("out")
    Path("own").mkdir()
    Path("own/notes.txt").write_text("mine")
    assert "not replaced" in refusal(capsys, f"{predict} own")
    assert "would overwrite" in refusal(capsys, f"{predict} .")
    assert "a part of the input" in refusal(capsys, f"{predict} lake/out")
    assert "folder of Parquet files" in refusal(capsys, f"{predict} out.csv")


def test_bad_input_on_a_worker_leaves_the_earlier_output(capsys, on_cluster):
    run(capsys, f"fit labelled.csv batch.csv {COLUMNS} -o model")
    run(capsys, f"predict model batch.csv {on_cluster} -o out")
    bad = LARGE.assign(a=LARGE["a"].astype(str).mask(LARGE.index == 3000, "nine"))
    bad.to_parquet("bad.parquet", row_group_size=300)
    before, predict = names(), "predict model bad.parquet -o"
    told = refusal(capsys, f"{predict} out {on_cluster}")
    assert "row 3001" in told
    assert told == refusal(capsys, f"{predict} alone.parquet")
    assert (names(), len(pd.read_parquet("out"))) == (before, 160)


def test_no_scheduler_at_the_address(capsys, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.5)
    with socket.socket() as own:
        own.bind(("127.0.0.1", 0))  # held, and not listening
        address = f"tcp://127.0.0.1:{own.getsockname()[1]}"
        assert "no Dask scheduler answers" in refusal(capsys, f"{SCAN} --scheduler {address}")


def test_a_cluster_with_no_worker(capsys, monkeypatch):
    from distributed import LocalCluster

    monkeypatch.setattr(cluster, "WORKER_SECONDS", 0.5)
    with LocalCluster(n_workers=0, **LOOPBACK) as empty:
        assert "no worker" in refusal(capsys, f"{SCAN} --scheduler {empty.scheduler_address}")


@pytest.mark.extra("s3fs", "moto", "flask_cors")
def test_workers_read_and_write_an_object_store(capsys, client, on_cluster, server, monkeypatch):  # noqa: F811
    import fsspec

    def configure(settings):
        import fsspec

        os.environ.update(AWS_EC2_METADATA_DISABLED="true", NO_PROXY="127.0.0.1")
        fsspec.config.conf["s3"] = settings

    client.run(configure, fsspec.config.conf["s3"])
    server.store.mkdir("s3://cluster")
    server.store.put("lake", "s3://cluster/lake", recursive=True)
    monkeypatch.setattr("s3fs.S3FileSystem.get", None, raising=False)  # nothing is downloaded
    run(capsys, f"{SCAN} -o alone.parquet")
    remote = SCAN.replace("lake", "s3://cluster/lake")
    run(capsys, f"{remote} -o s3://cluster/out {on_cluster}")
    rows = pd.read_parquet("cluster/out", filesystem=server.store)
    pd.testing.assert_frame_equal(rows, pd.read_parquet("alone.parquet"), atol=1e-4)
    server.drops = "PUT"
    assert "could not be written" in refusal(capsys, f"{remote} -o s3://cluster/cut {on_cluster}")
    server.drops = None
    assert server.store.ls("cluster") == ["cluster/lake", "cluster/out"]
