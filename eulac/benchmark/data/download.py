"""A file from one URL: trying again, and judging what arrives."""

import io
import time
import zipfile
from pathlib import Path, PurePosixPath
from urllib.parse import urlparse

import urllib3

from ..._tables.compression import zip_member
from .checksums import ChecksumError, UnavailableError, is_web_page, pinned, verified
from .transfer import Body, PassingFault, Transfer

ATTEMPTS, PAUSE_SECONDS = 3, 0.5
MOST_REQUESTS = 100  # an attempt that brings more of the file is not counted as failed
LONGEST_WAIT = 60  # seconds
GZIP = b"\x1f\x8b"


def download(url: str, file: dict, folder: Path) -> bytes:
    """The checked bytes. A part of them stays in the folder if a later run can continue it."""
    transfer = Transfer(url, folder, bool(pinned(file)))
    try:
        return _with_retries(transfer, url, file)
    except UnavailableError as error:
        raise UnavailableError(f"{url}: {error}") from None
    finally:
        if not transfer.outlives_the_run:
            transfer.discard()


def _with_retries(transfer: Transfer, url: str, file: dict) -> bytes:
    failures, previous = 0, b""
    for _ in range(MOST_REQUESTS):
        before = transfer.size
        try:
            body = transfer.attempt()
            transfer.discard()
            content = _content(body, url, file)
            if body.is_whole or pinned(file) or content == previous:
                return content
            previous = content  # with no length and no checksum, only a second copy can vouch
            raise PassingFault("the transfer broke off")
        except PassingFault as fault:
            reason, wait = str(fault), fault.wait
        failures += not 0 < before < transfer.size
        if wait > LONGEST_WAIT:
            raise UnavailableError(f"{reason}; the server asks to wait {wait:,.0f} s")
        if failures == ATTEMPTS:
            break
        time.sleep(max(wait, failures * PAUSE_SECONDS))
    raise UnavailableError(reason)


def _content(body: Body, url: str, file: dict) -> bytes:
    """The wanted file. Only a whole answer that is no notice can convict its source."""
    name, errors = PurePosixPath(file["name"]).name, []
    is_zipped = urlparse(url).path.lower().endswith(".zip") and not name.lower().endswith(".zip")
    for content in _readings(body, name):
        if not content:
            raise PassingFault("the answer was empty")
        if is_web_page(content):
            raise PassingFault("a web page came instead of the file, as from a login or an outage")
        try:
            if is_zipped:
                content = zip_member(io.BytesIO(content), file.get("member", name))
            return verified(content, file, url)
        except ChecksumError as error:
            errors.append(str(error))
        except (ValueError, zipfile.BadZipFile) as error:
            errors.append(f"{url}: {error}")
    if body.is_whole and not body.is_spliced:
        raise ChecksumError(errors[0])
    raise PassingFault(f"the transfer probably broke off ({errors[0]})")


def _readings(body: Body, name: str) -> list[bytes]:
    """The likelier first. Servers announce a .gz file's own compression as the transfer's, too."""
    if not body.encoding:
        return [body.content]
    try:
        headers = {"Content-Encoding": body.encoding}
        decoded = urllib3.HTTPResponse(io.BytesIO(body.content), headers).data
    except urllib3.exceptions.DecodeError:
        raise PassingFault("the transfer was damaged") from None
    is_own = name.lower().endswith((".gz", ".tgz")) and not decoded.startswith(GZIP)
    if is_own and decoded and not is_web_page(decoded):
        return [body.content, decoded]
    return [decoded, body.content]
