"""What a scan found, as plain data. ``--json`` prints these records, so their names are public."""

from dataclasses import dataclass, field

from .._features.part import Embedding
from ..discovery import Contrast

NOTHING_NEW, NEW_CLASSES, INCONCLUSIVE = "nothing_new", "new_classes", "inconclusive"


@dataclass(frozen=True)
class Doubt:
    """A reason why the verdict is inconclusive."""

    code: str
    sentence: str


@dataclass
class Drift:
    detected: bool = False
    moved: list[str] = field(default_factory=list)
    vanished: list[str] = field(default_factory=list)
    grew: list[str] = field(default_factory=list)
    shrank: list[str] = field(default_factory=list)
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
    shown: list[str] = field(default_factory=list)  # the cells that --show asks for


@dataclass
class Event:
    """Something that happened in a batch. Only the kind "new_class" is a new class."""

    kind: str  # or "grew", "shrank", "vanished", "moved", "copies", "blank", "stuck", "broken"
    sentence: str
    classes: list[str] = field(default_factory=list)
    rows: int | None = None
    example: Example | None = None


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
    guaranteed: bool  # drift voids the bound on false flags
    new_share_bound: float | None


@dataclass
class AuditResult:
    labels: int
    skipped: int
    rounds: int
    rows: int  # that it was drawn from
    new_share: float  # of no class in the labelled input, whatever --labels has named since
    interval: tuple[float, float]
    new_classes: dict[str, int]  # how often each such label was given


@dataclass
class Swallower:
    """A class of the user's classifier, which takes this share of a group's rows."""

    name: str
    share: float
    confidence: float | None


@dataclass
class Swallowed:
    group: int | None
    name: str | None  # instead of a group, a class that --labels has named
    size: int
    classes: list[Swallower]


@dataclass
class ClassifierCost:
    accuracy: float
    interval: tuple[float, float]
    source: str  # "audit", or "estimate" without labels
    labelled_accuracy: float | None
    lost_to_new: float  # the accuracy on the known classes' rows, less that on the batch
    trained_on: bool  # so its answers on the labelled rows look
    groups: list[Swallowed]


@dataclass
class Decision:
    """Made by ``decide`` alone. A method that gives no interval gives no verdict either."""

    verdict: str | None
    doubts: list[Doubt]  # empty unless the verdict is inconclusive
    new_share: float
    interval: tuple[float, float] | None
    coverage: float | None  # the interval's, where it was measured in such conditions
    detection_limit: float | None
    headline: str
    certainty: str  # the interval in words
    assumption: str  # what the interval rests on
    next_step: str
    exit_code: int
    events: list[Event]
    drift: Drift
    flags: Flags | None
    rows: int


@dataclass
class BatchDecision(Decision):
    file: str
    group_sizes: list[int]


@dataclass
class Findings(Decision):
    """Of all batches together. Where they were sampled, counts of rows are scaled up."""

    labelled_rows: int
    sampled_rows: int
    new_rows: int
    scattered: int
    groups: list[FoundGroup]
    classes: list[ClassCount]
    batches: list[BatchDecision]
    audit: AuditResult | None = None
    labels_needed: dict[str, int] = field(default_factory=dict)  # by the interval's width
    classifier: ClassifierCost | None = None
    detector: dict[str, str] | None = None  # the `name` of the one that ran, and the `reason`
    embedders: list[Embedding] = field(default_factory=list)  # for each column of text or images
    warnings: list[str] = field(default_factory=list)
    files: list[str] = field(default_factory=list)  # that the command wrote
