"""A colour and a marker for each method, both its own within a figure."""

from collections.abc import Sequence
from itertools import count
from typing import Any

# Okabe and Ito's colours, then others that stand apart from them. Markers serve grey print.
PALETTE = [
    *(("#0072B2", "o"), ("#D55E00", "s"), ("#009E73", "D"), ("#E69F00", "<"), ("#CC79A7", ">")),
    *(("#56B4E9", "^"), ("#000000", "X"), ("#999999", "v"), ("#882255", "p"), ("#999933", "P")),
    *(("#332288", "d"), ("#9B4DFF", "*"), ("#6B3E0E", "x"), ("#FF1F8F", "+"), ("#4DD62B", "1")),
    ("#00D0D0", "h"),
]
LINES = ["-", "-.", ":"]
# These keep their place in the palette from one figure to the next.
USUAL = [
    *("EULAC", "Refined EULAC", "LACU-SVM", "OSNN", "EVM", "W-SVM", "PAC-iForest", "OVR-SVM"),
    *("TwoStage", "LACForest", "NRPR", "Ceiling"),
]


def looks(methods: Sequence[str]) -> dict[str, dict[str, Any]]:
    """A variant, "Name (variant)", is dashed and hollow as well."""
    places = {name: USUAL.index(name) for name in methods if name in USUAL}
    taken = set(places.values())
    free = (place for place in count() if place not in taken)
    found = {}
    for name in methods:
        turn, place = divmod(places[name] if name in places else next(free), len(PALETTE))
        found[name] = {
            "color": PALETTE[place][0],
            "marker": PALETTE[(place + turn) % len(PALETTE)][1],
            "linestyle": LINES[turn % len(LINES)],
        }
        if " (" in name:
            found[name] |= {"linestyle": "--", "markerfacecolor": "white"}
    return found
