"""The key that each row of an audit carries: its place in the batch, and its round's whole design.

So an audit needs no second file, and any of its rows may be sorted or deleted. The key is
scrambled, because a visible stratum would tell the person who labels what we expect.
"""

import base64
import binascii
import hashlib
from collections.abc import Iterable, Iterator
from typing import NamedTuple

PREFIX = "a1-"  # the format's version. A letter comes first, so that it is text to a spreadsheet
CHECK_BYTES = 4


class Design(NamedTuple):
    round: int  # from 1
    name: int  # tells one draw from another
    follows: int  # the name of the round before
    batch_rows: int
    rows: tuple[int, ...]
    drawn: tuple[int, ...]


class Key(NamedTuple):
    design: Design
    stratum: int
    position: int
    checksum: int  # of the row's content

    def __str__(self) -> str:
        design, *own = self
        plain = bytes(_packed([*own, *design[:4], *design.rows, *design.drawn]))
        check = _check(plain)
        return (
            PREFIX + base64.b32encode(check + _scrambled(plain, check)).decode().strip("=").lower()
        )

    @classmethod
    def read(cls, text: str) -> "Key | None":
        """None if the text is no key, or has been changed."""
        head, body = text.strip()[: len(PREFIX)], text.strip()[len(PREFIX) :]
        try:
            whole = base64.b32decode(body + "=" * (-len(body) % 8), casefold=True)
        except (binascii.Error, ValueError):
            return None
        plain = _scrambled(whole[CHECK_BYTES:], whole[:CHECK_BYTES])
        if head.lower() != PREFIX or _check(plain) != whole[:CHECK_BYTES]:
            return None
        stratum, position, checksum, number, name, follows, batch, *sizes = _unpacked(plain)
        rows, drawn = tuple(sizes[: len(sizes) // 2]), tuple(sizes[len(sizes) // 2 :])
        return cls(Design(number, name, follows, batch, rows, drawn), stratum, position, checksum)


def _check(plain: bytes) -> bytes:
    return hashlib.shake_128(plain).digest(CHECK_BYTES)


def _scrambled(content: bytes, check: bytes) -> bytes:
    """Its own inverse."""
    mask = hashlib.shake_128(check).digest(len(content))
    return bytes(a ^ b for a, b in zip(content, mask, strict=True))


def _packed(numbers: Iterable[int]) -> Iterator[int]:
    """LEB128: seven bits a byte, with the eighth set where more follow."""
    for number in map(int, numbers):
        while number > 127:
            number, low = divmod(number, 128)
            yield 128 + low
        yield number


def _unpacked(content: bytes) -> Iterator[int]:
    number, weight = 0, 1
    for byte in content:
        number, weight = number + weight * (byte % 128), weight * 128
        if byte < 128:
            yield number
            number, weight = 0, 1
