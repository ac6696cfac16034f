"""An output as a folder of Parquet files, which a cluster's workers write."""

import json
import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from typing import Any

from .._tables import Source, is_path
from .._tables.address import Address, Location, location
from .._tables.atomic import write_text
from .._tables.compression import content_ending
from . import destinations

MARK = "_eulac.json"  # written last, with the parts' sizes; readers of Parquet pass it over


def _folder(path: Location) -> Address:
    """A local folder is handled as any other store's."""
    return path if isinstance(path, Address) else Address(str(path.resolve()))


def _sizes(folder: Address) -> dict[str, int]:
    return {name: version[0] for name, version in folder.listing().items()}


def check_place(path: Location, inputs: Sequence[Any]) -> None:
    """Before anything is read."""
    if str(path) == destinations.STANDARD_OUTPUT or content_ending(path) not in ("", ".parquet"):
        raise ValueError(
            f"with --scheduler the output is a folder of Parquet files, so {path} cannot be its "
            "name. Try answers.parquet."
        )
    destinations.check_paths([path / MARK if path.is_dir() else path], inputs)
    own = f"{_folder(path)}/"
    for data in filter(is_path, inputs):
        if f"{_folder(location(data))}/".startswith(own):
            raise ValueError(f"the output {path} would overwrite another of this command's files.")


def check_replaceable(path: Location, batches: Sequence[Source], label: str | None) -> None:
    """A folder is replaced only if it holds just what we wrote."""
    if not path.is_dir():
        destinations.check_rows(path, batches, label)
        return
    sizes, written = _sizes(_folder(path)), {}
    if sizes.pop(MARK, None):
        with (path / MARK).open("rb") as mark, suppress(ValueError):
            written = json.load(mark)
    if sizes != written:
        raise ValueError(
            f"the folder {path} holds other files than an earlier output's, or changed ones, so it "
            "is not replaced. Give another name, or delete it."
        )


@contextmanager
def writing_parts(
    path: Location, batches: Sequence[Source], label: str | None = None
) -> Iterator[Iterator[Location]]:
    """Yield names in a hidden folder, which takes the place of ``path`` if all goes well."""
    check_replaceable(path, batches, label)
    target, given = _folder(path), list[str]()
    hidden = f"{target.url.rstrip('/').rpartition('/')[0]}/.{secrets.token_hex(4)}.{target.name}"

    def names() -> Iterator[Location]:
        for number in count():
            given.append(f"part-{number:06}.parquet")
            yield location(hidden) / given[-1]

    scratch = Address(hidden)
    try:
        yield names()
        sizes = _sizes(scratch) if scratch.is_dir() else {}
        if not sizes.keys() >= {*given}:
            raise ValueError(
                f"what the workers wrote for {path} is not to be seen from this machine. Name an "
                "output on a shared disk or in an object store."
            )
        for name in sizes.keys() - given:  # a killed worker's
            (scratch / name).remove()
        check_replaceable(path, batches, label)
        _replace(target, scratch, {name: sizes[name] for name in given})
    finally:
        with suppress(OSError):
            scratch.remove()


def _replace(target: Address, scratch: Address, sizes: dict[str, int]) -> None:
    """An object store moves a folder file by file."""
    target.remove()
    try:
        scratch.move(target)
        write_text(location(target.url) / MARK, json.dumps(sizes))
    except BaseException:
        with suppress(OSError):
            target.remove()
        raise
