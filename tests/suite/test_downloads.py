"""Downloads, against a server on this machine."""

import gzip
import hashlib
import io
import socket
import ssl
import time
import zipfile
from email.utils import formatdate
from types import SimpleNamespace

import pytest
import trustme

from eulac.benchmark.data import download as downloading
from eulac.benchmark.data.fetch import ChecksumError, UnavailableError, fetch

CONTENT = b"".join(b"%d,2,a\n" % row for row in range(100))
PACKED = gzip.compress(CONTENT)
PAGE = b"\n<!-- portal -->\n<!DOCTYPE html>\n<html><body>Please log in</body></html>"

pinned_or_not = pytest.mark.parametrize("pin", [CONTENT, None], ids=["pinned", "unpinned"])


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    asked = []
    monkeypatch.setattr(downloading, "time", SimpleNamespace(sleep=asked.append))
    return asked


@pytest.fixture
def get(server, tmp_path):
    """Serve these answers in turn, fetch, and return what the cache holds."""

    def fetched(*answers, pin=CONTENT, name="f", path="/f", offline=False, **entry):
        server.answers[path] = answers
        server.requests.clear()
        file = {"name": f"set/{name}", "urls": [server.url + path]} | entry
        if pin is not None:
            file["sha256"] = hashlib.sha256(pin).hexdigest()
        fetch(file, tmp_path, tmp_path / "no bundle", offline)
        return (tmp_path / file["name"]).read_bytes()

    return fetched


@pytest.fixture
def closed_port():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{closed.getsockname()[1]}"


def reply(body=b"", status=200, **headers):
    """Without a length, unless one is given."""

    def answer(handler):
        handler.send_response(status)
        for name, value in headers.items():
            handler.send_header(name.replace("_", "-"), str(value))
        handler.end_headers()
        handler.wfile.write(body)

    return answer


def ranged(content, most, starts, tag=None):
    """Honours ranges, and breaks off after ``most`` bytes."""

    def answer(handler):
        start = int(handler.headers.get("Range", "bytes=0-")[6:-1])
        start *= handler.headers.get("If-Range", tag) == tag
        starts.append(start)
        headers = {"content_length": len(content) - start} | ({"etag": tag} if tag else {})
        if start:
            headers["content_range"] = f"bytes {start}-{len(content) - 1}/{len(content)}"
        reply(content[start : start + most], 206 if start else 200, **headers)(handler)

    return answer


