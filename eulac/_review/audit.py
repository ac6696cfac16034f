"""An audit's round for the offline page, which has no Python to compute the exact interval."""

from collections.abc import Sequence
from typing import Any

from .._audit.keys import Key
from .._scan.auditing import population
from .._scan.auditing.drawing import next_round
from .._scan.decide import AUDIT_LABELS, count_interval
from .._scan.fitting import Fitted


def next_keys(fitted: Fitted) -> list[str]:
    """Of the next round, or none if every row has been drawn."""
    earlier = fitted.gathered.audit
    if earlier and len(earlier.keys) >= population.members(fitted.gathered.batches).sum():
        return []
    blocks = next_round(fitted, AUDIT_LABELS, keeps_lists=False, discreet=True).blocks
    return [key for _, added in blocks for key in [*added.values()][-2]]  # the label comes last


def offline_round(keys: Sequence[str], rows: Sequence[int] | None) -> dict[str, Any]:
    """``rows`` are the page's numbers of those rows, where they are not their positions.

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
        "rows": list(rows or (key.position for key in read)),
        "stratum": [key.stratum for key in read],
        "strata": strata if design.round == 1 else None,
    }
