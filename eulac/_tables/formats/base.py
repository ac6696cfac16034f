"""What a format's module provides."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import IO, TypeAlias

from ..address import Location
from ..file import File
from ..table import Table

Write: TypeAlias = Callable[[Table], object]


@dataclass(frozen=True)
class Format:
    name: str
    recognises: Callable[[File], bool]  # by its content, never by its name
    read: Callable[[File], Iterator[Table]]  # blocks with the same columns and types
    count: Callable[[File], int] | None = None  # the rows, where that is cheap
    endings: tuple[str, ...] = ()  # of the outputs that `writing` is for
    writing: Callable[[IO[bytes], Location], AbstractContextManager[Write]] | None = None