def zipped(**members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def files_in(folder):
    return [path.name for path in folder.rglob("*") if path.is_file()]


PASSING = {
    "broke off": "cut",
    "HTTP 503": 503,
    "HTTP 202": reply(status=202, content_length=0),
    "empty": b"",
    "web page": PAGE,
    "web page came": reply(gzip.compress(PAGE), content_encoding="gzip"),
    "did not answer": lambda handler: None,
    "damaged": reply(b"not gzip", content_length=8, content_encoding="gzip"),
    "could not continue": reply(b"xy", 206, content_range="bytes 7-8/9"),
}


@pinned_or_not
@pytest.mark.parametrize("cause", PASSING)
def test_passing_faults_are_retried_named_and_never_cached(get, server, tmp_path, cause, pin):
    with pytest.raises(UnavailableError, match=cause):
        get(PASSING[cause], pin=pin)
    assert (server.requests["/f"], files_in(tmp_path)) == (3, [])
    assert get(PASSING[cause], CONTENT, pin=pin) == CONTENT
    assert files_in(tmp_path) == ["f"]


@pytest.mark.parametrize(
    ("answer", "entry", "error", "cause"),
    [
        (404, {}, UnavailableError, "HTTP 404"),
        (b"other", {}, ChecksumError, r"has sha256 \w{64}, expected \w{64}"),
        (b"other", {"unverified": True}, UnavailableError, r"\w{64}, expected \w{64}"),
        (zipped(other=CONTENT), {"path": "/all.zip"}, ChecksumError, "holds other"),
        (reply(status=429, retry_after=3600), {}, UnavailableError, "wait 3,600 s"),
    ],
)
def test_lasting_faults_are_not_retried(get, server, tmp_path, answer, entry, error, cause):
    with pytest.raises(error, match=cause):
        get(answer, **entry)
    assert (server.requests.total(), files_in(tmp_path)) == (1, [])


@pinned_or_not
def test_a_cut_body_with_no_length_is_fetched_again(get, pin):
    assert get(reply(CONTENT[:70]), reply(CONTENT), pin=pin) == CONTENT


def test_a_body_that_is_always_cut_does_not_stop_the_run(get):
    with pytest.raises(UnavailableError, match=r"broke off .* expected \w{64}"):
        get(reply(CONTENT[:70]))
    with pytest.raises(UnavailableError, match="broke off"):
        get(reply(zipped(f=CONTENT)[:70]), path="/all.zip")


@pytest.mark.parametrize("is_pinned", [True, False])
@pytest.mark.parametrize(
    ("name", "sent", "wanted"),
    [("f.gz", PACKED, PACKED), ("f", PACKED, CONTENT), ("f.gz", gzip.compress(PACKED), PACKED)],
    ids=["the file's own", "the transfer's", "both"],
)
def test_content_encoding(get, name, sent, wanted, is_pinned):
    answer = reply(sent, content_length=len(sent), content_encoding="gzip")
    assert get(answer, name=name, pin=wanted if is_pinned else None) == wanted


def test_waits_as_long_as_the_server_asks(get, waits):
    date = formatdate(time.time() + 50, usegmt=True)
    get(reply(status=429, retry_after=7), reply(status=503, retry_after=date), CONTENT)
    get(reply(status=503, retry_after="soon"), CONTENT, name="g")
    assert waits == [7, pytest.approx(45, abs=5), 0.5]


@pytest.mark.parametrize(("pin", "tag"), [(CONTENT, None), (None, '"1"')], ids=["pin", "tag"])
def test_continues_for_as_long_as_more_arrives(get, pin, tag):
    assert get(ranged(CONTENT, 100, starts := [], tag), pin=pin) == CONTENT
    assert starts == list(range(0, len(CONTENT), 100))


def test_never_splices_what_nothing_vouches_for(get):
    with pytest.raises(UnavailableError):
        get(ranged(CONTENT, 100, starts := []), pin=None)
    assert starts == [0, 0, 0]


def test_a_bad_splice_starts_anew(get):
    assert get("cut", ranged(CONTENT, 1000, starts := [])) == CONTENT
    assert starts == [4, 0]


@pytest.mark.parametrize(("tag", "content", "start"), [('"1"', CONTENT, 100), ('"2"', PACKED, 0)])
def test_the_next_run_continues_the_same_version_only(get, tmp_path, tag, content, start):
    with pytest.raises(UnavailableError):
        get(ranged(CONTENT, 100, [], '"1"'), 503, pin=None)
    assert get(ranged(content, 1000, starts := [], tag), pin=None) == content
    assert (starts, files_in(tmp_path)) == ([start], ["f"])


@pytest.mark.parametrize(("stale", "pin"), [(b"damaged", CONTENT), (PAGE, None), (b"", None)])
def test_caches_and_replaces_a_bad_copy(get, tmp_path, capsys, stale, pin):
    assert get(CONTENT, pin=pin) == get(404, pin=pin) == CONTENT
    assert "100%" in capsys.readouterr().err
    (tmp_path / "set/f").write_bytes(stale)
    assert get(CONTENT, pin=pin) == CONTENT


def test_the_next_url_may_be_a_zip(get, server, closed_port):
    urls = [f"{closed_port}/f", f"{server.url}/all.zip"]
    assert get(zipped(other=b"x", f=CONTENT), path="/all.zip", urls=urls) == CONTENT


def test_offline_uses_the_cache_and_asks_nobody(get, server):
    with pytest.raises(UnavailableError, match="offline"):
        get(CONTENT, offline=True)
    assert not server.requests
    assert get(CONTENT) == get(404, offline=True)


def test_names_a_dead_host_and_a_dead_proxy(get, closed_port, monkeypatch, waits):
    with pytest.raises(UnavailableError, match="no connection"):
        get(urls=[f"{closed_port}/f"])
    for name in "NO_PROXY", "no_proxy":
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("http_proxy", closed_port)
    with pytest.raises(UnavailableError, match="proxy"):
        get(CONTENT)
    assert not waits


def test_names_an_untrusted_certificate_and_its_remedy_works(get, server, tmp_path, monkeypatch):
    authority = trustme.CA()
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    server.get_request = lambda: (context.wrap_socket(server.socket.accept()[0], True), ("", 0))
    server.url = server.url.replace("http", "https")
    with pytest.raises(UnavailableError, match=r"certificate is not trusted.*REQUESTS_CA_BUNDLE"):
        get(CONTENT)
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(tmp_path / "authority.pem"))
    assert get(CONTENT) == CONTENT
