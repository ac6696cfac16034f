"""From what Snakemake read to a checked ``Config``."""

import os
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from .errors import ConfigError
from .files import SHIPPED, as_written, over_shipped, refuse_pooling
from .folders import expand_folders
from .model import Config, Method
from .text import typed

SECTIONS = ("datasets", "methods", "experiments")
RULES = {
    "all",
    "publish",
    "redraw",
    "prepare",
    "split",
    "fit",
    "export",
    "score",
    "collect",
    "report",
}


def _one_line(error: ValidationError) -> str:
    first = error.errors()[0]
    # The alternatives of a union appear in the path too, as in `constrained-int`.
    keys = [str(key) for key in first["loc"] if not str(key).startswith(("constrained-", "["))]
    message = first["msg"].removeprefix("Value error, ")
    if first["type"] == "extra_forbidden":
        message = "there is no such key"
    elif not isinstance(first["input"], dict | list) and first["type"] != "value_error":
        message += f"; got {first['input']!r}"
    return f"{'.'.join(keys) or 'top level'}: {message}"


def _check_references(config: Config, removed: Mapping[str, set[str]]) -> None:
    def check(
        key: str, names: Iterable[str | None], known: Collection[str], section: str = ""
    ) -> None:
        for name in set(names) - {None, *known, *removed.get(section, ())}:
            raise ConfigError(f"{key}: {name!r} is none of {', '.join(known)}")

    check("only_datasets", config.only_datasets, config.datasets)
    check("only_methods", config.only_methods, config.methods)
    check("compare", config.compare, config.methods)
    check("only_experiments", config.only_experiments, [*config.experiments, *config.tracks])
    for name, entry in config.experiments.items():
        key = f"experiments.{name}"
        if name in RULES or name in config.tracks:
            raise ConfigError(f"{key}: that name belongs to a rule or a track")
        if entry.track in RULES:
            raise ConfigError(f"{key}.track: that name belongs to a rule")
        try:
            entry.check_report(entry.vary, config.metrics)
        except ValueError as error:
            raise ConfigError(f"{key}.{error}") from None
        check(f"{key}.datasets", entry.datasets, config.datasets, "datasets")
        check(f"{key}.distinct", entry.distinct, config.datasets, "datasets")
        check(f"{key}.methods", entry.methods, config.methods, "methods")
        check(f"{key}.reference", [entry.reference], config.methods, "methods")
        check(f"{key}.extends", [entry.extends], config.experiments, "experiments")
        chain = [name]
        while (base := config.experiments[chain[-1]].extends) in config.experiments:
            if base in chain:
                raise ConfigError(f"{key}.extends: {' extends '.join([*chain, base])}")
            chain.append(base)


def _enter_compared_classes(config: Config) -> None:
    """An import path under ``compare`` needs no entry, and is named as its class is."""
    for at, path in enumerate(config.compare):
        if path not in config.methods and "." in path:
            config.compare[at] = name = path.rpartition(".")[2]
            entry = config.methods.setdefault(name, Method.model_validate({"estimator": path}))
            if entry.estimator != path:
                raise ConfigError(f"compare: another method is called {name}; give yours an entry")


def _as_spelled(raw: dict[str, Any], written: list[dict], arguments: Iterable[str]) -> dict:
    """Snakemake reads ``name=0.10`` as the number 0.1. Each key's own type converts its text."""
    spelled = {key: text for layer in written for key, text in layer.items() if key == "name"}
    spelled |= dict(argument.partition("=")[::2] for argument in arguments)
    return raw | {key: text for key, text in spelled.items() if type(raw.get(key)) in (int, float)}


def load_config(
    raw: Mapping[str, Any], files: Iterable[str | Path] = (), arguments: Iterable[str] = ()
) -> Config:
    """``raw`` was merged from ``files`` and ``--config``'s arguments. A null entry is left out."""
    written = [as_written(Path(file)) for file in files]
    given, removed = _as_spelled(dict(raw), written, arguments), {}
    if given.get("base") == "eulac":
        given = over_shipped(given, as_written(SHIPPED))
    given = typed(given, written)
    refuse_pooling(given.get("datasets"), written)
    for section in SECTIONS:
        if isinstance(entries := given.get(section), dict):
            kept = {str(k): entry for k, entry in entries.items() if entry not in (None, "null")}
            given[section], removed[section] = kept, set(map(str, entries)) - set(kept)
    if os.environ.get("EULAC_OFFLINE", "0") not in ("", "0"):
        given["offline"] = True
    try:
        config = Config.model_validate(given)
    except ValidationError as error:
        raise ConfigError(_one_line(error)) from None
    expand_folders(config)
    _enter_compared_classes(config)
    _check_references(config, removed)
    return config
