"""Getting a data set's files: from the cache, the mirror, the bundle, then the URLs."""

import gzip
import hashlib
import io
import os
import zipfile
from contextlib import suppress
from pathlib import Path

from ..._tables.atomic import replacing
from .download import ChecksumError, UnavailableError, download, is_web_page, pinned

__all__ = ["ChecksumError", "UnavailableError", "fetch", "local_copy"]


def verified(content: bytes, file: dict, source: object) -> bytes:
    for algorithm, expected in pinned(file).items():
        if (found := hashlib.new(algorithm, content).hexdigest()) != expected:
            raise ChecksumError(
                f"wrong checksum: {source} has {algorithm} {found}, expected {expected}"
            )
    return content


def _first_download(file: dict, offline: bool) -> bytes:
    if offline or not file["urls"]:
        cause = "the run is offline" if offline else "it has no URL"
        raise UnavailableError(f"there is no copy of {file['name']} here, and {cause}")
    failures: list[Exception] = []
    for url in file["urls"]:
        try:
            return verified(download(url, file), file, url)  # pooch takes one checksum only
        except (UnavailableError, ChecksumError) as error:
            failures.append(error)
    raise next((error for error in failures if isinstance(error, ChecksumError)), failures[0])


def _zipped(folder: Path) -> bytes:
    """A mirror may hold a zip unpacked. No dates are stored, so the bytes are always the same."""
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for path in sorted(filter(Path.is_file, folder.rglob("*"))):
            archive.writestr(
                zipfile.ZipInfo(path.relative_to(folder).as_posix()), path.read_bytes()
            )
    return content.getvalue()


def local_copy(file: dict, cache: Path, bundle: Path) -> bytes | None:
    """The file's checked bytes, if they can be had without the network."""
    name, mirror = file["name"], os.environ.get("EULAC_DATA_MIRROR")
    cached = (cache / name).read_bytes() if (cache / name).is_file() else b""
    if cached and not is_web_page(cached):
        with suppress(ChecksumError):  # stale or damaged: the other sources replace it
            return verified(cached, file, name)
    for source in ([Path(mirror, name)] if mirror else []) + [bundle / name]:
        if source.is_file():
            return verified(source.read_bytes(), file, source)
    if mirror and name.endswith(".zip") and (folder := Path(mirror, name[:-4])).is_dir():
        return verified(_zipped(folder), file, folder)
    if (packed := bundle / f"{name}.gz").is_file():
        return verified(gzip.decompress(packed.read_bytes()), file, packed)
    return None


def fetch(file: dict, cache: Path, bundle: Path, offline: bool = False) -> None:
    """Put a file into the cache, or check a local one."""
    if "path" in file:
        if Path(file["path"]).is_dir() and not pinned(file):
            return
        if not Path(file["path"]).is_file():
            raise ValueError(f"there is no file {file['path']}")
        verified(Path(file["path"]).read_bytes(), file, file["path"])
        return
    try:
        content = local_copy(file, cache, bundle) or _first_download(file, offline)
    except ChecksumError as error:
        if file.get("unverified"):
            raise UnavailableError(str(error)) from None
        raise
    target = cache / file["name"]
    if not target.is_file() or target.read_bytes() != content:
        with replacing(target) as scratch:
            scratch.write_bytes(content)
