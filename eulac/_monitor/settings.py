"""What ``init`` fixes for good: the options, the columns and the embedder."""

from dataclasses import dataclass, replace
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
from pydantic import TypeAdapter

from .._features import Encoder
from .._scan.columns import used
from .._scan.gathering import Gathered
from .._scan.labels import LabelReader, check_augmented_label
from .._scan.request import Request
from .._scan.sampling import Sample
from .._tables import ReadOptions, Table

MOST_ROWS = 1_000_000  # of one input, which is held in memory


@dataclass
class Settings:
    label: str
    unlabelled_as: list[str]
    keep_case: bool
    reading: ReadOptions
    features: list[str]  # the columns that a fit may use
    genes: list[str]  # the same among a matrix's named columns
    categorical: list[str]
    text: list[str]
    image: list[str]
    show: list[str]
    vectors: str | None  # a column of them, or "" where a matrix comes beside each input
    decimal: str | None
    keep_prediction: str | None
    confidence: str | None
    prior_shift: bool
    augmented_label: str
    fail_above: float | None
    seed: int
    encoder: dict[str, Any]  # as fitted on the labelled input
    embedded: bool  # then that encoder stays, and the rows' features are stored

    @classmethod
    def read(cls, document: str) -> "Settings":
        return TypeAdapter(cls).validate_json(document)

    def write(self) -> str:
        return TypeAdapter(Settings).dump_json(self).decode()

    @property
    def answer_columns(self) -> list[str]:
        """Those of the user's classifier."""
        return [name for name in (self.keep_prediction, self.confidence) if name]

    @property
    def columns(self) -> list[str]:
        """The only ones whose cells are stored."""
        return [*dict.fromkeys([*self.text, *self.image, *self.show, *self.features])]

    def first_encoder(self) -> Encoder:
        encoder = Encoder.from_state(self.encoder)
        return encoder.set_params(decimal=self.decimal, keep_case=self.keep_case)

    def request(self, inputs: list[Any]) -> Request:
        """For a scan of stored rows. ``inputs`` are what no output may replace."""
        return Request(
            labelled=None,
            batches=inputs,
            keep_case=self.keep_case,
            show=self.show,
            categorical=self.categorical,
            text=self.text,
            vectors=[] if self.vectors is None else [self.vectors or None],
            embedder="tfidf" if self.text else None,  # any other one is never fitted again
            decimal=self.decimal,
            keep_prediction=self.keep_prediction,
            confidence=self.confidence,
            prior_shift=self.prior_shift,
            augmented_label=self.augmented_label,
            seed=self.seed,
        )


class _Labelled(Gathered):
    """The labelled input alone, read as a scan reads it."""

    def __init__(self, request: Request):
        self.request, self.labelled = request, list[Sample]()
        matrix, *_ = self._matrices()
        self.request = replace(request, batches=[request.labelled], sample=MOST_ROWS)
        source, _ = self._open_labelled(matrix)
        reader = LabelReader(self.label, request.keep_case, request.unlabelled_as)
        self._first(source, reader, holds_both=False)
        self.has_matrix = matrix is not None


def check_size(rows: int, name: str) -> None:
    if rows > MOST_ROWS:
        raise ValueError(f"{name} has more than {MOST_ROWS:,} rows, which is a monitor's limit.")


def learn(request: Request) -> tuple[Settings, Sample]:
    given = _Labelled(request)
    (sample,) = given.labelled
    table, new = sample.table, request.augmented_label or "augmented"
    check_size(sample.total, table.source)
    check_augmented_label(new, set(sample.labels))
    encoder = Encoder(
        label=given.label,
        ignore=given.ignore,
        categorical=list(request.categorical),
        text=[] if request.vectors else list(request.text),
        image=given.embedded_images,
        embedder=request.embedder,
        image_embedder=request.image_embedder,
        decimal=request.decimal,
        keep_case=request.keep_case,
    ).fit([table], sample.labels)
    # A constant column may tell a new class later. Identifiers and dates never will.
    telling = set(used(encoder))
    columns = filter(table.has, encoder.columns_)
    features = [name for name in columns if name in telling or _is_constant(table, name)]
    vectors = "" if given.has_matrix else [*request.vectors, None][0]
    settings = Settings(
        label=given.label or "label",
        unlabelled_as=list(request.unlabelled_as),
        keep_case=request.keep_case,
        reading=replace(given._reading, subfolders=False),
        features=features,
        genes=[name for name in used(encoder) if not table.has(name)],
        categorical=[name for name in map(table.find, request.categorical) if name in features],
        text=given.text,
        image=given.image,
        show=list(request.show),
        vectors=vectors,
        decimal=request.decimal,
        keep_prediction=request.keep_prediction,
        confidence=request.confidence,
        prior_shift=request.prior_shift,
        augmented_label=new,
        fail_above=request.fail_above,
        seed=request.seed,
        encoder=encoder.state(),
        embedded=bool(encoder.fingerprints_),
    )
    return settings, sample


def _is_constant(table: Table, name: str) -> bool:
    column = table.array(name)
    return not pa.types.is_nested(column.type) and len(pc.unique(column)) == 1
