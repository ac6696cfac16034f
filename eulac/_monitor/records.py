"""What a monitor tells and stores, as plain data. ``--json`` prints some, so names are public."""

from dataclasses import dataclass, field

from .._features.part import Embedding
from .._scan.decide import Evidence
from .._scan.findings import ClassifierCost, Doubt, Example, Findings, FoundGroup
from ..discovery import Contrast

NEW, RECURRING, MUTED, NAMED = "new", "recurring", "muted", "named"


@dataclass
class Description:
    nearest_class: str = ""
    spread: float = 1.0
    words: list[str] = field(default_factory=list)
    columns: list[Contrast] = field(default_factory=list)
    examples: list[Example] = field(default_factory=list)


@dataclass
class LastingGroup(FoundGroup):
    """``size`` and ``share`` are of one batch, and in a status of the latest."""

    first_seen: int  # the batch in which it was found; earlier ones may hold some of its rows
    state: str
    name: str | None  # the class that it has become
    beyond_chance: bool  # the batch has more such rows than the known classes would give
    shares: dict[int, float]  # by batch
    total: int


@dataclass
class Change:
    kind: str  # of a group "appeared" or "grew", and of a class "surged" or "vanished"
    sentence: str
    group: int | None = None
    name: str | None = None


@dataclass
class BatchFindings(Findings):
    batch: int = 0
    folder: str = ""
    changes: list[Change] = field(default_factory=list)
    repeated: bool = False  # these rows had been added before


@dataclass
class Scan:
    """What a fit left of a batch. The answer follows from this and the decisions since."""

    evidence: Evidence  # its interval is for the new rows that are in no group
    unconfirmed: bool  # the fit made a group that did not become a lasting one
    false_rates: dict[int, float]  # the share of known rows that each earlier group would take
    present: list[int]  # the groups that the batch holds beyond chance
    classes: list[str]  # of the fit
    predicted: list[int]
    known: list[str]  # when the batch came, which is what its audit calls known
    changes: list[Change]
    classifier: ClassifierCost | None
    detector: dict[str, str] | None
    embedders: list[Embedding]
    warnings: list[str]


@dataclass
class GroupRecord:
    first_seen: int
    doubts: list[Doubt]  # of the scan that found it
    description: Description


@dataclass
class Decision:
    number: int
    time: str  # in UTC, by ISO 8601
    kind: str
    sentence: str
    undone: str | None  # when
    group: int | None = None
    name: str | None = None


@dataclass
class BatchStatus:
    batch: int
    file: str
    added: str
    rows: int
    verdict: str | None
    new_share: float
    interval: tuple[float, float] | None
    headline: str
    changes: list[Change]


@dataclass
class ClassStatus:
    name: str
    labelled: int


@dataclass
class Status:
    batches: list[BatchStatus]
    groups: list[LastingGroup]
    classes: list[ClassStatus]
    decisions: list[Decision]
    revision: int  # grows with every change

    def __str__(self) -> str:
        from .summary import status_text

        return status_text(self)
