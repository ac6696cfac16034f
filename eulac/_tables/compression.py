"""Opening compressed files, which their first bytes give away."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import IO

from xopen import xopen

from .address import Location
from .notes import optional

ENDINGS = (".gz", ".bz2", ".xz", ".zst")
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
    with path.open("rb", buffering=0) as raw:
        start = raw.read(len(ZIP))
        raw.seek(0)
        if start.startswith(ZIP) and _is_wrapper(path):
            with zipfile.ZipFile(raw) as archive:
                yield archive.open(_member_name(archive, member))
        elif start.startswith(LZW):
            yield io.BytesIO(optional("unlzw3", "benchmark", str(path)).unlzw(raw.read()))
        else:
            # Given a name, xopen would trust its ending and not the content.
            with open(raw.fileno(), "rb", closefd=False) as nameless:
                yield xopen(nameless, "rb", threads=0)


def read_bytes(path: Path, member: str | None = None) -> bytes:
    with unpacked(path, member) as stream:
        return stream.read()


@contextmanager
def packing(stream: IO[bytes], path: Location) -> Iterator[IO[bytes]]:
    """A stream that compresses as the ending of ``path`` says."""
    ending = path.suffix.lower()
    if ending == ".zip":
        with (
            zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive,
            archive.open(path.stem, "w", force_zip64=True) as member,
        ):
            yield member
    elif ending in ENDINGS:
        with xopen(stream, "wb", threads=0, format=ending[1:]) as packer:
            yield packer
    else:
        yield stream


def content_ending(path: Location) -> str:
    """The ending under any compression's: .tsv for x.tsv.gz."""
    packed = path.suffix.lower() in (*ENDINGS, ".zip")
    return Path(path.stem if packed else path.name).suffix.lower()
