"""From the configuration to jobs: who runs where, and what each job's result depends on."""

import hashlib
import math
from functools import cache
from pathlib import Path

from .config import Config, ConfigError
from .data.availability import Availability
from .layout import DOWNLOADS, canonical, slug
from .sources import estimator_paths, fingerprint
from .trials import batch_range

FITS_PER_JOB = 100  # starting a job costs two to three seconds


class Plan:
    def __init__(self, config: Config, root: Path):
        self.config, self.root = config, root
        self.folder = f"results/{config['name']}"
        self.work = f"{self.folder}/work"
        self.available = Availability(config, root / "data" / "bundled")
        self.dataset_of = {slug(name): name for name in config["datasets"]}
        self.method_of = {slug(name): name for name in config["methods"]}
        self.source = cache(lambda *paths: fingerprint(list(paths), root))
        self.batches = cache(self._batches)

    # Who takes part

    def _members(self, experiment: str, section: str) -> list[str]:
        entry, entries = self.config["experiments"][experiment], self.config[section]
        named = [name for name in entry[section] if name in entries]
        in_table = [name for name in entries if entry.get("table") in entries[name]["tables"]]
        if section == "datasets":
            return named if entry["datasets"] else in_table
        return [name for name in dict.fromkeys(in_table + named) if name not in entry["except"]]

    def methods(self, experiment: str) -> list[str]:
        only = self.config["only_methods"]
        return [name for name in self._members(experiment, "methods") if not only or name in only]

    def _selected(self, experiment: str) -> list[str]:
        """Data sets named in ``only_datasets`` also join the tables that they are not in."""
        usual, only = self._members(experiment, "datasets"), self.config["only_datasets"]
        if only and not self.config["experiments"][experiment]["datasets"]:
            usual = list(self.config["datasets"])
        return [name for name in usual if not only or name in only]

    def datasets(self, experiment: str) -> list[str]:
        """An experiment that is asked for, but has none of ``only_datasets``, runs on those."""
        generated = self.config["experiments"][experiment]["show"] == "convergence"
        instead = (
            self._members(experiment, "datasets") if generated else self.config["only_datasets"]
        )
        return self._selected(experiment) or instead

    def base(self, experiment: str) -> str | None:
        """The experiment whose fits this one reuses."""
        base = self.config["experiments"][experiment].get("extends")
        return base if base in self.config["experiments"] else None

    def own_methods(self, experiment: str, dataset: str) -> list[str]:
        base = self.base(experiment)
        reused = self.methods(base) if base and dataset in self.datasets(base) else []
        return [name for name in self.methods(experiment) if name not in reused]

    def experiments(self) -> list[str]:
        """Those of the default target. One on request joins them once it has been run."""
        only = self.config["only_experiments"]
        chosen = only or [
            name
            for name, entry in self.config["experiments"].items()
            if self.methods(name)
            and self._selected(name)
            and (not entry["on_request"] or Path(self.work, "scores", name).exists())
        ]
        if not chosen:
            raise ConfigError("only_datasets and only_methods leave no experiment to run")
        return [name for name in self.config["experiments"] if name in chosen]

    def cells(self, experiment: str) -> list[tuple[str, str]]:
        """The (experiment, data set) pairs whose scores it shows."""
        for kind in ("methods", "datasets"):
            if not getattr(self, kind)(experiment):
                usual = ", ".join(self._members(experiment, kind))
                raise ConfigError(f"only_{kind} leaves {experiment} none of its {kind} ({usual})")
        return [
            (owner, dataset)
            for owner in filter(None, [self.base(experiment), experiment])
            for dataset in self.datasets(experiment)
            if dataset in self.datasets(owner) and self.own_methods(owner, dataset)
        ]

    # How the trials are divided into jobs

    def count(self, experiment: str, key: str) -> int:
        """An experiment's own ``configurations`` and ``samples`` are upper limits."""
        return min(self.config[key], self.config["experiments"][experiment].get(key, math.inf))

    def samples(self, experiment: str, dataset: str, method: str | None = None) -> int:
        """A data set and a method may set lower limits still."""
        entries = self.config["datasets"][dataset], self.config["methods"].get(method, {})
        return min(
            self.count(experiment, "samples"), *(e.get("samples", math.inf) for e in entries)
        )

    def _batches(self, experiment: str, dataset: str, method: str) -> list[str]:
        """Ranges of configurations. Those on disk stay, so that one more refits nothing."""
        total, entry = (
            self.count(experiment, "configurations"),
            self.config["experiments"][experiment],
        )
        fits = self.samples(experiment, dataset, method) * math.prod(
            map(len, entry["vary"].values())
        )
        # A method that declares several threads is heavy enough for a job per configuration.
        own = self.config["methods"][method]
        size = 1 if own["external"] or own["threads"] > 1 else max(1, FITS_PER_JOB // fits)
        folder = Path(self.work, "fits", experiment, slug(dataset), slug(method))
        stored = [batch_range(path.stem) for path in sorted(folder.glob("[0-9]*.npz"))]
        stops = {batch.start: batch.stop for batch in stored}
        first, batches = 0, []
        while first < total:
            stop = stops.get(first) or min(first + size, total, *(s for s in stops if s > first))
            batches.append(f"{first}-{stop - 1}")
            first = stop
        return batches

    def split_batches(self, experiment: str, dataset: str) -> list[str]:
        methods = self.own_methods(experiment, dataset)
        return sorted({b for name in methods for b in self.batches(experiment, dataset, name)})

    def predictions(self, experiment: str, dataset: str) -> dict[str, list[str]]:
        found = {}
        for method in sorted(self.own_methods(experiment, dataset)):
            cell = f"{experiment}/{slug(dataset)}"
            if self.config["methods"][method]["external"]:
                numbers = range(self.count(experiment, "configurations"))
                found[method] = [f"{self.work}/external/{slug(method)}/{cell}/{n}" for n in numbers]
            else:
                batches = self.batches(experiment, dataset, method)
                found[method] = [f"{self.work}/fits/{cell}/{slug(method)}/{b}.npz" for b in batches]
        return found

    def score_file(self, experiment: str, dataset: str) -> str:
        return f"{self.work}/scores/{experiment}/{slug(dataset)}.csv"

    # What each job depends on. Snakemake reruns a job when its text changes.

    def local_files(self, dataset: str) -> list[str]:
        return [
            file["path"] for file in self.config["datasets"][dataset]["files"] if "path" in file
        ]

    def prepare_job(self, dataset: str) -> str:
        entry = self.config["datasets"][dataset]
        files = [
            {key: value for key, value in file.items() if key not in ("urls", "unverified")}
            for file in entry["files"]
        ]
        return canonical({**entry, "files": files, "note": None, "tables": None, "samples": None})

    def protocol(self, experiment: str, dataset: str) -> dict:
        entry = self.config["experiments"][experiment]
        return {
            "dataset": dataset,
            "seed": self.config["seed"],
            "samples": self.samples(experiment, dataset),
            "sizes": {**self.config["sizes"], **entry["sizes"]},
            "known": entry.get("known"),
            "scale": entry["scale"],
            "vary": entry["vary"],
            "keep_scores": entry["show"] == "convergence",
            "source": self.source("eulac.benchmark.splits"),
        }

    def method_source(self, method: str) -> str:
        return self.source(*estimator_paths(self.config["methods"][method]))

    def fit_job(self, experiment: str, dataset: str, method: str) -> str:
        return canonical(
            {
                "name": method,
                "method": {**self.config["methods"][method], "tables": None},
                "source": self.method_source(method),
                "protocol": {
                    **self.protocol(experiment, dataset),
                    "samples": self.samples(experiment, dataset, method),
                },
            }
        )

    def score_job(self, experiment: str, dataset: str) -> str:
        return canonical(
            {
                "experiment": experiment,
                "protocol": self.protocol(experiment, dataset),
                "configurations": self.count(experiment, "configurations"),
                "available": dataset in self.available,
                "fits": self.predictions(experiment, dataset),
                "samples": {
                    m: self.samples(experiment, dataset, m)
                    for m in self.own_methods(experiment, dataset)
                },
                "source": self.source("eulac.benchmark.scoring"),
            }
        )

    def view(self, experiment: str) -> dict:
        """All that its tables and figures need besides the trials."""
        entry, methods = self.config["experiments"][experiment], self.methods(experiment)
        datasets = self.datasets(experiment)
        return {
            "name": experiment,
            "show": entry["show"],
            "vary": sorted(entry["vary"]),
            "extends": self.base(experiment),
            "reference": entry.get("reference"),
            "methods": methods,
            "datasets": datasets,
            "given": {name: self.config["methods"][name]["given"] for name in methods},
            "notes": {name: self.config["datasets"][name].get("note") for name in datasets},
        }

    def run_record(self) -> str:
        experiments = self.experiments()
        datasets = {name for experiment in experiments for name in self.datasets(experiment)}
        methods = {name for experiment in experiments for name in self.methods(experiment)}
        paths = {
            file.get("path") or file["name"]: Path(file.get("path") or DOWNLOADS / file["name"])
            for name in datasets
            for file in self.config["datasets"][name]["files"]
        }
        return canonical(
            {
                "config": self.config,
                "views": [self.view(name) for name in experiments],
                "method_sources": {name: self.method_source(name) for name in methods},
                "data_sha256": {
                    name: hashlib.sha256(path.read_bytes()).hexdigest()
                    for name, path in paths.items()
                    if path.is_file()
                },
            }
        )
