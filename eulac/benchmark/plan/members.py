"""Which methods and data sets take part in each experiment, and on which trials."""

from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from ..config import Config, ConfigError, Dataset, Method
from ..config.vary import SIMULATED
from ..reports.settings import View
from ..splits.trials import Protocol
from .published import Published, data_differences, recorded_config

PAPER_SIZES = {"labelled": 500, "unlabelled": 1000, "test": 1000}


class Members:
    def __init__(self, config: Config):
        self.config, self.published = config, Published()
        self.bases = cache(self._bases)

    def _usual(self, experiment: str, section: str) -> list[str]:
        """Its members before ``only_methods`` and ``only_datasets``."""
        entry = self.config.experiments[experiment]
        entries: Mapping[str, Method | Dataset] = getattr(self.config, section)
        named = [name for name in getattr(entry, section) if name in entries]
        in_table = [name for name in entries if entry.table in entries[name].tables]
        if section == "datasets":
            return named if entry.datasets else in_table
        return [name for name in dict.fromkeys(in_table + named) if name not in entry.except_]

    def usual_methods(self, experiment: str) -> list[str]:
        return list(dict.fromkeys(self._usual(experiment, "methods") + self.config.compare))

    def _published_methods(self, experiment: str | None, dataset: str) -> set[str]:
        """Its own, and those of the experiments that it extends."""
        if experiment not in self.config.experiments:
            return set()
        inherited = self._published_methods(self.config.experiments[experiment].extends, dataset)
        return {*self.published.parts(experiment, dataset), *inherited}

    def methods(self, experiment: str) -> list[str]:
        only, compared = self.config.only_methods, self.config.compare
        chosen = [name for name in self.usual_methods(experiment) if not only or name in only]
        if not compared:
            return chosen
        at_hand = {
            m for d in self.datasets(experiment) for m in self._published_methods(experiment, d)
        }
        return [name for name in chosen if name in at_hand and name not in compared] + compared

    def _selected(self, experiment: str) -> list[str]:
        """Data sets named in ``only_datasets`` also join the tables that they are not in."""
        usual, only = self._usual(experiment, "datasets"), self.config.only_datasets
        if only and not self.config.experiments[experiment].datasets:
            usual = list(self.config.datasets)
        return [name for name in usual if not only or name in only]

    def _wanted(self, experiment: str) -> list[str]:
        """An experiment that is asked for, but has none of ``only_datasets``, runs on those."""
        generated = self.config.experiments[experiment].keeps_scores
        instead = self._usual(experiment, "datasets") if generated else self.config.only_datasets
        return self._selected(experiment) or instead

    def unpublished(self, experiment: str) -> list[str]:
        """The data sets that ``compare`` leaves out, as nothing could stand beside its methods."""
        wanted = self._wanted(experiment) if self.config.compare else []
        return [name for name in wanted if not self._published_methods(experiment, name)]

    def datasets(self, experiment: str) -> list[str]:
        left_out = self.unpublished(experiment)
        return [name for name in self._wanted(experiment) if name not in left_out]

    def _bases(self, experiment: str) -> list[str]:
        """Those whose fits it reuses, nearest first. Fits on other splits are of no use to it."""
        base = self.config.experiments[experiment].extends
        if base not in self.config.experiments:
            return []
        shared = set(self.datasets(experiment)) & set(self.datasets(base))
        for dataset in shared:
            own, theirs = (self.protocol(name, dataset) for name in (experiment, base))
            if own != theirs.model_copy(update={"samples": own.samples}):
                return []
        return [base, *self.bases(base)]

    def own_methods(self, experiment: str, dataset: str) -> list[str]:
        bases = [base for base in self.bases(experiment) if dataset in self.datasets(base)]
        reused = {name for base in bases for name in self.methods(base)}
        return [name for name in self.methods(experiment) if name not in reused]

    def fitted_methods(self, experiment: str, dataset: str) -> list[str]:
        compared = self.config.compare
        return [m for m in self.own_methods(experiment, dataset) if not compared or m in compared]

    def borrowed_methods(self, experiment: str, dataset: str) -> list[str]:
        """Those whose trials are taken from the published run."""
        if not (compared := self.config.compare):
            return []
        at_hand = self.published.parts(experiment, dataset)
        return [
            m for m in self.own_methods(experiment, dataset) if m in at_hand and m not in compared
        ]

    def owner(self, experiment: str, dataset: str, method: str) -> str:
        """The experiment under which a method's fits are stored."""
        holders = (
            name
            for name in self.bases(experiment)
            if dataset in self.datasets(name) and method in self.own_methods(name, dataset)
        )
        return next(holders, experiment)

    def _with_work(self, experiments: list[str], target: str) -> list[str]:
        chosen = [
            name
            for name in experiments
            if self.methods(name) and self._selected(name) and self.datasets(name)
        ]
        if not chosen and target:
            raise ConfigError(f"only_datasets and only_methods leave {target} no experiment")
        return chosen

    def track(self, name: str) -> list[str]:
        return self._with_work(self.config.tracks[name], name)

    def has_been_run(self, experiment: str) -> bool:
        """One that only shows another's fits has no scores of its own, but has drawn files."""
        work = Path("results", self.config.name, "work")
        return (work / "scores" / experiment).exists() or (
            work / "written" / f"{experiment}.json"
        ).exists()

    def priority(self, experiment: str) -> int:
        """Experiments are finished in the config's order."""
        return len(self.config.experiments) - list(self.config.experiments).index(experiment)

    def data_priority(self, dataset: str) -> int:
        users = (name for name in self.config.experiments if dataset in self._wanted(name))
        return max(map(self.priority, users), default=0)

    def experiments(self) -> list[str]:
        """Those of the default target. One on request joins them once it has been run."""
        entries, only, tracks = (
            self.config.experiments,
            self.config.only_experiments,
            self.config.tracks,
        )
        usual = [
            name
            for name, entry in entries.items()
            if not (entry.on_request or entry.track) or self.has_been_run(name)
        ]
        if compared := set(self.config.compare):
            usual = [name for name in usual if compared & set(self._usual(name, "methods"))]
        in_tracks = [name for track in only for name in tracks.get(track, [])]
        chosen = self._with_work(in_tracks if only else usual, "")
        chosen += [name for name in only if name in entries and self.methods(name)]
        if not chosen:
            raise ConfigError("only_datasets and only_methods leave no experiment to run")
        return [name for name in entries if name in chosen]

    def cells(self, experiment: str) -> list[tuple[str, str]]:
        """The (experiment, data set) pairs whose scores it shows."""
        if (left_out := self.unpublished(experiment)) and not self.datasets(experiment):
            raise ConfigError(
                f"compare: no trial of {experiment} on {', '.join(left_out)} is published; run "
                "without compare, which fits the other methods too"
            )
        for kind in ("methods", "datasets"):
            if not getattr(self, kind)(experiment):
                usual = ", ".join(self._usual(experiment, kind))
                raise ConfigError(f"only_{kind} leaves {experiment} none of its {kind} ({usual})")
        return [
            (owner, dataset)
            for owner in [*reversed(self.bases(experiment)), experiment]
            for dataset in self.datasets(experiment)
            if dataset in self.datasets(owner)
            and (self.fitted_methods(owner, dataset) or self.borrowed_methods(owner, dataset))
        ]

    def protocol(self, experiment: str, dataset: str, method: str | None = None) -> Protocol:
        config = self.config
        entry, data = config.experiments[experiment], config.datasets[dataset]
        roles = data.split or entry.split
        sizes = {} if roles else PAPER_SIZES | config.sizes.model_dump(exclude_none=True)
        for task in entry, data:
            sizes |= task.sizes.model_dump(exclude_none=True)
        classes = entry if data.known is None and data.hidden is None else data
        limits = entry.samples, data.samples, config.methods[method].samples if method else None
        return Protocol(
            dataset=dataset,
            seed=config.seed,
            samples=min([config.samples, *filter(None, limits)]),
            sizes=sizes,
            known=classes.known,
            hidden=classes.hidden,
            roles=roles,
            scale=entry.scale,
            vary=entry.vary,
            keep_scores=entry.keeps_scores,
        )

    def check(self, experiment: str, dataset: str) -> None:
        protocol = self.protocol(experiment, dataset)
        for key in SIMULATED & set(protocol.vary) if protocol.roles else ():
            raise ConfigError(
                f"experiments.{experiment}.vary: {dataset}'s split is fixed, and {key} with it"
            )
        for method in self.borrowed_methods(experiment, dataset):
            for what, now, then in self._differences(experiment, dataset, method):
                raise ConfigError(
                    f"compare: the published trials of {experiment} on {dataset} cannot be paired "
                    f"with this run's: {what} is {now} here, and {then} there"
                )

    def _differences(
        self, experiment: str, dataset: str, method: str
    ) -> Iterator[tuple[str, Any, Any]]:
        """In what decides the rows and features, between this run and a published method's."""
        part = self.published.parts(experiment, dataset)[method]
        if not (recorded := recorded_config(part, experiment, dataset)):
            return
        now, then = (
            members.protocol(experiment, dataset).model_dump(exclude={"samples", "keep_scores"})
            for members in (self, Members(recorded))
        )
        for protocol in now, then:  # a value that only one has gives trials with no partner
            protocol |= {"vary": sorted(protocol["vary"]), "split": protocol.pop("roles")}
        yield from ((key, now[key], then[key]) for key in now if now[key] != then[key])
        yield from data_differences(self.config.datasets[dataset], recorded.datasets[dataset], part)

    def configurations(self, experiment: str, dataset: str) -> int:
        """Where the known classes are fixed, there is one."""
        most, own = self.config.configurations, self.config.experiments[experiment].configurations
        return min(most, own or most) if self.protocol(experiment, dataset).draws_classes else 1

    def view(self, experiment: str) -> View:
        config, entry = self.config, self.config.experiments[experiment]
        methods, datasets = self.methods(experiment), self.datasets(experiment)
        plain = entry.known is None and entry.hidden is None and not entry.split
        if (compared := config.compare) and entry.reference not in compared:
            entry = entry.model_copy(update={"reference": compared[0]})
        return entry.view(
            borrowed=[name for name in methods if compared and name not in compared],
            name=experiment,
            methods=methods,
            datasets=datasets,
            vary=sorted(entry.vary),
            extends=self.bases(experiment),
            given={name: config.methods[name].given for name in methods},
            notes={name: config.datasets[name].note for name in datasets},
            metrics=config.metrics,
            paper=bool(entry.table) and plain and not entry.track,
        )

    def catalogue(self) -> list[View]:
        """Every experiment's view, as it is when nothing is narrowed."""
        narrowing = "only_methods", "only_datasets", "compare"
        whole = Members(self.config.model_copy(update={key: [] for key in narrowing}))
        return [whole.view(name) for name in self.config.experiments]
