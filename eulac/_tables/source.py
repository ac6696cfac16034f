"""Reading a file of any format, whole or in blocks."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from .file import File, ReadOptions
from .formats import FORMATS
from .table import Table


@contextmanager
def naming(source: str) -> Iterator[None]:
    """Whatever a library makes of a bad file becomes a ValueError that names it."""
    try:
        yield
    except MemoryError as error:
        raise MemoryError(f"there is not enough memory to read {source}. {error}") from None
    except Exception as error:
        named = type(error) is ValueError and source in str(error)
        named |= isinstance(error, OSError) and bool(error.filename)
        if named or isinstance(error, Warning):
            raise
        raise ValueError(f"{source} cannot be read; is it damaged? ({error})") from None


class Source:
    """A file or a folder of rows, whose content tells its format.

    ``expect`` names columns that the caller will ask for. They locate the header below any title.
    """

    def __init__(
        self, path: str | Path, expect: Sequence[str] = (), options: ReadOptions | None = None
    ):
        self._file = file = File(Path(path), expect, options or ReadOptions())
        self.name = file.name
        self._rows: int | None = None
        with naming(self.name):
            self.format = file.options.format or next(
                name for name, kind in FORMATS.items() if kind.recognises(file)
            )
        file.origin.format = self.format

    @property
    def rows(self) -> int | None:
        """The number of rows, where the format states it or a pass has counted them."""
        if self._rows is None and (count := FORMATS[self.format].count):
            with naming(self.name):
                return count(self._file)
        return self._rows

    def blocks(self) -> Iterator[Table]:
        rows = 0
        with naming(self.name):
            for block in filter(len, FORMATS[self.format].read(self._file)):
                rows += len(block)
                yield block
        if not rows:
            raise ValueError(f"{self.name} has no rows of data.")
        self._rows = rows

    def read(self) -> Table:
        return Table.concat(list(self.blocks()))


def read_table(
    path: str | Path, expect: Sequence[str] = (), options: ReadOptions | None = None
) -> Table:
    return Source(path, expect, options).read()
