"""Inputs and outputs at fsspec's addresses, against an S3 server on this machine."""

import io
import logging
import socket
import threading
from itertools import count
from pathlib import Path
from types import SimpleNamespace

import pandas as pd
import pytest

import eulac
from eulac._tables import read_table
from eulac._tables.atomic import write_text

from .weekly import BATCH, LABELLED, answer, predict, refusal, run

pytestmark = pytest.mark.extra("s3fs", "moto", "flask_cors")
BUCKETS = count()


@pytest.fixture(scope="module")
def server():
    """``drops`` is the method whose connections are cut, and ``after`` runs after each GET."""
    import fsspec
    from moto.server import DomainDispatcherApplication, create_backend_app
    from werkzeug.serving import make_server

    s3 = DomainDispatcherApplication(create_backend_app)
    state = SimpleNamespace(drops=None, after=None)

    def serve(request, respond):
        method, is_object = request["REQUEST_METHOD"], "/" in request["PATH_INFO"].strip("/")
        if method == state.drops == "PUT":
            request["wsgi.input"].read(100)
            request["werkzeug.socket"].shutdown(socket.SHUT_RDWR)
            raise ConnectionError
        body = b"".join(s3(request, respond))
        if method == "GET" and is_object and state.after:
            state.after()
        if method == state.drops == "GET" and is_object:
            yield body[: len(body) // 2]
            request["werkzeug.socket"].shutdown(socket.SHUT_RDWR)
            raise ConnectionError
        yield body

    listener = make_server("127.0.0.1", 0, serve, threaded=True)
    state.url = f"http://127.0.0.1:{listener.port}"
    threading.Thread(target=listener.serve_forever, daemon=True).start()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("AWS_EC2_METADATA_DISABLED", "true")
        patch.setenv("NO_PROXY", "127.0.0.1")
        patch.setattr(logging.getLogger("werkzeug"), "disabled", True)
        patch.setattr("s3fs.S3FileSystem.retries", 1)
        settings = {"endpoint_url": state.url, "key": "test", "secret": "test"}
        settings["config_kwargs"] = {"retries": {"total_max_attempts": 1}}
        patch.setitem(fsspec.config.conf, "s3", settings)
        state.store = fsspec.filesystem("s3", skip_instance_cache=True, use_listings_cache=False)
        yield state
    listener.shutdown()


@pytest.fixture
def bucket(server):
    server.drops = server.after = None
    server.store.mkdir(name := f"s3://data{next(BUCKETS)}")
    for file in "labelled.csv", "batch.csv":
        server.store.put_file(file, f"{name}/{file}")
    return name


def test_every_input_and_output_may_be_an_address(server, bucket):
    def scanned(at):
        outputs = {"-o": "out.csv.gz", "--model": "m", "--report": "r.html", "--to-label-file": "t"}
        words = [word for flag, name in outputs.items() for word in (flag, f"{at}/{name}")]
        files = f"{at}/labelled.csv", f"{at}/batch.csv"
        return answer("scan", *files, "--label", "kind", "--to-label", 5, *words)

    local = scanned(".")
    for _ in range(2):  # the second replaces outputs of its own kind
        assert scanned(bucket).interval == local.interval
    for name in "out.csv.gz", "m", "t":
        assert server.store.cat(f"{bucket}/{name}") == Path(name).read_bytes()
    assert f"{bucket}/batch.csv" in server.store.cat(f"{bucket}/r.html").decode()
    assert predict(f"{bucket}/batch.csv", model=f"{bucket}/m").right


def test_from_python(server, bucket):
    result = eulac.scan(LABELLED, f"{bucket}/batch.csv", label="kind")
    result.save(f"{bucket}/model")
    assert [*eulac.load(f"{bucket}/model").classes_] == [*result.model.classes_]


def test_a_prefix_is_a_folder(server, bucket):
    LABELLED.to_parquet("lake", partition_cols=["kind"])
    server.store.put("lake", f"{bucket}/lake", recursive=True)
    server.store.pipe(f"{bucket}/lake-old/0.parquet", BATCH.to_parquet())
    assert read_table(f"{bucket}/lake/").cells == read_table("lake").cells


@pytest.mark.parametrize(
    ("data", "output", "cause"),
    [
        ("{}/batch.csv", "{}/batch.csv", "would overwrite"),
        ("{}", "{}/out.csv", "would become a part of the input"),
        ("batch.csv", "{}/labelled.csv", "is no earlier output"),
        ("batch.csv", "{}-absent/out.csv", "-absent/out.csv: "),
        ("{}/absent.csv", "out.csv", "/absent.csv: No such file"),
        ("nowhere://batch.csv", "out.csv", "nowhere://batch.csv: "),
    ],
)
def test_refusals(model, server, bucket, data, output, cause):
    assert cause in refusal("predict", "model", data.format(bucket), "-o", output.format(bucket))
    assert server.store.cat(f"{bucket}/labelled.csv") == Path("labelled.csv").read_bytes()


def test_a_connection_that_drops_while_reading(model, server, bucket):
    server.drops = "GET"
    line = refusal("predict", "model", f"{bucket}/batch.csv", "-o", "out.csv")
    assert f"{bucket}/batch.csv: it could not be read" in line
    assert not Path("out.csv").exists()


def test_a_connection_that_drops_while_writing_leaves_the_earlier_object(model, server, bucket):
    words = "predict", "model", "batch.csv", "-o", f"{bucket}/out.csv"
    assert run(*words).code == 0
    server.drops = "PUT"
    assert f"{bucket}/out.csv: it could not be written" in refusal(*words, "--groups")
    earlier = pd.read_csv(io.BytesIO(server.store.cat(f"{bucket}/out.csv")))
    assert earlier.shape == (160, 4) and len(server.store.find(bucket)) == 3


def test_an_object_that_is_replaced_while_it_is_read(server, bucket):
    server.after = lambda: server.store.pipe(f"{bucket}/batch.csv", b"a,b\n1,2\n")
    with pytest.raises(ValueError, match="changed while"):
        read_table(f"{bucket}/batch.csv")


def test_a_signature_is_used_and_never_shown(model, server, bucket):
    server.store.chmod(f"{bucket}/batch.csv", "public-read")
    web = bucket.replace("s3:/", server.url)
    assert read_table(f"{web}/batch.csv?token=secret").source == f"{web}/batch.csv"
    assert "secret" not in refusal("predict", "model", f"{web}/x?token=secret", "-o", "out.csv")
    assert "only reads" in refusal("predict", "model", "batch.csv", "-o", f"{web}/out.csv")


def test_a_store_with_folders_gets_the_file_under_another_name_first(monkeypatch):
    import fsspec

    def cut(store, local, remote):
        store.pipe_file(remote, b"half")
        raise ConnectionResetError

    memory = fsspec.filesystem("memory")
    write_text("memory://eulac/page", "whole")
    monkeypatch.setattr(type(memory), "put_file", cut)
    with pytest.raises(OSError, match="could not be written"):
        write_text("memory://eulac/page", "later")
    assert memory.cat("/eulac", recursive=True, on_error="omit") == {"/eulac/page": b"whole"}
