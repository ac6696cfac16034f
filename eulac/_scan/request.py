"""What the user asks for, apart from the outputs."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from numbers import Integral, Real
from typing import Any

from .._tables import ReadOptions


@dataclass
class Request:
    """An input is a path, or anything else that ``Source`` reads."""

    labelled: Any
    batches: Sequence[Any] = ()  # with none, `labelled` holds both kinds of row
    label: Any = None  # a column's name, or an input that lists the rows' labels
    labels: Sequence[Any] = ()  # what came back from labelling, or a batch whose labels count
    unlabelled_as: Sequence[str] = ()
    keep_case: bool = False
    reading: ReadOptions = field(default_factory=ReadOptions)

    ignore: Sequence[str] = ()
    show: Sequence[str] = ()
    categorical: Sequence[str] = ()
    text: Sequence[str] = ()
    image: Sequence[str] = ()
    vectors: Sequence[Any] = ()  # one column's name, or a matrix for `labelled` and for each batch
    embedder: str | None = None
    image_embedder: str | None = None
    decimal: str | None = None
    keep_prediction: str | None = None
    confidence: str | None = None
    classifier: Any = None  # fitted; it stands for the two columns above

    method: str = "refined"
    prior_shift: bool = False
    augmented_label: str | None = None
    fdr: float | None = None
    fail_above: float | None = None
    sample: int | None = None
    seed: int = 0
    scheduler: str | None = None  # of the Dask cluster that makes the passes over all rows

    def __post_init__(self) -> None:
        for name, kind, is_allowed, wanted in (
            ("fdr", Real, lambda value: 0 < value < 1, "a rate between 0 and 1"),
            ("fail_above", Real, lambda value: 0 <= value < 1, "a share from 0 to below 1"),
            ("sample", Integral, lambda value: value > 0, "a number of rows"),
            ("seed", Integral, lambda value: value >= 0, "a whole number, 0 or more"),
        ):
            value = getattr(self, name)
            if value is not None and not (isinstance(value, kind) and is_allowed(value)):
                raise ValueError(f"{name} must be {wanted}, not {value!r}.")
        if self.confidence and not self.keep_prediction:
            raise ValueError(
                "--confidence needs the classifier's answers: --keep-prediction COLUMN."
            )
        if self.classifier is not None and self.keep_prediction:
            raise ValueError("give either classifier or keep_prediction, not both.")
        if self.classifier is not None and not hasattr(self.classifier, "predict"):
            raise ValueError("classifier must be a fitted object with a method predict.")

    @property
    def inputs(self) -> list[Any]:
        """All that may name a file."""
        return [self.labelled, *self.batches, *self.labels, *self.vectors, self.label]
