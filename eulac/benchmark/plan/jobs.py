"""The jobs, as records. Each carries the digest of all that its result depends on."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

from ..data.entry import DatasetEntry
from ..evaluate.own import OwnMetric
from ..paths import Cell, slug
from ..reports.settings import View
from ..run.method import Recipe
from ..splits.trials import Protocol


@dataclass(frozen=True, kw_only=True)
class Job:
    function: ClassVar[str]  # takes the job, and writes its outputs
    root: Path  # the suite's folder, from which its own modules are imported
    digest: str

    @property
    def inputs(self) -> list[str]:
        raise NotImplementedError

    @property
    def output(self) -> str:
        raise NotImplementedError

    @property
    def receipt(self) -> Path:
        """Where the digest of the stored result is kept."""
        return Path(f"{self.output}.digest")

    @property
    def is_current(self) -> bool:
        stored = Path(self.output).exists() and self.receipt.is_file()
        return stored and self.receipt.read_text(encoding="utf-8") == self.digest


@dataclass(frozen=True, kw_only=True)
class PrepareJob(Job):
    function = "eulac.benchmark.run.preparing:prepare_dataset"
    entry: DatasetEntry
    cell: Cell

    @property
    def inputs(self) -> list[str]:
        return []  # its files' contents are in the digest

    @property
    def output(self) -> str:
        return self.cell.data


@dataclass(frozen=True, kw_only=True)
class BatchJob(Job):
    protocol: Protocol
    cell: Cell
    batch: str  # the first and the last configuration, as in "0-9"


@dataclass(frozen=True, kw_only=True)
class SplitJob(BatchJob):
    function = "eulac.benchmark.run.splitting:split"

    @property
    def inputs(self) -> list[str]:
        return [self.cell.data]

    @property
    def output(self) -> str:
        return self.cell.visible(self.batch)


@dataclass(frozen=True, kw_only=True)
class ExportJob(BatchJob):
    function = "eulac.benchmark.run.splitting:export"

    @property
    def inputs(self) -> list[str]:
        return [self.cell.data, self.cell.visible(self.batch)]

    @property
    def output(self) -> str:
        return self.cell.export(self.batch.partition("-")[0])


@dataclass(frozen=True, kw_only=True)
class FitJob(BatchJob):
    function = "eulac.benchmark.run.fits:fit"
    method: str
    recipe: Recipe
    shares_worker: bool

    @property
    def inputs(self) -> list[str]:
        return [self.cell.data, self.cell.visible(self.batch), self.cell.truth(self.batch)]

    @property
    def output(self) -> str:
        return self.cell.fits(slug(self.method), self.batch)

    @property
    def log(self) -> str:
        return self.cell.log(slug(self.method), self.batch)


@dataclass(frozen=True)
class Stored:
    """Where one method's outputs lie."""

    method: str
    samples: int
    external: bool
    batches: list[str]

    def paths(self, cell: Cell) -> list[str]:
        if self.external:
            return [cell.external(slug(self.method), b.partition("-")[0]) for b in self.batches]
        return [cell.fits(slug(self.method), batch) for batch in self.batches]


@dataclass(frozen=True)
class Borrowed:
    """Methods whose trials are taken from a published run."""

    methods: list[str]
    folder: Path
    digest: str  # of that run's files
    compared: list[str]  # the methods whose trials decide which are taken
    beside: str  # the file of scores that holds those


@dataclass(frozen=True, kw_only=True)
class ScoreJob(Job):
    function = "eulac.benchmark.run.scores:score"
    protocol: Protocol
    cell: Cell
    configurations: int
    stored: list[Stored]
    metrics: dict[str, OwnMetric]
    unavailable: str | None  # the reason
    borrowed: Borrowed | None

    @property
    def batches(self) -> list[str]:
        return sorted({batch for each in self.stored for batch in each.batches})

    @property
    def inputs(self) -> list[str]:
        beside = list({self.borrowed.beside} - {self.output}) if self.borrowed else []
        if self.unavailable is not None:
            return beside
        splits = [f(batch) for batch in self.batches for f in (self.cell.visible, self.cell.truth)]
        return splits + [path for each in self.stored for path in each.paths(self.cell)] + beside

    @property
    def output(self) -> str:
        return self.cell.scores


@dataclass(frozen=True, kw_only=True)
class ResultJob(Job):
    """Its outputs are for people, so its digest is kept out of their way."""

    folder: str
    needs: list[str]
    first_output: str

    @property
    def inputs(self) -> list[str]:
        return self.needs

    @property
    def output(self) -> str:
        return self.first_output

    @property
    def receipt(self) -> Path:
        return Path(self.folder, "work", "shown", f"{Path(self.output).name}.digest")


@dataclass(frozen=True, kw_only=True)
class PresentJob(ResultJob):
    function = "eulac.benchmark.run.results:present"
    view: View
    strict: bool


@dataclass(frozen=True, kw_only=True)
class CollectJob(ResultJob):
    function = "eulac.benchmark.run.results:collect"
    run: dict[str, Any]  # what provenance.json holds
    borrowed: dict[Path, set[tuple[str, str, str]]]  # the cells from each published folder


@dataclass(frozen=True, kw_only=True)
class ReportJob(ResultJob):
    function = "eulac.benchmark.run.results:report"
