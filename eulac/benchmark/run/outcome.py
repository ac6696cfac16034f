"""What is stored of a fit: figures for ``trials.csv``, and named arrays to score."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from ..paths import save_arrays


@dataclass(frozen=True)
class Outcome:
    record: dict[str, Any]
    arrays: dict[str, np.ndarray] = field(default_factory=dict)

    @classmethod
    def failure(cls, status: str, reason: str) -> Self:
        return cls({"status": status, "reason": " ".join(reason.split())[:2000]})


def refusal(splits: Mapping[str, np.ndarray], split: str) -> Outcome | None:
    """What every method gets for a trial whose split could not be drawn."""
    key = f"{split}/refusal"
    return Outcome.failure(*map(str, splits[key])) if key in splits else None


def save_outcomes(path: str, outcomes: Mapping[str, Outcome]) -> None:
    arrays = {f"{t}/{name}": array for t, o in outcomes.items() for name, array in o.arrays.items()}
    save_arrays(path, {"records": json.dumps({t: o.record for t, o in outcomes.items()}), **arrays})


def read_outcomes(path: str) -> Iterator[tuple[str, Outcome]]:
    with np.load(path) as stored:
        outcomes = {t: Outcome(record) for t, record in json.loads(str(stored["records"])).items()}
        for key in set(stored) - {"records"}:
            trial, name = key.rsplit("/", 1)
            outcomes[trial].arrays[name] = stored[key]
    yield from outcomes.items()
