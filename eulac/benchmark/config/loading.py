"""From what Snakemake read to a checked ``Config``."""

import os
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from .model import Config
from .text import as_written, typed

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


class ConfigError(ValueError):
    """The configuration is wrong; the message names the key."""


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
        check(f"{key}.methods", entry.methods, config.methods, "methods")
        check(f"{key}.reference", [entry.reference], config.methods, "methods")
        check(f"{key}.extends", [entry.extends], config.experiments, "experiments")
        chain = [name]
        while (base := config.experiments[chain[-1]].extends) in config.experiments:
            if base in chain:
                raise ConfigError(f"{key}.extends: {' extends '.join([*chain, base])}")
            chain.append(base)


def load_config(raw: Mapping[str, Any], files: Iterable[str | Path] = ()) -> Config:
    """``raw`` was merged from ``files`` and the command line. An entry that is null is left out."""
    given, removed = typed(dict(raw), as_written(files)), {}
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
    _check_references(config, removed)
    return config
