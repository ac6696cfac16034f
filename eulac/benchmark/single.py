"""One trial outside the workflow: the same rows, seed and arguments, and no stored result."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from snakemake.cli import parse_config
from snakemake.common.configfile import load_configfile
from snakemake.utils import update_config

from .config import Config, ConfigError, load_config
from .config.text import from_text
from .data.dataset import Dataset
from .data.prepare import prepare
from .evaluate.scoring import measures, scored
from .paths import slug
from .plan import Planner
from .run.outcome import Outcome
from .run.scores import trial_key, with_truth
from .run.trial import fit_trial
from .splits.classes import class_names
from .splits.drawing import draw, features
from .splits.trials import Trial

NEW = "augmented"
MOST_FEATURES = 2000  # wider rows are written without them; `row` finds them in the data set


def read_config(extra_files: Sequence[Path], overrides: Sequence[str]) -> Config:
    """As Snakemake would merge it."""
    files = [Path("config.yaml"), *extra_files]
    for file in files:
        if not file.is_file():
            raise ConfigError(f"there is no {file} here; run this in a suite's folder.")
    raw: dict[str, Any] = {}
    for layer in [*(load_configfile(str(file)) for file in files), parse_config(overrides)]:
        update_config(raw, layer)
    return load_config(raw, files, overrides)


class SingleTrial:
    def __init__(
        self,
        config: Config,
        names: tuple[str, str, str],
        numbers: tuple[int, int],
        settings: Sequence[str],
    ):
        """``names``: experiment, data set and method. ``numbers``: configuration and sample."""
        sections = list(config.experiments), list(config.datasets), list(config.methods)
        for name, entries in zip(names, sections, strict=True):
            if name not in entries:
                raise ConfigError(f"{name!r} is none of {', '.join(entries)}")
        experiment, dataset, method = self._names = names
        self._plan, self._recipe = Planner(config, Path.cwd()), config.methods[method].recipe
        if self._recipe.external:
            raise ConfigError(f"{method} is external, and only its own rule can run it.")
        self._plan.check(experiment, dataset)
        self._protocol = self._plan.protocol(experiment, dataset)
        self._trial = self._find(*numbers, settings)
        self._data = self._load(dataset)
        self._split = draw(self._data, self._protocol, self._trial)

    def _find(self, configuration: int, sample: int, settings: Sequence[str]) -> Trial:
        if min(configuration, sample) < 0:
            raise ConfigError("configurations and samples are numbered from 0.")
        wanted = {key: text for key, _, text in (each.partition("=") for each in settings)}
        for key in wanted.keys() - self._protocol.vary.keys():
            raise ConfigError(f"{self._names[0]} does not vary {key}.")
        vary = {}
        for key, values in self._protocol.vary.items():
            text = wanted.get(key, "")
            vary[key] = [
                v for v in values if v in (text, from_text(text)) or (len(values) == 1 and not text)
            ]
            if not vary[key]:
                choices = ", ".join("null" if v is None else str(v) for v in values)
                raise ConfigError(f"give --set {key}=VALUE, with one of {choices}.")
        narrowed = self._protocol.model_copy(update={"vary": vary, "samples": sample + 1})
        return list(narrowed.trials(range(configuration, configuration + 1)))[-1]

    def _load(self, dataset: str) -> Dataset:
        self._plan.available.fetch([dataset])
        if reason := self._plan.available.reason(dataset):
            raise ConfigError(f"data set {dataset} is unavailable: {reason}")
        job = self._plan.prepare(dataset)
        return Dataset.load(job.output) if job.is_current else prepare(job.entry)

    @property
    def usual_output(self) -> Path:
        return Path(self._plan.folder, "trial", *map(slug, self._names), f"{self._trial.name}.csv")

    def fit(self) -> Outcome:
        return fit_trial(self._recipe, self._protocol, self._trial, self._data, self._split)

    def scores(self, outcome: Outcome) -> dict[str, Any]:
        """Its row of ``trials.csv``."""
        data, key = self._data, trial_key(*self._names, self._trial)
        posterior = None if data.posterior is None else data.posterior[self._split[0].test]
        fit = with_truth(key, outcome, self._split, class_names(data.classes), posterior)
        return scored(fit, measures(self._plan.config.metrics))

    def rows(self, outcome: Outcome) -> pd.DataFrame:
        """Every row with its role, its truth, its outputs and its features."""
        (visible, secret), names = self._split, np.array(class_names(self._data.classes), object)
        labels = np.append(names[secret.known], NEW)  # the code -1 takes the last
        roles = np.append(
            np.where(visible.y < 0, "unlabelled", "labelled"), ["test"] * len(visible.test)
        )
        table = pd.DataFrame(
            {
                "row": np.append(visible.train, visible.test),
                "role": roles,
                "class": names[np.append(secret.train_classes, secret.test_classes)],
                "truth": labels[np.append(secret.y, secret.test)],
            }
        )
        arrays = dict(outcome.arrays)
        if "predictions" in arrays:
            arrays["predictions"] = labels[arrays["predictions"]]
        for name, column, role in [
            ("predictions", "prediction", "test"),
            ("novelty", "novelty", "test"),
            ("groups", "group", "test"),
            ("selected", "selected", "unlabelled"),
            ("p_values", "p_value", "unlabelled"),
        ]:
            if name in arrays:
                table[column] = pd.Series(arrays[name], table.index[roles == role])
        if self._data.X.shape[1] > MOST_FEATURES:
            return table
        parts = features(self._data, self._protocol, self._trial, visible)
        X = np.vstack([part.toarray() if hasattr(part, "toarray") else part for part in parts])
        return table.join(pd.DataFrame(X).add_prefix("x"))
