"""Telling a data set's file from whatever else a source holds."""

import hashlib
import re

WEB_PAGE = re.compile(
    rb"(\xef\xbb\xbf)?\s*(<!--.*?-->\s*|<\?xml[^>]*>\s*)*+<(!doctype\s+html|html|head|body)[\s>]",
    re.IGNORECASE | re.DOTALL,
)


class UnavailableError(Exception):
    """The file cannot be had just now; the run goes on without its data set."""


class ChecksumError(ValueError):
    """A source holds other bytes than the configuration pins."""


def pinned(file: dict) -> dict[str, str]:
    return {name: file[name].lower() for name in ("sha256", "md5") if file.get(name)}


def verified(content: bytes, file: dict, source: object) -> bytes:
    for algorithm, expected in pinned(file).items():
        found = hashlib.new(algorithm, content).hexdigest()
        if found != expected:
            raise ChecksumError(
                f"wrong checksum: {source} has {algorithm} {found}, expected {expected}"
            )
    return content


def is_web_page(content: bytes) -> bool:
    """Login portals and maintenance notices come with the status 200. No format of ours is HTML."""
    return bool(WEB_PAGE.match(content[:4096]))
