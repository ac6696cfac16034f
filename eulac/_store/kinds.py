"""What formats 2 and 3 store of each estimator. The keys are the format: attributes may be renamed.

A key that an earlier format lacks is a ``Maybe``. If it changes the answers, the format needs a new
version, so that an earlier release refuses the file.
"""

from .._detect.forest import Forest
from .._features import Encoder
from .._geometry.views import View
from .._kernels.expansion import Expansion
from .._refined import RefinedEULAC
from .._refined.boundary import Boundary
from .._refined.calibration import Calibration
from .._refined.decision import Decision
from .._unbiased import EULAC
from ..discovery import SCATTERED, Contrast, Group, NewClassFinder
from ..discovery._space import Space
from ..discovery._vote import Voters
from . import version1
from .estimator import Estimator, Kind
from .fields import (
    BUNCH,
    FLAG,
    INTEGER,
    NUMBER,
    PLAIN,
    TEXT,
    Array,
    Converted,
    Field,
    Labels,
    ListOf,
    Maybe,
    Record,
    TupleOf,
)
from .model import Reference

KINDS: dict[str, Kind] = {}
ESTIMATOR = Estimator(KINDS)

# What a model of the command holds beside its estimator.
TABLE = Record(
    dict,
    classes=Labels(None).at("classes_"),
    encoder=Converted(Encoder.state, Encoder.from_state),
    reference=Maybe(Record(Reference, sample=Array(None, None), rows=INTEGER, new_rows=INTEGER)),
)

VIEW = Record(
    View,
    origin=Array("d"),
    unit=Array("d"),
    compress=FLAG,
    weights=Maybe(Array("d")),
    matrix=Maybe(Array("d", None)),
    heading_unit=Maybe(Array("d")),
    heading_matrix=Maybe(Array("d", None)),
    heading_origin=Maybe(Array("d")),
)


def expansion(outputs: str | None) -> Field:
    return Record(
        Expansion,
        centres=Array("n", None, sparse=True),
        gamma=NUMBER,
        laplace=FLAG,
        coef=Array("n", outputs),
        reach=NUMBER,
        norms=Array(outputs),
    )


FOREST = Record(
    Forest,
    view=VIEW,
    roots=Array(None),
    columns=Array("nodes"),
    thresholds=Array("nodes"),
    children=Array("nodes", None),
    values=Array("nodes"),
)

DECISION = Record(
    Decision,
    functions=ListOf(TupleOf(VIEW, expansion("C"))),
    lift=Array("C"),
    support=TupleOf(VIEW, expansion(None)),
    novelty_bound=NUMBER,
    boundary=Maybe(Record(Boundary, usual=NUMBER, unit=NUMBER, cut=NUMBER)),
    calibration=Maybe(Record(Calibration, class_slope=NUMBER, novelty_slope=NUMBER)),
    forest=Maybe(FOREST),
)
SHARES = {"theta": NUMBER.at("theta_"), "class_shares": Array("K").at("class_shares_")}

KINDS["eulac"] = Kind(
    EULAC,
    **SHARES,
    lam=NUMBER.at("lam_"),
    gamma=NUMBER.at("gamma_"),
    norm=NUMBER.at("norm_"),
    units=Maybe(Array(None)).at("units_"),
    novelty_bound=NUMBER.at("_novelty_bound"),
    function=expansion("C").at("_function"),
)

KINDS["refined"] = Kind(
    RefinedEULAC,
    **SHARES,
    theta_interval=TupleOf(NUMBER, NUMBER).at("theta_interval_"),
    drift_detected=Maybe(FLAG).at("drift_detected_"),
    drift=Maybe(BUNCH).at("drift_"),
    detector=Maybe(BUNCH).at("detector_"),
    detection_limit=Maybe(NUMBER).at("detection_limit_"),
    doubts=Maybe(ListOf(TupleOf(TEXT, TEXT))).at("doubts_"),
    repeats=Maybe(ListOf(Array(None))).at("repeats_"),
    held_out_codes=Maybe(Array("rows")).at("held_out_codes_"),
    held_out_novelty=Maybe(Array("rows")).at("held_out_novelty_"),
    ignored=Maybe(ListOf(INTEGER)).at("_ignored"),
    decision=DECISION.at("_decision"),
)

CONTRAST = Record(Contrast, name=TEXT, value=NUMBER, known=NUMBER, nearest=NUMBER, strength=NUMBER)
GROUP = Record(
    Group,
    number=INTEGER,
    size=INTEGER,
    share=NUMBER,
    typical=ListOf(INTEGER, into=tuple),
    nearest_class=PLAIN,
    spread=NUMBER,
    columns=ListOf(CONTRAST, into=tuple),
    words=ListOf(TEXT, into=tuple),
)


def _votes_agree(finder: NewClassFinder) -> bool:
    allowed = {SCATTERED, *range(len(finder.classes_) - 1 + len(finder.groups_))}
    return finder.n_new_ == len(finder.groups_) and set(finder._voters.parts.tolist()) <= allowed


KINDS["finder"] = Kind(
    NewClassFinder,
    _votes_agree,
    estimator=ESTIMATOR.at("estimator_"),
    new_share=NUMBER.at("new_share_"),
    n_new=INTEGER.at("n_new_"),
    groups=ListOf(GROUP, "groups").at("groups_"),
    labels=Array("rows").at("labels_"),
    parts=Array("rows").at("_parts"),
    order=Array(None).at("_order"),
    least_new=Maybe(NUMBER).at("_least_new"),
    defers=FLAG.at("_classifier_decides"),
    space=Record(Space, view=VIEW, centre=Array(None), spherical=FLAG).at("_place"),
    voters=Record(Voters, Z=Array("n", None), parts=Array("n"), reach=Array("n")).at("_voters"),
)

KINDS["version 1"] = version1.KIND  # so that an old model can be saved again
