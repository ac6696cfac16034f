"""Finding columns by name, in constant time for each."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

from .notes import listed


def fold(name: object) -> str:
    """The form in which column names and categories are compared."""
    return " ".join(unicodedata.normalize("NFKC", str(name)).split()).casefold()


def by_name(name: str) -> tuple[int, str]:
    """A key for sorting features, so that a fit does not depend on the order of the columns."""
    return len(folded := fold(name)), folded  # "x2" before "x10"


def twins(texts: Iterable[str], key: Callable[[str], str]) -> list[list[str]]:
    """The groups of texts that differ, and yet have the same key."""
    ways = defaultdict(list)
    for text in dict.fromkeys(texts):
        ways[key(text)].append(text)
    return [way for way in ways.values() if len(way) > 1]


def position(name: str | int, width: int) -> int | None:
    """The column that a name such as "3" or "-1" counts to, if there is one."""
    if re.fullmatch(r"-?[0-9]{1,9}", str(name)) and -width <= int(name) < width:
        return int(name) % width
    return None


def _places(names: Iterable[str]) -> dict[str, list[int]]:
    places = defaultdict(list)
    for at, name in enumerate(names):
        places[name].append(at)
    return dict(places)


class Names:
    def __init__(self, names: Sequence[str], source: str):
        self.names, self.source = names, source
        self._exact = _places(names)

    @cached_property
    def _folded(self) -> dict[str, list[int]]:
        return _places(map(fold, self.names))

    def matches(self, name: str) -> list[int]:
        return self._exact.get(name) or self._folded.get(fold(name), [])

    def index(self, name: str) -> int:
        found = self.matches(name)
        if len(found) > 1:
            raise ValueError(f"{self.source} has {len(found)} columns named {name!r}; rename one.")
        if not found:
            shown = f"its columns are {listed(self.names, 12)}" if self.names else "none has a name"
            raise ValueError(f"{self.source} has no column {name!r}; {shown}.")
        return found[0]
