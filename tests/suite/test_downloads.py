"""Downloads, against a server on this machine."""

import hashlib
import socket

import pytest

from eulac.benchmark.data import fetch as fetching
from eulac.benchmark.data.fetch import ChecksumError, UnavailableError, fetch
from eulac.benchmark.layout import DOWNLOADS
from tests.problems import ROOT
from tests.suite.test_data import CONTENT, zipped


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(fetching, "PAUSE_SECONDS", 0)


def download(*urls, **entry):
    file = {"name": "set/file", "urls": urls, "sha256": hashlib.sha256(CONTENT).hexdigest()}
    fetch(file | entry, DOWNLOADS, ROOT / "data/bundled")
    return (DOWNLOADS / "set/file").read_bytes()


def test_retries_then_caches_then_replaces_a_damaged_copy(server, capsys):
    server.answers["/f"] = ["cut", 503, CONTENT]
    assert download(f"{server.url}/f") == download(f"{server.url}/f") == CONTENT
    assert server.requests["/f"] == 3
    assert "100%" in capsys.readouterr().err
    (DOWNLOADS / "set/file").write_bytes(b"damaged")
    assert download(f"{server.url}/f") == CONTENT


@pytest.mark.parametrize(
    ("answer", "entry", "error", "cause", "requests"),
    [
        ("cut", {}, UnavailableError, "broke off", 3),
        (404, {}, UnavailableError, "HTTP 404", 1),
        (b"other", {}, ChecksumError, r"has sha256 \w{64}, expected \w{64}", 1),
        (b"other", {"unverified": True}, UnavailableError, r"\w{64}, expected \w{64}", 1),
    ],
)
def test_failures_leave_no_file(server, tmp_path, answer, entry, error, cause, requests):
    server.answers["/f"] = [answer]
    with pytest.raises(error, match=cause):
        download(f"{server.url}/f", **entry)
    assert server.requests["/f"] == requests
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


def test_the_next_url_may_be_a_zip(server):
    server.answers["/all.zip"] = [zipped(other=b"x", file=CONTENT)]
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        assert (
            download(f"http://127.0.0.1:{closed.getsockname()[1]}/f", f"{server.url}/all.zip")
            == CONTENT
        )
