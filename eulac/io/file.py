"""A file as the formats see it: its bytes, its text, and what the caller knows of it."""

import io
import shutil
import sys
import tempfile
import weakref
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import IO

import chardet

from .compression import ZIP, unpacked
from .limits import MOST_LINE_CHARACTERS
from .notes import note
from .table import Origin

HEAD_BYTES = 1_000_000
ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "cp1252")  # as editors and Excel save


@dataclass(frozen=True)
class ReadOptions:
    """What the content cannot always tell. None is "find out"."""

    encoding: str | None = None
    delimiter: str | None = None
    header: bool | None = None
    sheet: str | None = None  # of a workbook
    matrix: str | None = None  # an obsm key or a layer of .h5ad, or a key of .npz
    format: str | None = None
    member: str | None = None  # of a zip


class File:
    def __init__(self, path: Path, expect: Sequence[str], options: ReadOptions):
        self.name, self.path = "standard input" if str(path) == "-" else str(path), path
        self.expect, self.options = list(expect), options
        self.origin, self._noted = Origin(self.name), set[str]()
        if str(path) == "-" and not path.exists():
            self.path = self._copy(sys.stdin.buffer)
        elif not (path.is_file() or path.is_dir()):  # a pipe can be read only once
            with path.open("rb") as pipe:
                self.path = self._copy(pipe)

    def _copy(self, stream: IO[bytes]) -> Path:
        with tempfile.NamedTemporaryFile(delete=False) as copy:
            weakref.finalize(self, Path(copy.name).unlink, missing_ok=True)
            shutil.copyfileobj(stream, copy)
        return Path(copy.name)

    def note(self, text: str) -> None:
        """Once, however often the file is read."""
        if text not in self._noted:
            self._noted.add(text)
            note(text)

    def open(self) -> AbstractContextManager[IO[bytes]]:
        return unpacked(self.path, self.options.member)

    @cached_property
    def head(self) -> bytes:
        if self.path.is_dir():
            return b""
        with self.open() as stream:
            return stream.read(HEAD_BYTES)

    @cached_property
    def plain(self) -> Path:
        """The uncompressed content, for libraries that seek in it."""
        with self.open() as stream:
            return self.path if isinstance(stream, io.BufferedReader) else self._copy(stream)

    @cached_property
    def members(self) -> list[str]:
        """Of a format that is a zip."""
        if not self.head.startswith(ZIP):
            return []
        with zipfile.ZipFile(self.plain) as archive:
            return archive.namelist()

    @cached_property
    def encoding(self) -> str:
        if self.options.encoding:
            return self.options.encoding
        found = chardet.detect(self.head, max_bytes=HEAD_BYTES, include_encodings=ENCODINGS)
        return (found["encoding"] or "ascii").replace("ascii", "utf-8")  # the rest may be more

    def lines(self) -> Iterator[str]:
        if not self.options.encoding and not self.encoding.lower().startswith("utf"):
            self.note(f"{self.name} is read as {self.encoding}; if it is not, pass --encoding.")
        with self.open() as stream:
            try:
                text = io.TextIOWrapper(stream, self.encoding, newline="")  # type: ignore[type-var]
                line = text.readline(MOST_LINE_CHARACTERS).removeprefix("\ufeff")
                while 0 < len(line) < MOST_LINE_CHARACTERS - 1:
                    yield line
                    line = text.readline(MOST_LINE_CHARACTERS)
            except (UnicodeError, LookupError) as error:
                raise ValueError(
                    f"{self.name} cannot be read as {self.encoding} "
                    f"({getattr(error, 'reason', error)}); name its encoding with --encoding."
                ) from None
        if line:
            raise ValueError(
                f"{self.name} has a line above the limit of {MOST_LINE_CHARACTERS:,} characters."
            )
