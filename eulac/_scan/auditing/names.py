"""What a label that was typed into an audit stands for."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection
from difflib import get_close_matches

import numpy as np

from ..._tables.names import fold
from ..._tables.notes import note
from ..labels import STAND_INS, respelt

UNDECIDED = {*map(fold, STAND_INS), "skip", "skipped", "unsure", "not sure"}
LIKENESS = 0.8  # of a slip to the class's name: about one letter in five


def loosely(name: str, keep_case: bool) -> str:
    """A spreadsheet drops leading zeros, and people type a space for an underscore."""
    name = re.sub(r"(?<=\w)[ _-]+(?=\w)", " ", name if keep_case else fold(name))
    return re.sub(r"^0+(?=\d+$)", "", name.rstrip("."))


def as_known(labels: np.ndarray, known: Collection[str], keep_case: bool) -> np.ndarray:
    """Each label that names a known class, in that class's spelling. Others stay."""
    spelt = defaultdict(list)
    for name in known:
        spelt[loosely(name, keep_case)].append(name)
    found = {label: spelt.get(loosely(label, keep_case), []) for label in {*labels} - {*known}}
    changes = {label: names[0] for label, names in found.items() if len(names) == 1}
    return np.array([changes.get(label, label) for label in labels], object)


def understood(labels: np.ndarray, known: Collection[str], keep_case: bool) -> np.ndarray:
    """With "" where a row is undecided, so that one slip of the hand cannot prove a new class."""
    labels = as_known(labels if keep_case else respelt(labels, {}), known, keep_case)
    for label, rows in Counter(labels[~np.isin(labels, ["", *known])]).items():
        if fold(label) in UNDECIDED:
            labels[labels == label] = ""
        elif like := _misspelt(label, known):
            taken = "as skipped" if rows == 1 else "as a new class"
            note(f"The audit's label {label!r} counts {taken}. Is it a misspelling of {like!r}?")
            labels[labels == label] = "" if rows == 1 else label
    return labels


def _misspelt(label: str, known: Collection[str]) -> str | None:
    """Names that differ in a number, or in a word of one or two letters, differ on purpose."""

    def marks(name: str) -> list[str]:
        return re.findall(r"\d+|\b\w\w?\b", loosely(name, False))

    names = {loosely(name, False): name for name in known if marks(name) == marks(label)}
    close = get_close_matches(loosely(label, False), names, 1, LIKENESS)
    return names[close[0]] if close else None
