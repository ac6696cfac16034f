"""A file from one URL. pooch transfers it, checks it and tries again; this names what failed."""

import re
import tempfile
import zipfile
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import urlparse

import pooch
import requests
import urllib3

from ..._tables.compression import zip_member

RETRIES = 2
TIMEOUTS = (4, 30)  # seconds to connect, and between bytes
PASSING_STATUSES = {202, 204, 408, 425, 429, *range(500, 600)}
WEB_PAGE = re.compile(
    rb"(\xef\xbb\xbf)?\s*(<!--.*?-->\s*|<\?xml[^>]*>\s*)*+<(!doctype\s+html|html|head|body)[\s>]",
    re.IGNORECASE | re.DOTALL,
)


class UnavailableError(Exception):
    """The file cannot be had just now; the run goes on without its data set."""


class ChecksumError(ValueError):
    """A source holds other bytes than the configuration pins."""


class _PassingFault(ValueError):
    """Another attempt may succeed. pooch makes one after any ``ValueError``."""


def pinned(file: dict) -> dict[str, str]:
    return {name: file[name].lower() for name in ("sha256", "md5") if file.get(name)}


def is_web_page(content: bytes) -> bool:
    """Login portals and maintenance notices come with the status 200. No format of ours is HTML."""
    return bool(WEB_PAGE.match(content[:4096]))


def download(url: str, file: dict) -> bytes:
    """The file's checked bytes."""
    name = PurePosixPath(file["name"]).name
    checksum = next(map(":".join, pinned(file).items()), None)
    with tempfile.TemporaryDirectory() as folder:
        source = pooch.Pooch(Path(folder), "", {name: checksum}, {name: url}, RETRIES)
        try:
            return Path(source.fetch(name, downloader=partial(_receive, file, name))).read_bytes()
        except (UnavailableError, _PassingFault) as error:
            raise UnavailableError(f"{url}: {error}") from None
        except ValueError as error:
            raise ChecksumError(f"wrong checksum: {url}: {error}") from None


def _receive(file: dict, name: str, url: str, target: str, _: pooch.Pooch) -> None:
    """Leave the wanted file in ``target``, for pooch to check."""
    transfer = pooch.HTTPDownloader(
        progressbar=True,
        chunk_size=2**16,
        timeout=TIMEOUTS,
        headers={"Accept-Encoding": "identity"},
        hooks={"response": partial(_check_response, file)},
    )
    try:
        transfer(url, target, None)
    except OSError as error:  # as requests' own errors are
        raise _explained(error) from None
    with open(target, "rb") as received:
        start = received.read(4096)
    if not start:
        raise _PassingFault("the answer was empty")
    if is_web_page(start):
        raise _PassingFault("a web page came instead of the file, as from a login or an outage")
    if urlparse(url).path.lower().endswith(".zip") and not name.lower().endswith(".zip"):
        try:
            with open(target, "rb") as archive:
                member = zip_member(archive, file.get("member", name))
        except zipfile.BadZipFile:
            raise _PassingFault("the transfer broke off, or this is no zip file") from None
        Path(target).write_bytes(member)


def _check_response(file: dict, response: requests.Response, **_: Any) -> None:
    if response.is_redirect:
        return
    if (status := response.status_code) != 200:
        raise (_PassingFault if status in PASSING_STATUSES else UnavailableError)(f"HTTP {status}")
    if not (pinned(file) or response.raw.chunked or "Content-Length" in response.headers):
        raise UnavailableError(
            "the server gives no length, so a cut transfer would pass for the whole file; "
            "give the file's sha256"
        )
    if file["name"].lower().endswith((".gz", ".tgz")):  # servers announce its own compression too
        response.raw.headers.discard("Content-Encoding")


def _explained(error: OSError) -> Exception:
    """Only passing faults are worth a retry, so having no network costs no time."""
    errors = requests.exceptions
    if isinstance(error, errors.ProxyError | errors.InvalidProxyURL):
        reason = "the proxy cannot be reached or refuses; check HTTPS_PROXY, HTTP_PROXY, NO_PROXY"
    elif found := re.search(r"certificate verify failed: ([^(]*)", str(error)):
        reason = (
            f"the server's certificate is not trusted ({found[1].strip()}); if your network "
            "has its own authority, name that one's file in REQUESTS_CA_BUNDLE"
        )
    elif isinstance(error, errors.ChunkedEncodingError | errors.ContentDecodingError):
        return _PassingFault("the transfer broke off or was damaged")
    elif isinstance(error, errors.SSLError) or not isinstance(
        error, errors.ConnectionError | errors.Timeout
    ):
        reason = str(error)
    elif isinstance(error.args[0], urllib3.exceptions.MaxRetryError):
        reason = "no connection"
    else:
        return _PassingFault("the server did not answer")
    return UnavailableError(reason)
