"""Making each job, with the digest of its data, split, parameters and sources."""

from functools import cache
from pathlib import Path
from typing import Any

from ...toolkit._names import EntryError, import_paths
from ..config import Config
from ..data.availability import Availability
from ..data.entry import DatasetEntry
from ..keys import digest
from ..paths import INSTALLED, Cell, slug
from ..reports.files import output_files
from ..run.method import TUNER
from ..sources import Sources, content_digest, file_sha256
from . import jobs
from .batches import divide
from .members import Members

ENGINE = Path(__file__).parents[1]
REPORTING = ("reports", "results", "evaluate", "run/results.py")
SHARED_WORKER_MB = 2000  # under a tighter limit, what earlier jobs left in memory could decide


class Planner(Members):
    def __init__(self, config: Config, root: Path):
        super().__init__(config)
        self.root, self.folder = root, f"results/{config.name}"
        self.work = f"{self.folder}/work"
        bundle = root / "data" / "bundled"
        self.available = Availability(
            config, bundle if bundle.is_dir() else INSTALLED / "data" / "bundled"
        )
        self._sources = Sources(root)
        self.batches = cache(self._batches)
        self.prepare = cache(self._prepare)
        self.fit = cache(self._fit)
        self.score = cache(self._score)
        self.collect = cache(self._collect)
        self._run_digest = cache(lambda folder: content_digest([folder / "trials.csv"]))
        self.reporting_source = cache(self._reporting_source)

    def _source(self, *functions: str) -> str:
        return self._sources.fingerprint(*(name.replace(":", ".") for name in functions))

    def _reporting_source(self) -> str:
        """Whole folders, as these packages look their parts up by name and hold data files."""
        return content_digest(ENGINE / name for name in REPORTING)

    def cell(self, experiment: str, dataset: str) -> Cell:
        return Cell(self.work, experiment, slug(dataset))

    def method_paths(self, method: str) -> list[str]:
        entry = self.config.methods[method]
        if entry.external:
            return []
        try:
            grid = entry.tune.grid if entry.tune else {}
            return [*import_paths(entry.entry(**grid)), *[TUNER] * bool(grid)]
        except EntryError:  # the checker and its fits say why
            return []

    def is_ours(self, method: str) -> bool:
        return all(path.startswith("eulac.") for path in self.method_paths(method))

    def method_source(self, method: str) -> str:
        return self._source(*self.method_paths(method))

    def _batches(self, experiment: str, dataset: str, method: str) -> list[str]:
        return divide(
            self.config.methods[method],
            self.protocol(experiment, dataset, method),
            self.configurations(experiment, dataset),
            Path(self.cell(experiment, dataset).fits(slug(method), "")).parent,
        )

    def _prepare(self, dataset: str) -> jobs.PrepareJob:
        own = self.config.datasets[dataset]
        entry = DatasetEntry.model_construct(
            **{k: getattr(own, k) for k in DatasetEntry.model_fields}
        )
        # A download with a checksum is known without reading it, even before it is fetched.
        unpinned = [
            file.location for file in entry.files if file.path or not (file.sha256 or file.md5)
        ]
        unpinned += [Path(entry.embedder)] * bool(entry.embeds)  # if it is a folder
        facts = entry.reading(), content_digest(unpinned), self._source(jobs.PrepareJob.function)
        return jobs.PrepareJob(
            root=self.root, digest=digest(facts), entry=entry, cell=self.cell("", dataset)
        )

    def _batch(
        self, experiment: str, dataset: str, batch: str, method: str | None, *facts: Any
    ) -> dict[str, Any]:
        protocol = self.protocol(experiment, dataset, method)
        split = (
            self.prepare(dataset).digest,
            protocol.model_dump(),
            self._source(jobs.SplitJob.function),
        )
        return {
            "root": self.root,
            "digest": digest([split, facts]),
            "protocol": protocol,
            "cell": self.cell(experiment, dataset),
            "batch": batch,
        }

    def split(self, experiment: str, dataset: str, batch: str) -> jobs.SplitJob:
        return jobs.SplitJob(**self._batch(experiment, dataset, batch, None))

    def export(self, experiment: str, dataset: str, configuration: int | str) -> jobs.ExportJob:
        """An external method follows its export, so the rules' text is in the export's digest."""
        rules = content_digest(sorted(self.root.glob("baselines/*.smk")))
        return jobs.ExportJob(
            **self._batch(experiment, dataset, f"{configuration}-{configuration}", None, rules)
        )

    def _fit(self, experiment: str, dataset: str, method: str, batch: str) -> jobs.FitJob:
        recipe, paths = self.config.methods[method].recipe, self.method_paths(method)
        engine = self._source(jobs.FitJob.function, "eulac.benchmark.run.trial")
        facts = recipe.model_dump(), self._source(*paths), engine
        return jobs.FitJob(
            **self._batch(experiment, dataset, batch, method, *facts),
            method=method,
            recipe=recipe,
            shares_worker=self.is_ours(method) and recipe.memory_mb >= SHARED_WORKER_MB,
        )

    def _home(self, experiment: str, dataset: str) -> str:
        """The experiment under which the compared methods' fits are stored."""
        return self.owner(experiment, dataset, self.config.compare[0])

    def _borrowed(self, experiment: str, dataset: str) -> jobs.Borrowed | None:
        if not (methods := self.borrowed_methods(experiment, dataset)):
            return None
        folder = self.published.folder(experiment, dataset)
        beside = self.cell(self._home(experiment, dataset), dataset).scores
        return jobs.Borrowed(methods, folder, self._run_digest(folder), self.config.compare, beside)

    def _score(self, experiment: str, dataset: str) -> jobs.ScoreJob:
        config, stored, digests = self.config, [], {}
        for method in sorted(self.fitted_methods(experiment, dataset)):
            external, batches = (
                config.methods[method].external,
                self.batches(experiment, dataset, method),
            )
            samples = self.protocol(experiment, dataset, method).samples
            stored.append(jobs.Stored(method, samples, external, batches))
            made = (
                self.export(experiment, dataset, 0)
                if external
                else self.fit(experiment, dataset, method, batches[0])
            )
            digests[method] = made.digest, samples
        configurations, reason = (
            self.configurations(experiment, dataset),
            self.available.reason(dataset),
        )
        source = self._source(
            jobs.ScoreJob.function, *(m.function for m in config.metrics.values())
        )
        metrics = {name: metric.function for name, metric in config.metrics.items()}
        facts = [digests, configurations, reason, metrics, source]
        if borrowed := self._borrowed(experiment, dataset):
            facts.append([borrowed.methods, borrowed.digest])
            if not stored:
                facts.append(self.score(self._home(experiment, dataset), dataset).digest)
        return jobs.ScoreJob(
            root=self.root,
            digest=digest(facts),
            borrowed=borrowed,
            protocol=self.protocol(experiment, dataset),
            cell=self.cell(experiment, dataset),
            configurations=configurations,
            stored=stored,
            metrics=config.metrics,
            unavailable=reason,
        )

    def _result(self, first_output: str, needs: list[jobs.Job], *facts: Any) -> dict[str, Any]:
        return {
            "root": self.root,
            "digest": digest([[job.digest for job in needs], facts, self.reporting_source()]),
            "folder": self.folder,
            "needs": [job.output for job in needs],
            "first_output": first_output,
        }

    def scores(self, experiments: list[str]) -> list[jobs.Job]:
        cells = {cell for experiment in experiments for cell in self.cells(experiment)}
        return [self.score(*cell) for cell in sorted(cells)]

    def present(self, experiment: str) -> jobs.PresentJob:
        view, strict = self.view(experiment), self.config.strict
        first = output_files(view, self.folder)[0]
        shared = self._result(first, self.scores([experiment]), view.model_dump(), strict)
        return jobs.PresentJob(**shared, view=view, strict=strict)

    def _collect(self, *experiments: str) -> jobs.CollectJob:
        """By default those of the default target."""
        names = list(experiments) or self.experiments()
        config, views = self.config, [self.view(name) for name in names]
        files = [f for view in views for name in view.datasets for f in config.datasets[name].files]
        locations = {str(file.path or file.name): file.location for file in files}
        run = {
            "config": config.model_dump(mode="json", by_alias=True, exclude_none=True),
            "views": [view.model_dump(mode="json") for view in views],
            "catalogue": [view.model_dump(mode="json") for view in self.catalogue()],
            "method_sources": {
                m: self.method_source(m) for v in views for m in v.methods if m not in v.borrowed
            },
            "data_sha256": {
                name: file_sha256(at) for name, at in locations.items() if at.is_file()
            },
        }
        borrowed: dict[Path, set[tuple[str, str, str]]] = {}
        for cell in {cell for name in names for cell in self.cells(name)}:
            for method in self.borrowed_methods(*cell):
                borrowed.setdefault(self.published.folder(*cell), set()).add((*cell, method))
        shared = self._result(f"{self.folder}/trials.csv", self.scores(names), run)
        return jobs.CollectJob(**shared, run=run, borrowed=borrowed)

    def report(self) -> jobs.ReportJob:
        needs: list[jobs.Job] = [self.collect(), *map(self.present, self.experiments())]
        return jobs.ReportJob(**self._result(f"{self.folder}/report.html", needs))
