"""What a scan found, as plain data. ``--json`` prints these records, so their names are public."""

from dataclasses import dataclass, field

from ..discovery import Contrast

NOTHING_NEW, NEW_CLASSES = "nothing_new", "new_classes"


@dataclass
class Drift:
    detected: bool = False
    moved: list[str] = field(default_factory=list)
    vanished: list[str] = field(default_factory=list)
    shares_changed: bool = False
    columns: list[str] = field(default_factory=list)  # the most different first
    separating: list[str] = field(default_factory=list)  # alone tell the files apart; ignored


@dataclass
class Example:
    file: str
    line: int
    unit: str  # what `line` counts, from 1: a "line" of text, or a "row"
    text: str  # of the --text columns
    cells: dict[str, str]


@dataclass
class FoundGroup:
    group: int
    size: int
    share: float
    nearest_class: str
    spread: float
    words: list[str]
    columns: list[Contrast]
    examples: list[Example]


@dataclass
class ClassCount:
    name: str
    labelled: int
    predicted: int


@dataclass
class Flags:
    fdr: float
    flagged: int
    new_share_bound: float


@dataclass
class Estimate:
    """A method that gives no interval gives no verdict either."""

    verdict: str | None
    new_share: float
    interval: tuple[float, float] | None
    drift: Drift
    rows: int


@dataclass
class BatchEstimate(Estimate):
    file: str
    group_sizes: list[int]


@dataclass
class Findings(Estimate):
    """Of all batches together. Where they were sampled, counts of rows are scaled up."""

    labelled_rows: int
    sampled_rows: int
    new_rows: int
    scattered: int
    groups: list[FoundGroup]
    classes: list[ClassCount]
    batches: list[BatchEstimate]
    flags: Flags | None = None
    warnings: list[str] = field(default_factory=list)
