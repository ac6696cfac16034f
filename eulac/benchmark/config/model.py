"""Every key of ``config.yaml``."""

from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from ..data.entry import DatasetEntry
from ..evaluate.own import OwnMetric
from ..record import Count, Names, Record, Share, listed
from ..reports.settings import ReportSettings
from ..run.method import Recipe
from ..splits.fixed import Roles
from .vary import checked_vary

Table = Literal["table1", "extended"]
Tables = Annotated[list[Table], BeforeValidator(listed)]
Target = Annotated[str, Field(pattern=r"^[A-Za-z]\w*$")]


class Sizes(Record):
    labelled: Count | None = None
    unlabelled: Count | None = None
    test: Count | None = None


class Task(Record):
    """The keys that shape a split. A data set's take precedence over an experiment's."""

    sizes: Sizes = Field(Sizes(), description="Rows per trial. In a fixed split, upper limits.")
    known: Count | Share | list[str] | None = Field(
        None, description="The known classes: their number, their share, or a list of names."
    )
    hidden: Count | Share | list[str] | None = Field(None, description="Or the other classes.")
    split: Roles | None = Field(None, description="A fixed split, instead of a simulated one.")
    samples: Count | None = Field(None, description="An upper limit on the top-level value.")

    @model_validator(mode="after")
    def _known_or_hidden(self) -> Self:
        if self.known is not None and self.hidden is not None:
            raise ValueError("give known or hidden, not both")
        return self


class Method(Recipe):
    tables: Tables = Field(["table1", "extended"], description="The tables that it is in.")
    samples: Count | None = Field(None, description="An upper limit for a costly method.")
    seconds: float | None = Field(
        None, gt=0, description="What a fit usually takes. By default a tenth of the timeout."
    )
    gpus: int = Field(0, ge=0, description="What a job asks of a cluster.")

    @property
    def usual_seconds(self) -> float:
        return self.seconds or self.timeout / 10

    @property
    def recipe(self) -> Recipe:
        """Without the keys that change no result."""
        return Recipe(**{key: getattr(self, key) for key in Recipe.model_fields})


class Dataset(Task, DatasetEntry):
    tables: Tables = Field(["table1", "extended"], description="The tables that it is in.")
    note: str | None = Field(None, description="A footnote for the tables.")


class Experiment(Task, ReportSettings):
    table: Table | None = Field(None, description="Take this table's methods and data sets.")
    datasets: Names = []
    methods: Names = []
    except_: Names = Field([], alias="except")
    extends: str | None = Field(None, description="An experiment whose fits are reused.")
    track: Target | None = Field(None, description="A target for it; `field` runs all tracks.")
    on_request: bool = Field(False, description="Run only when named, as a track's experiments.")
    configurations: Count | None = Field(None, description="An upper limit on the top-level value.")
    scale: bool = Field(True, description="Scale features to [0, 1], where the data set allows.")
    vary: Annotated[dict[str, Any], AfterValidator(checked_vary)] = Field(
        {}, description="Every combination of these values is run."
    )


def _is_free(name: str) -> str:
    if name in ("paper", "redrawn"):
        raise ValueError(f"the name {name} is taken")
    return name


class Config(Record):
    base: Literal["eulac"] | None = Field(None, description="Lie over the shipped config.")
    name: Annotated[str, Field(pattern=r"^\w[\w.-]*$"), AfterValidator(_is_free)] = Field(
        "run", description="The folder under results/."
    )
    seed: int = Field(0, ge=0, description="Seeds all splits and methods.")
    strict: bool = Field(False, description="Fail the run on any status but ok.")
    offline: bool = Field(False, description="Never use the network.")
    merge: bool = Field(True, description="`publish` keeps the trials that this run lacks.")
    allow_fewer: bool = Field(False, description="`publish` may replace many trials by fewer.")
    withdraw: Names = Field([], description="Methods or experiments that `publish` takes out.")
    configurations: Count = Field(10, description="Choices of known classes.")
    samples: Count = Field(10, description="Draws of rows per configuration.")
    sizes: Sizes = Field(Sizes(), description="Rows per trial of a simulated split.")
    compare: Names = Field([], description="Fit only these, and show the published trials too.")
    only_datasets: Names = []
    only_methods: Names = []
    only_experiments: Names = Field([], description="Experiments or tracks.")
    metrics: dict[str, OwnMetric] = {}
    methods: dict[str, Method]
    datasets: dict[str, Dataset]
    experiments: dict[Target, Experiment]

    @property
    def tracks(self) -> dict[str, list[str]]:
        """Each track's experiments, and those of all tracks under ``field``."""
        tracks: dict[str, list[str]] = {}
        for name, entry in self.experiments.items():
            for track in {entry.track, "field"} if entry.track else ():
                tracks.setdefault(track, []).append(name)
        return tracks
