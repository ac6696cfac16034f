"""Parquet that is read where it lies, so that no one machine needs all of it."""

from collections.abc import Callable, Iterator
from pathlib import Path, PurePosixPath
from typing import Any, Self

from .address import Address, location
from .formats import parquet
from .formats.lake import has_log
from .pieces import Piece, pieces
from .source import Source, is_path, naming
from .table import Origin, Table


class Partitioned(Source):
    def __init__(self, data: Any, own: list[Piece], check_unchanged: Callable[[], None]):
        self.path, self.index, self.name, self.format = data, None, str(location(data)), "parquet"
        self.pieces, self._check_unchanged = own, check_unchanged
        self._rows, self._file, self._vectors = sum(piece.rows for piece in own), None, None
        self._read = self._blocks

    def _blocks(self) -> Iterator[Table]:
        return (block for piece in self.pieces for block in piece.blocks())

    def check_unchanged(self) -> None:
        self._check_unchanged()

    @classmethod
    def at(cls, data: Any) -> Self | None:
        """Without a download, if it is an address with nothing but Parquet files."""
        if not (is_path(data) and isinstance(address := location(data), Address)):
            return None
        listing = address.listing()
        names = [PurePosixPath(name) for name in sorted(listing, key=PurePosixPath)]
        visible = [name for name in names if all(own[0] not in "._" for own in name.parts)]
        if not visible or has_log(names) or "?" in address.url:  # a signature is for one file
            return None
        if not all(parquet.is_part(address / name) for name in visible):
            return None

        def check_unchanged() -> None:
            if address.listing() != listing:
                raise ValueError(f"{address} changed while eulac was using it. Run again.")

        parts = {address / name: keys for name, keys in parquet.keyed(visible).items()}
        with naming(str(address)):
            found = pieces(parts, Origin(str(address), "parquet", folder=Path.cwd()))
        return cls(data, found, check_unchanged) if found else None

    @classmethod
    def of(cls, source: Source) -> Self | None:
        """If other machines can find it under its path, and it needs no matrix beside it."""
        file = source._file
        if source.format != "parquet" or not (file and source.path) or source._vectors:
            return None
        if file.path != location(source.path) or not (
            file.path.is_dir() or file.plain == file.path
        ):
            return None  # it is a copy of ours
        file.origin.folder = file.origin.folder.absolute()
        with naming(source.name):
            parts = {path.absolute(): keys for path, keys in parquet.parts_of(file).items()}
            found = pieces(parts, file.origin)
        return cls(source.path, found, source.check_unchanged) if found else None
