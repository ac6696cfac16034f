"""What the user asks for, apart from the outputs."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from .._tables import ReadOptions


@dataclass
class Request:
    labelled: Path
    batches: Sequence[Path] = ()  # with none, the labelled file holds both kinds of row
    label: str | None = None
    labels: Sequence[Path] = ()  # files that came back from labelling
    unlabelled_as: Sequence[str] = ()
    keep_case: bool = False
    reading: ReadOptions = field(default_factory=ReadOptions)

    ignore: Sequence[str] = ()
    categorical: Sequence[str] = ()
    text: Sequence[str] = ()
    embedder: str | None = None
    decimal: str | None = None
    keep_prediction: str | None = None

    method: str = "refined"
    prior_shift: bool = False
    augmented_label: str | None = None
    fdr: float | None = None
    sample: int | None = None
    seed: int = 0
