"""Files in an object store, or wherever else fsspec reaches."""

import errno
import os
import posixpath
import re
import secrets
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path, PurePath, PurePosixPath
from typing import IO, Any, TypeAlias

from .notes import optional

SCHEME = re.compile(r"[A-Za-z][\w+.:-]+://")
VERSION_KEYS = ("size", "ETag", "etag", "generation", "mtime")  # as the stores call them


class Address:
    """Such as ``s3://bucket/batch.csv``. It prints without any password or signature."""

    def __init__(self, url: str):
        self.url = url
        self._shown = re.sub(r"(?<=://)[^/]*:[^/]*@|\?.*", "", url).rstrip("/")
        last = PurePosixPath(self._shown)
        self.name, self.stem, self.suffix = last.name, last.stem, last.suffix

    def __str__(self) -> str:
        return self._shown

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Address) and self.url.rstrip("/") == other.url.rstrip("/")

    def __hash__(self) -> int:
        return hash(self._shown)

    def __truediv__(self, name: str | PurePath) -> "Address":
        return self if str(name) == "." else Address(f"{self.url.rstrip('/')}/{name}")

    def __reduce__(self) -> tuple[type, tuple[str]]:
        return Address, (self.url,)  # another machine uses its own credentials

    @cached_property
    def _store(self) -> tuple[Any, str]:
        try:
            return optional("fsspec", "remote", str(self)).url_to_fs(self.url)
        except ImportError as error:
            raise ValueError(
                f"{self} needs a package that is not installed ({error}). For S3, run "
                "`pip install 'eulac[remote]'`."
            ) from None

    @contextmanager
    def _reaching(self, doing: str) -> Iterator[tuple[Any, str]]:
        """Each store's library has errors of its own, which may quote the whole address."""
        try:
            store, key = self._store
            store.invalidate_cache()
            yield store, key.rstrip("/")
        except Exception as error:
            if type(error) is ValueError and str(self) in str(error):
                raise
            if isinstance(error, FileNotFoundError) and not error.__cause__:
                raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), self) from None
            said = re.sub(r"(?<=://)[^/\s]*@|\?[^\s'\"]+", "", f"{error.__cause__ or error}")
            cause = f"it could not be {doing} ({type(error).__name__}: {said})"
            code = errno.ENOENT if isinstance(error, FileNotFoundError) else errno.EIO
            raise OSError(code, cause, self) from None

    def _info(self) -> dict[str, Any]:
        """Empty only where the store says that nothing is there, and not where it says nothing."""
        with self._reaching("reached") as (store, key):
            try:
                return store.info(key)
            except FileNotFoundError:
                return {}

    def is_dir(self) -> bool:
        return self._info().get("type") == "directory"

    def has_content(self) -> bool:
        return (info := self._info()).get("type") == "file" and info.get("size") != 0

    def check_writable(self) -> None:
        """As far as can be told without a trial file, which may set off the bucket's jobs."""
        if self.url.lower().startswith(("http:", "https:")):
            raise ValueError(f"{self} is a web address, which eulac only reads.")
        with self._reaching("written") as (store, key), suppress(PermissionError):
            if store.async_impl:  # an object store, whose buckets do not make themselves
                store.info(key.partition("/")[0])

    def listing(self) -> dict[str, tuple[Any, ...]]:
        """Each file's size and version, by its name below this address."""
        with self._reaching("read") as (store, key):
            return {posixpath.relpath(name, key): own for name, own in _listing(store, key).items()}

    @contextmanager
    def seeking(self) -> Iterator[IO[bytes]]:
        """The file in place, of which only what is read travels."""
        with self._reaching("read") as (store, key), store.open(key, cache_type="none") as stream:
            yield stream

    def remove(self) -> None:
        """The file or the folder. An object store's own ``rm`` would read a name as a pattern."""
        with self._reaching("written") as (store, key):
            if store.async_impl:
                for name in _listing(store, key) if store.exists(key) else ():
                    store.rm_file(name)
            elif store.exists(key):
                store.rm(key, recursive=True)

    def move(self, target: "Address") -> None:
        """A folder, within its store."""
        with self._reaching("written") as (store, key):
            to = target._store[1].rstrip("/")
            if not store.async_impl:
                store.mv(key, to, recursive=True)
                return
            for name in _listing(store, key):
                store.cp_file(name, to + name.removeprefix(key))
                store.rm_file(name)

    def download(self, target: Path) -> Path:
        """The file, or all that the folder holds."""
        with self._reaching("read") as (store, key):
            files = _listing(store, key)
            copies = [target / os.path.relpath(name, key) for name in files]
            if any(".." in copy.relative_to(target).parts for copy in copies):
                raise ValueError(f"{self} lists files outside itself.")
            for copy in copies:
                copy.parent.mkdir(parents=True, exist_ok=True)
            store.get(list(files), list(map(str, copies)))
            store.invalidate_cache()
            later = _listing(store, key)
            for (name, version), copy in zip(files.items(), copies, strict=True):
                if later.get(name) != version:
                    raise ValueError(f"{self} changed while eulac was reading it. Run again.")
                if version[0] not in (None, copy.stat().st_size):
                    raise EOFError("the connection ended before the file did")
        return target

    def upload(self, whole: Path) -> None:
        with self._reaching("written") as (store, key):
            if store.async_impl:  # an object appears only when it is complete
                store.put_file(str(whole), key)
                return
            folder, _, name = key.rpartition("/")
            store.makedirs(folder, exist_ok=True)
            scratch = f"{folder}/.{secrets.token_hex(4)}.{name}"
            try:
                store.put_file(str(whole), scratch)
                store.mv(scratch, key)
            finally:
                with suppress(Exception):
                    store.rm_file(scratch)

    @contextmanager
    def open(self, mode: str = "rb") -> Iterator[IO[bytes]]:
        with tempfile.TemporaryDirectory(prefix="eulac-") as folder:
            if (copy := self.download(Path(folder, "copy"))).is_dir():
                raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR), self)
            with copy.open(mode) as file:
                yield file


def _listing(store: Any, key: str) -> dict[str, tuple[Any, ...]]:
    """Each file's size and version."""
    found = {key: store.info(key)}
    if found[key]["type"] == "directory":
        found = store.find(key, detail=True)
    return {
        name: tuple(map(info.get, VERSION_KEYS))
        for name, info in found.items()
        if info["type"] == "file" and not name.endswith("/")
    }


Location: TypeAlias = Path | Address


def is_address(data: Any) -> bool:
    return isinstance(data, Address) or (isinstance(data, str) and bool(SCHEME.match(data)))


def location(name: str | os.PathLike | Address) -> Location:
    if isinstance(name, Address):
        return name
    if isinstance(name, str) and name.startswith("file://"):
        return Path(name.removeprefix("file://"))  # so that it is known for the file that it is
    return Address(str(name)) if is_address(name) else Path(name)


def names_file(name: str) -> bool:
    """Rather than a column."""
    return is_address(name) or os.path.isfile(name)
