"""Opening compressed files, which their first bytes give away."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import IO, Any

from .notes import optional

CODECS: dict[str, tuple[bytes, Any]] = {
    ".gz": (rb"\x1f\x8b", gzip),
    ".bz2": (rb"BZh\d(1AY&SY|\x17rE8P)", bz2),
    ".xz": (rb"\xfd7zXZ\x00", lzma),
}
ZIP, LZW = b"PK\x03\x04", b"\x1f\x9d"


def _member_name(archive: zipfile.ZipFile, name: str | None) -> str:
    files = [n for n in archive.namelist() if not n.endswith("/") and "__MACOSX" not in n]
    found = [n for n in files if name in (None, n, PurePosixPath(n).name)]
    if len(found) != 1:
        wanted = f"one member named {name}" if name else "a single file"
        raise ValueError(f"expected {wanted} in the zip, which holds {', '.join(files[:20])}")
    return found[0]


def zip_member(archive: Path | IO[bytes], name: str | None) -> bytes:
    """The member with that path or file name, or the only one."""
    with zipfile.ZipFile(archive) as opened:
        return opened.read(_member_name(opened, name))


def _is_wrapper(path: Path) -> bool:
    """Whether a zip merely packs a file: .npz and .xlsx are zips too."""
    if path.suffix.lower() == ".zip":
        return True
    with zipfile.ZipFile(path) as archive:
        names = archive.namelist()
    return not all(n.endswith(".npy") for n in names) and "[Content_Types].xml" not in names


@contextmanager
def unpacked(path: Path, member: str | None = None) -> Iterator[IO[bytes]]:
    with path.open("rb") as raw:
        start = raw.read(10)
        raw.seek(0)
        if start.startswith(ZIP) and _is_wrapper(path):
            with zipfile.ZipFile(raw) as archive:
                yield archive.open(_member_name(archive, member))
        elif start.startswith(LZW):
            yield io.BytesIO(optional("unlzw3", "benchmark", str(path)).unlzw(raw.read()))
        else:
            codecs = [codec for magic, codec in CODECS.values() if re.match(magic, start)]
            yield codecs[0].open(raw) if codecs else raw


def read_bytes(path: Path, member: str | None = None) -> bytes:
    with unpacked(path, member) as stream:
        return stream.read()


@contextmanager
def packing(stream: IO[bytes], path: Path) -> Iterator[IO[bytes]]:
    """A stream that compresses as the ending of ``path`` says."""
    ending = path.suffix.lower()
    if ending == ".zip":
        with (
            zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive,
            archive.open(path.stem, "w", force_zip64=True) as member,
        ):
            yield member
    elif ending in CODECS:
        packer: Any = (
            gzip.GzipFile(path.stem, "wb", 6, stream, mtime=0)
            if ending == ".gz"
            else CODECS[ending][1].open(stream, "wb")
        )
        with packer:
            yield packer
    else:
        yield stream


def content_ending(path: Path) -> str:
    """The ending under any compression's: .tsv for x.tsv.gz."""
    packed = path.suffix.lower() in (*CODECS, ".zip")
    return (Path(path.stem) if packed else path).suffix.lower()
