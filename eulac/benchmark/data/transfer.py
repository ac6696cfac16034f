"""One URL's bytes as the server sends them, continued where they broke off."""

import hashlib
import re
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from urllib.parse import urlparse

import requests
import urllib3
from tqdm.auto import tqdm

from .checksums import UnavailableError

TIMEOUTS = (4, 30)  # seconds to connect, and between bytes
PASSING_STATUSES = {202, 204, 408, 425, 429, *range(500, 600)}


class PassingFault(Exception):
    """Another attempt may succeed, after ``wait`` seconds if the server asks for them."""

    def __init__(self, reason: str, wait: float = 0):
        super().__init__(reason)
        self.wait = wait


class Body(NamedTuple):
    content: bytes
    encoding: str
    is_whole: bool  # false where only the closed connection marked its end
    is_spliced: bool


class Transfer:
    """Keeps what has arrived in a folder. Only the same version of a file is ever continued."""

    def __init__(self, url: str, folder: Path, is_pinned: bool):
        self._url, self._is_pinned = url, is_pinned
        self._part = folder / f".{hashlib.sha256(url.encode()).hexdigest()[:16]}.part"
        self._version = self._part.with_suffix(".version")

    @property
    def size(self) -> int:
        return self._part.stat().st_size if self._part.exists() else 0

    @property
    def outlives_the_run(self) -> bool:
        return self._version.exists()

    def discard(self) -> None:
        self._part.unlink(missing_ok=True)
        self._version.unlink(missing_ok=True)

    def attempt(self) -> Body:
        headers = {"Accept-Encoding": "identity"}
        if self.size and self._version.exists():
            headers["If-Range"] = self._version.read_text(encoding="utf-8")
        if self.size and (self._is_pinned or "If-Range" in headers):
            headers["Range"] = f"bytes={self.size}-"
        with _get(self._url, headers) as response:
            status = response.status_code
            if status in PASSING_STATUSES:
                raise PassingFault(f"HTTP {status}", _retry_after(response))
            if status not in (200, 206, 416):
                raise UnavailableError(f"HTTP {status}")
            span = re.fullmatch(r"bytes (\d+)-\d+/(\d+)", response.headers.get("Content-Range", ""))
            if status == 200:
                self._start(response)
                return self._receive(response, response.raw.length_remaining)
            if status == 416 or not span or int(span[1]) != self.size:
                self.discard()
                raise PassingFault("the server could not continue the transfer")
            return self._receive(response, int(span[2]))

    def _start(self, response: requests.Response) -> None:
        self.discard()
        tag = response.headers.get("ETag", "W/")  # a weak tag does not promise the same bytes
        version = response.headers.get("Last-Modified") if tag.startswith("W/") else tag
        if version:
            self._part.parent.mkdir(parents=True, exist_ok=True)
            self._version.write_text(version, encoding="utf-8")

    def _receive(self, response: requests.Response, total: int | None) -> Body:
        start, name = self.size, PurePosixPath(urlparse(self._url).path).name
        self._part.parent.mkdir(parents=True, exist_ok=True)
        progress = tqdm(desc=name, total=total, initial=start, unit="B", unit_scale=True)
        try:
            with progress, self._part.open("ab") as part:
                for chunk in response.raw.stream(2**16, decode_content=False):
                    progress.update(part.write(chunk))
        except urllib3.exceptions.HTTPError:
            raise PassingFault("the transfer broke off") from None
        if self.size < (total or 0):
            raise PassingFault("the transfer broke off")
        encoding = response.headers.get("Content-Encoding", "")
        is_whole = total is not None or response.raw.chunked
        return Body(self._part.read_bytes(), encoding, is_whole, start > 0)


def _get(url: str, headers: dict[str, str]) -> requests.Response:
    """Only passing faults are worth a retry, so having no network costs no time."""
    try:
        return requests.get(url, headers=headers, stream=True, timeout=TIMEOUTS)
    except (requests.exceptions.ProxyError, requests.exceptions.InvalidProxyURL):
        reason = "the proxy cannot be reached or refuses; check HTTPS_PROXY, HTTP_PROXY, NO_PROXY"
    except requests.exceptions.SSLError as error:
        reason = "no secure connection could be agreed on"
        if found := re.search(r"certificate verify failed: ([^(]*)", str(error)):
            reason = (
                f"the server's certificate is not trusted ({found[1].strip()}); if your network "
                "has its own authority, name that one's file in REQUESTS_CA_BUNDLE"
            )
    except requests.TooManyRedirects:
        reason = "too many redirects"
    except ValueError:
        reason = "not an http or https address"
    except requests.RequestException as error:
        if not isinstance(error.args[0], urllib3.exceptions.MaxRetryError):
            raise PassingFault("the server did not answer") from None
        reason = "no connection"
    except OSError as error:  # as when REQUESTS_CA_BUNDLE names no file
        reason = str(error)
    raise UnavailableError(reason)


def _retry_after(response: requests.Response) -> float:
    try:
        return urllib3.Retry().get_retry_after(response.raw) or 0
    except urllib3.exceptions.InvalidHeader:
        return 0
