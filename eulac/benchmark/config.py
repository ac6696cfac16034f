"""Checking the configuration and filling in its defaults."""

import copy
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import urlparse

import jsonschema
import yaml

from .layout import digest

Config = dict[str, Any]
SECTIONS = ("datasets", "methods", "experiments")
RULES = (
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
)
VARIED = {  # what each kind of figure needs an experiment to vary
    "table": [],
    "bars": [],
    "theta_sensitivity": ["theta_given", "theta_true"],
    "theta_estimation": ["theta_true"],
    "convergence": ["rows"],
    "epochs": ["epochs"],
}


class ConfigError(ValueError):
    """The configuration is wrong; the message names the key."""


def _from_text(value: Any) -> Any:
    """``--config`` delivers nested numbers, booleans and null as strings."""
    if isinstance(value, dict):
        # YAML reads the key `on`, an argument of KM, as the boolean True.
        return {"on" if key is True else key: _from_text(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_from_text(item) for item in value]
    if not isinstance(value, str):
        return value
    for number in (int, float):
        try:
            return number(value)
        except ValueError:
            continue
    return {"true": True, "false": False, "null": None}.get(value.lower(), value)


def _coerce(value: Any, schema: dict) -> Any:
    kind = schema.get("type")
    if kind == "object" and isinstance(value, dict):
        known, others = schema.get("properties", {}), schema.get("additionalProperties")
        if not known and not others:
            return _from_text(value)
        defaults = {key: copy.deepcopy(s["default"]) for key, s in known.items() if "default" in s}
        present = {str(key): item for key, item in value.items() if item not in (None, "null")}
        return {
            key: _coerce(item, known.get(key, others or {}))
            for key, item in {**defaults, **present}.items()
        }
    if kind == "array" and not isinstance(value, dict):
        items = value if isinstance(value, list) else [s.strip() for s in str(value).split(",")]
        return [_coerce(item, schema["items"]) for item in items if item != ""]
    if kind == "string":
        return str(value) if type(value) in (int, float) else value
    return _from_text(value) if kind else value


def _resolve_files(name: str, dataset: dict) -> None:
    short = {key: dataset.pop(key) for key in ("path", "url", "sha256") if key in dataset}
    if "url" in short:
        short["urls"] = [short.pop("url")]
    if short:
        dataset["files"] = [short, *dataset["files"]]
    needed = "means" if dataset["format"] == "gaussians" else "files"
    if not dataset.get(needed):
        raise ConfigError(f"datasets.{name}: needs {needed.replace('files', 'path, url or files')}")
    for file in dataset["files"]:
        if ("path" in file) == ("urls" in file):
            raise ConfigError(f"datasets.{name}: each file needs either a path or urls")
        if "urls" in file:
            url = file["urls"][0]
            base = PurePosixPath(file.get("member", urlparse(url).path)).name
            cached = PurePosixPath(file.setdefault("name", f"{digest(url)}/{base}"))
            if cached.is_absolute() or ".." in cached.parts:
                raise ConfigError(f"datasets.{name}: the name {cached} leads out of the cache")


def _check_references(config: Config, removed: dict[str, set[str]]) -> None:
    def check(key: str, names: list[str], section: str, allowed: set[str]) -> None:
        for name in set(names) - set(config[section]) - allowed:
            raise ConfigError(f"{key}: {name!r} is none of {', '.join(config[section])}")

    for section in SECTIONS:
        check(f"only_{section}", config[f"only_{section}"], section, set())
    for name, experiment in config["experiments"].items():
        if name in RULES:
            raise ConfigError(f"experiments.{name}: that name belongs to a rule")
        varied, needed = sorted(experiment["vary"]), VARIED.get(experiment["show"])
        if len(varied) != 1 if needed is None else varied != needed:
            wanted = "one setting" if needed is None else " and ".join(needed) or "nothing"
            raise ConfigError(f"experiments.{name}.vary: this kind of experiment varies {wanted}")
        for key, section in [("datasets", "datasets"), ("methods", "methods")]:
            check(f"experiments.{name}.{key}", experiment[key], section, removed[section])
        for key, section in [("reference", "methods"), ("extends", "experiments")]:
            if key in experiment:
                check(f"experiments.{name}.{key}", [experiment[key]], section, removed[section])
    for name, method in config["methods"].items():
        if ("estimator" in method) == method["external"]:
            raise ConfigError(f"methods.{name}: needs either estimator or external: true")
        if method["external"] and method["given"]:
            raise ConfigError(f"methods.{name}.given: an external method is handed no truth")


def resolve(raw: Config, schema_file: Path) -> Config:
    """The configuration with its defaults, and without the entries that are null."""
    schema = yaml.safe_load(schema_file.read_text(encoding="utf-8"))
    config = _coerce(dict(raw), schema)
    validator = jsonschema.Draft202012Validator(schema)
    if error := jsonschema.exceptions.best_match(validator.iter_errors(config)):
        raise ConfigError(f"{'.'.join(map(str, error.path)) or 'top level'}: {error.message}")
    _check_references(config, {section: set(map(str, raw[section])) for section in SECTIONS})
    for name, dataset in config["datasets"].items():
        _resolve_files(name, dataset)
    return config
