"""The container: a zip of one JSON document and NumPy arrays, neither of which can hold code."""

import io
import json
import math
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

import numpy as np

from .._tables.address import Location
from .._tables.atomic import replacing

DOCUMENT = "model.json"
MOST_DOCUMENT_BYTES, MOST_HEADER_BYTES = 32 * 2**20, 1024
# A larger model is stored uncompressed, so that a small file cannot fill the memory.
MOST_UNPACKED_BYTES = 2**30


class Damaged(ValueError):
    """The file's content contradicts the format."""


class Arrays(list[np.ndarray]):
    """The arrays to be written. One that several parts share is stored once."""

    def name(self, array: np.ndarray) -> str:
        number = next((at for at, known in enumerate(self) if known is array), len(self))
        if number == len(self):
            self.append(array)
        return f"array{number}"


def write(path: str | Location, document: dict[str, Any], arrays: list[np.ndarray]) -> None:
    text = json.dumps(document, allow_nan=False).encode()
    if len(text) > MOST_DOCUMENT_BYTES:
        raise ValueError(f"the model's names and settings exceed {MOST_DOCUMENT_BYTES >> 20} MB.")
    packed = sum(array.nbytes for array in arrays) < MOST_UNPACKED_BYTES // 2

    def member(name: str) -> zipfile.ZipInfo:
        info = zipfile.ZipInfo(name)  # with no date, equal models give equal files
        info.compress_type = zipfile.ZIP_DEFLATED if packed else zipfile.ZIP_STORED
        return info

    with replacing(path) as scratch, zipfile.ZipFile(scratch, "w") as archive:
        archive.writestr(member(DOCUMENT), text)
        for number, array in enumerate(arrays):
            with archive.open(member(f"array{number}.npy"), "w", force_zip64=True) as file:
                np.lib.format.write_array(file, array, (1, 0), allow_pickle=False)


class Archive:
    """Reads members on request, and never more than their sizes admit."""

    def __init__(self, opened: zipfile.ZipFile, file_bytes: int):
        self._zip, self._arrays = opened, dict[str, np.ndarray]()
        members = opened.infolist()
        if any(m.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for m in members):
            raise Damaged("it is compressed by another method than deflate")
        if (unpacked := sum(m.file_size for m in members)) > max(MOST_UNPACKED_BYTES, file_bytes):
            raise Damaged(f"it would unpack to {unpacked / 2**30:.1f} GB, and the limit is 1 GB")

    @contextmanager
    def _member(self, name: str) -> Iterator[tuple[IO[bytes], int]]:
        """The open member and its size. Reading its last byte checks its checksum."""
        if name not in self._zip.NameToInfo:
            raise Damaged(f"it lacks {name[:40]}")
        try:
            with self._zip.open(name) as file:
                yield file, self._zip.getinfo(name).file_size
        except (Damaged, MemoryError):
            raise
        except Exception as error:  # zipfile and zlib have many ways to say so
            raise Damaged(f"{name} fails its checksum or cannot be unpacked") from error

    def document(self) -> Any:
        with self._member(DOCUMENT) as (file, size):
            if size > MOST_DOCUMENT_BYTES:
                raise Damaged(f"{DOCUMENT} is larger than {MOST_DOCUMENT_BYTES >> 20} MB")
            content = file.read(size + 1)
        try:
            return json.loads(content)
        except ValueError:
            raise Damaged(f"{DOCUMENT} is not JSON") from None

    def array(self, name: str) -> np.ndarray:
        if name not in self._arrays:
            with self._member(f"{name}.npy") as (file, size):
                _check_header(file.read(min(size, MOST_HEADER_BYTES)), size, name)
            with self._member(f"{name}.npy") as (file, size):
                self._arrays[name] = np.lib.format.read_array(file, allow_pickle=False)
        return self._arrays[name]


def _check_header(start: bytes, size: int, name: str) -> None:
    """Before any memory is set aside for the array."""
    file = io.BytesIO(start)
    try:
        np.lib.format.read_magic(file)
        shape, _, dtype = np.lib.format.read_array_header_1_0(file)
    except Exception:  # the header is a Python literal, whose parser has many ways to fail
        raise Damaged(f"{name} is not a NumPy array") from None
    if dtype.kind not in "biuf":
        raise Damaged(f"{name} holds other things than numbers")
    if math.prod(shape) * dtype.itemsize != size - file.tell():
        raise Damaged(f"{name} is not as long as its header says")
