"""A file as the formats see it: its bytes, its text, and what the caller knows of it."""

import io
import re
import shutil
import sys
import tempfile
import weakref
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import IO, Any, TypeAlias

import chardet

from .address import Address, Location
from .compression import ZIP, unpacked
from .limits import MOST_EMPTY_LINES, MOST_LINE_CHARACTERS
from .notes import note
from .table import Origin

HEAD_BYTES, HEAD_LINES = 1_000_000, 2000
ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252")
NO_VALUE = re.compile(r'[\s,;|"]*')

ReadLines: TypeAlias = Callable[[int], str]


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
    image: str = "image"  # the name for a folder of images' column of paths
    subfolders: bool = True  # whether such a folder's subfolders are labels

    def __post_init__(self) -> None:
        try:
            "a".encode(self.encoding or "ascii")
        except LookupError:
            raise ValueError(f"{self.encoding!r} is no text encoding that Python knows.") from None


class File:
    def __init__(self, path: Location, expect: Sequence[str], options: ReadOptions):
        self.name = "standard input" if str(path) == "-" else str(path)
        self.path = path = path.download(self.scratch()) if isinstance(path, Address) else path
        self.expect, self.options = list(expect), options
        self.origin, self._noted = Origin(self.name), set[str]()
        self.learnt: Any = None  # what a format keeps from its first pass
        if str(path) == "-" and not path.exists():
            self.path = self._copy(sys.stdin.buffer)
        elif not (path.is_file() or path.is_dir()):  # a pipe can be read only once
            with path.open("rb") as pipe:
                self.path = self._copy(pipe)
        else:
            self.origin.folder = path if path.is_dir() else path.parent
        self._stamps = self._stamped()

    def _stamped(self) -> list[tuple[int, int, int]]:
        states = map(Path.stat, self.parts if self.path.is_dir() else [self.path])
        return [(state.st_ino, state.st_size, state.st_mtime_ns) for state in states]

    def check_unchanged(self) -> None:
        """Rows are read more than once, and answers about one file must not meet another's rows."""
        with suppress(FileNotFoundError):
            if self._stamped() == self._stamps:
                return
        raise ValueError(f"{self.name} changed while eulac was using it. Run again once it stands.")

    def scratch(self) -> Path:
        """A name in a private folder, which goes when this object does."""
        folder = tempfile.mkdtemp(prefix="eulac-")
        weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
        return Path(folder, "rows")

    def _copy(self, stream: IO[bytes]) -> Path:
        with (path := self.scratch()).open("wb") as copy:
            shutil.copyfileobj(stream, copy)
        return path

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
            as_it_is = isinstance(getattr(stream, "raw", None), io.FileIO)
            return self.path if as_it_is else self._copy(stream)

    @cached_property
    def members(self) -> list[str]:
        """Of a format that is a zip."""
        if not self.head.startswith(ZIP):
            return []
        with zipfile.ZipFile(self.plain) as archive:
            return archive.namelist()

    def check_unpacked(self, most: int) -> None:
        """For a zip that is read whole."""
        with zipfile.ZipFile(self.plain) as archive:
            size = sum(member.file_size for member in archive.infolist())
        if size > most:
            raise ValueError(
                f"{self.name} unpacks to {size / 1e9:.1f} GB, and the limit is {most / 1e9:g} GB. "
                "Save it as Parquet or .npy, which are read in blocks."
            )

    @cached_property
    def parts(self) -> list[Path]:
        """A folder's files, but for hidden ones and markers such as _SUCCESS."""
        paths = sorted(path for path in self.path.rglob("*") if path.is_file())
        return [p for p in paths if all(n[0] not in "._" for n in p.relative_to(self.path).parts)]

    @cached_property
    def encoding(self) -> str:
        if self.options.encoding:
            return self.options.encoding
        found = chardet.detect(self.head, max_bytes=HEAD_BYTES, include_encodings=ENCODINGS)
        return "utf-8" if found["encoding"] in (None, "ascii") else found["encoding"]

    @contextmanager
    def text(self) -> Iterator[ReadLines]:
        """Yield a function that reads so many characters, and on to the end of that line."""
        if not self.options.encoding and not self.encoding.lower().startswith("utf"):
            self.note(f"{self.name} is read as {self.encoding}; if it is not, pass --encoding.")

        empty = 0

        def read(characters: int) -> str:
            nonlocal empty
            try:
                start, rest = text.read(characters), text.readline(MOST_LINE_CHARACTERS + 1)
            except UnicodeError as error:
                raise ValueError(
                    f"{self.name} is not {self.encoding} text ({getattr(error, 'reason', error)}), "
                    "nor in another format that eulac reads. Name its encoding with --encoding."
                ) from None
            if len(start) - 1 - max(map(start.rfind, "\r\n")) + len(rest) > MOST_LINE_CHARACTERS:
                raise ValueError(
                    f"{self.name} has a line above the limit of {MOST_LINE_CHARACTERS:,} "
                    "characters."
                )
            lines = (start + rest).removeprefix("\ufeff")
            empty = empty + max(map(lines.count, "\r\n")) if NO_VALUE.fullmatch(lines) else 0
            if empty > MOST_EMPTY_LINES:
                raise ValueError(
                    f"{self.name} has more than {MOST_EMPTY_LINES:,} empty lines in a row, which "
                    "is the limit."
                )
            return lines

        with self.open() as stream:
            text = io.TextIOWrapper(stream, self.encoding, newline="")  # type: ignore[type-var]
            yield read

    def chunks(self, characters: int) -> Iterator[str]:
        with self.text() as read:
            yield from iter(lambda: read(characters), "")

    @cached_property
    def first_lines(self) -> list[str]:
        """Those that are not blank: a few if they are long, and else many."""
        lines, size = list[str](), 0
        with self.text() as read:
            while len(lines) < HEAD_LINES and (size < HEAD_BYTES or len(lines) < 5):
                if not (chunk := read(HEAD_BYTES // 100)):
                    break
                if chunk.strip():
                    lines += filter(str.strip, split_lines(chunk))
                size += len(chunk)
        return lines


def split_lines(text: str) -> list[str]:
    """With their ends. ``str.splitlines`` would also split at form feeds and the like."""
    return io.StringIO(text, newline="").readlines()
