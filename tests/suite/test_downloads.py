"""Downloads, against a server on this machine."""

import gzip
import hashlib
import io
import socket
import ssl
import zipfile
from types import SimpleNamespace

import pooch
import pytest
import trustme

from eulac.benchmark.data.fetch import ChecksumError, UnavailableError, fetch

CONTENT = b"".join(b"%d,2,a\n" % row for row in range(100))
PACKED = gzip.compress(CONTENT)
PAGE = b"\n<!-- portal -->\n<!DOCTYPE html>\n<html><body>Please log in</body></html>"

pinned_or_not = pytest.mark.parametrize("pin", [CONTENT, None], ids=["pinned", "unpinned"])


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    asked = []
    monkeypatch.setattr(pooch.core, "time", SimpleNamespace(sleep=asked.append))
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
    "web page came": reply(
        page := gzip.compress(PAGE), content_length=len(page), content_encoding="gzip"
    ),
    "did not answer": lambda handler: None,
    "damaged": reply(b"not gzip", content_length=8, content_encoding="gzip"),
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
    ("answer", "entry", "error", "cause", "requests"),
    [
        (404, {}, UnavailableError, "HTTP 404", 1),
        (b"other", {}, ChecksumError, r"expected sha256:\w{64} but got \w{64}", 3),
        (CONTENT, {"md5": "0" * 32}, ChecksumError, r"has md5 \w{32}, expected 0{32}", 1),
        (b"other", {"unverified": True}, UnavailableError, r"\w{64} but got \w{64}", 3),
        (zipped(other=CONTENT), {"path": "/all.zip"}, ChecksumError, "holds other", 3),
        (reply(CONTENT[:70]), {"pin": None}, UnavailableError, "no length.*sha256", 1),
        (reply(zipped(f=CONTENT)[:70]), {"path": "/all.zip"}, UnavailableError, "broke off", 3),
        (b"", {"urls": ["f.csv"]}, UnavailableError, "Invalid URL", 0),
    ],
)
def test_lasting_faults_are_named(get, server, tmp_path, answer, entry, error, cause, requests):
    with pytest.raises(error, match=cause):
        get(answer, **entry)
    assert (server.requests.total(), files_in(tmp_path)) == (requests, [])


def test_a_cut_body_with_no_length_is_fetched_again(get):
    assert get(reply(CONTENT[:70]), reply(CONTENT)) == CONTENT


def test_follows_a_redirect(get, server):
    server.answers["/moved"] = [CONTENT]
    assert get(reply(status=302, location="/moved"), pin=None) == CONTENT


@pytest.mark.parametrize("is_pinned", [True, False])
@pytest.mark.parametrize(
    ("name", "sent", "wanted"),
    [("f.gz", PACKED, PACKED), ("f", PACKED, CONTENT)],
    ids=["the file's own", "the transfer's"],
)
def test_content_encoding(get, name, sent, wanted, is_pinned):
    answer = reply(sent, content_length=len(sent), content_encoding="gzip")
    assert get(answer, name=name, pin=wanted if is_pinned else None) == wanted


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
