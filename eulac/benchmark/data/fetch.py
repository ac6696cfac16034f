"""Getting a data set's files: from the cache, the mirror, the bundle, then the URLs."""

import gzip
import hashlib
import os
import tempfile
import time
import zipfile
from pathlib import Path, PurePosixPath
from urllib.parse import urlparse

import pooch
import requests
from urllib3.exceptions import MaxRetryError

from ...io.atomic import replacing
from ...io.compression import zip_member

ATTEMPTS, PAUSE_SECONDS = 3, 0.5
TIMEOUTS = (4, 30)  # seconds to connect, and between bytes


class UnavailableError(Exception):
    """The file cannot be had just now; the run goes on without its data set."""


class ChecksumError(ValueError):
    """A source holds other bytes than the configuration pins."""


def _verified(content: bytes, file: dict, source: object) -> bytes:
    for algorithm in {"sha256", "md5"} & set(file):
        found = hashlib.new(algorithm, content).hexdigest()
        if found != file[algorithm].lower():
            raise ChecksumError(
                f"wrong checksum: {source} has {algorithm} {found}, expected {file[algorithm]}"
            )
    return content


def _download(url: str, file: dict) -> bytes:
    """One URL's bytes. Only passing faults are retried, so having no network costs no time."""
    name = PurePosixPath(file["name"]).name
    for attempt in range(ATTEMPTS):
        time.sleep(attempt * PAUSE_SECONDS)
        with tempfile.TemporaryDirectory() as folder:
            target = Path(folder, "download")
            try:
                download = pooch.HTTPDownloader(True, chunk_size=65536, timeout=TIMEOUTS)
                download(url, str(target), None)
            except requests.HTTPError as error:
                assert error.response is not None
                reason = f"HTTP {error.response.status_code}"
                if error.response.status_code < 500 and error.response.status_code != 429:
                    break
            except ValueError:
                reason = "not an http or https address"
                break
            except requests.RequestException as error:
                if isinstance(error.args[0], MaxRetryError):
                    reason = "no connection"
                    break
                reason = "the transfer broke off"
            else:
                if name.lower().endswith(".zip") or not urlparse(url).path.lower().endswith(".zip"):
                    return target.read_bytes()
                try:
                    return zip_member(target, file.get("member", name))
                except (ValueError, zipfile.BadZipFile) as error:
                    raise ChecksumError(f"{url}: {error}") from None
    raise UnavailableError(f"{url}: {reason}")


def _first_download(file: dict) -> bytes:
    failures: list[Exception] = []
    for url in file["urls"]:
        try:
            return _verified(_download(url, file), file, url)
        except (UnavailableError, ChecksumError) as error:
            failures.append(error)
    raise next((error for error in failures if isinstance(error, ChecksumError)), failures[0])


def local_copy(file: dict, cache: Path, bundle: Path) -> bytes | None:
    """The file's checked bytes, if they can be had without the network."""
    name, mirror = file["name"], os.environ.get("EULAC_DATA_MIRROR")
    if (cache / name).is_file():
        try:
            return _verified((cache / name).read_bytes(), file, name)
        except ChecksumError:
            pass  # stale or damaged: the other sources replace it
    for source in ([Path(mirror, name)] if mirror else []) + [bundle / name]:
        if source.is_file():
            return _verified(source.read_bytes(), file, source)
    if (packed := bundle / f"{name}.gz").is_file():
        return _verified(gzip.decompress(packed.read_bytes()), file, packed)
    return None


def fetch(file: dict, cache: Path, bundle: Path) -> None:
    """Put a file into the cache, or check a local one."""
    if "path" in file:
        if not Path(file["path"]).is_file():
            raise ValueError(f"there is no file {file['path']}")
        _verified(Path(file["path"]).read_bytes(), file, file["path"])
        return
    try:
        content = local_copy(file, cache, bundle) or _first_download(file)
    except ChecksumError as error:
        if file.get("unverified"):
            raise UnavailableError(str(error)) from None
        raise
    target = cache / file["name"]
    if not target.is_file() or target.read_bytes() != content:
        with replacing(target) as scratch:
            scratch.write_bytes(content)
