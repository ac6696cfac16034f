"""An audit's round for the offline page, which has no Python to compute the exact interval."""

from collections.abc import Sequence
from typing import Any

from .._audit.keys import Key
from .._scan.decide import count_interval


def offline_round(keys: Sequence[str], rows: Sequence[int]) -> dict[str, Any]:
    """``rows`` are the page's numbers of the rows with these audit keys.

    For a first round, each stratum brings its Clopper-Pearson limits for every count of new rows.
    """
    read = [key for key in map(Key.read, keys) if key]
    design = read[0].design
    strata = [
        {
            "weight": size / design.batch_rows,
            "unseen": 1 - drawn / size,
            "limits": [count_interval(hits / max(drawn, 1), drawn) for hits in range(drawn + 1)],
        }
        for size, drawn in zip(design.rows, design.drawn, strict=True)
    ]
    return {
        "round": design.round,
        "keys": list(keys),
        "rows": list(rows),
        "stratum": [key.stratum for key in read],
        "strata": strata if design.round == 1 else None,
    }
