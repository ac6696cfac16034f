"""Files that appear whole or not at all."""

import secrets
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .address import Address, Location, location


@contextmanager
def _renamed(target: Path) -> Iterator[Path]:
    target.parent.mkdir(parents=True, exist_ok=True)
    scratch = target.with_name(f".{secrets.token_hex(4)}.{target.name}")
    try:
        if target.is_file():
            scratch.touch(0o600)  # nobody may read it before it has the old file's mode
        yield scratch
        if target.is_file():
            shutil.copymode(target, scratch)
        scratch.replace(target)
    finally:
        scratch.unlink(missing_ok=True)


@contextmanager
def _poured(target: Path) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        yield (scratch := Path(folder, target.name))
        with scratch.open("rb") as whole, target.open("wb") as pipe:
            shutil.copyfileobj(whole, pipe)


@contextmanager
def _uploaded(target: Address) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="eulac-") as folder:
        yield (scratch := Path(folder, target.name))
        target.upload(scratch)


@contextmanager
def replacing(path: str | Location) -> Iterator[Path]:
    """Yield a scratch name, whose content becomes that of ``path`` if all goes well.

    A link stays a link, a pipe or a device is written to, and a file keeps its mode.
    """
    if isinstance(path := location(path), Address):
        with _uploaded(path) as copy:
            yield copy
        return
    special = path.exists() and not (path.is_file() or path.is_dir())
    scratch = None
    try:
        with _poured(path) if special else _renamed(path.resolve()) as scratch:
            yield scratch
    except OSError as error:
        if error.errno and (scratch is None or error.filename in (None, scratch, str(scratch))):
            raise OSError(error.errno, error.strerror, str(path)) from None
        raise


def write_text(path: str | Location, text: str) -> None:
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8")
