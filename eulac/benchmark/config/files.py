"""The files that a configuration comes from, and how they lie over each other."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import yaml

from ..paths import INSTALLED
from .errors import ConfigError

SHIPPED = INSTALLED / "config.yaml"


class Quoted(str):
    pass


class _Loader(getattr(yaml, "CSafeLoader", yaml.SafeLoader)):  # type: ignore[misc]
    pass


_Loader.add_constructor(
    "tag:yaml.org,2002:str", lambda _, node: Quoted(node.value) if node.style else node.value
)


def _refuse_repeated_keys(node: yaml.Node, file: Path, seen: set[int]) -> None:
    """YAML's readers keep the last of them, and say nothing."""
    if id(node) in seen or isinstance(node, yaml.ScalarNode):
        return
    seen.add(id(node))
    is_mapping, lines = isinstance(node, yaml.MappingNode), dict[str, int]()
    for key, _ in node.value if is_mapping else ():
        name, line = str(key.value), key.start_mark.line + 1
        if name in lines:
            raise ConfigError(f"{file}: {name!r} is given twice, in lines {lines[name]} and {line}")
        lines[name] = line
    for item in node.value:
        _refuse_repeated_keys(item[1] if is_mapping else item, file, seen)


def as_written(file: Path) -> dict[str, Any]:
    """The file's content, with the quoted strings marked, and its ``name`` as it is spelled."""
    loader = _Loader(file.read_bytes())
    if not isinstance(root := loader.get_single_node(), yaml.MappingNode):
        return {}
    _refuse_repeated_keys(root, file, set())
    for key, value in root.value:
        if key.value == "name" and value.tag.endswith((":int", ":float")):
            value.tag = "tag:yaml.org,2002:str"
    return loader.construct_document(root)


def _merged(under: Any, over: Any) -> Any:
    if not (isinstance(under, Mapping) and isinstance(over, Mapping)):
        return over
    return {**under, **{key: _merged(under.get(key), value) for key, value in over.items()}}


def over_shipped(raw: Mapping[str, Any], shipped: Mapping[str, Any]) -> dict[str, Any]:
    """A method that names its own class takes nothing from a shipped one of the same name."""
    merged = _merged(shipped, {key: value for key, value in raw.items() if value is not None})
    for name, entry in raw["methods"].items() if isinstance(raw.get("methods"), dict) else ():
        if isinstance(entry, dict) and {"estimator", "external"} & set(entry):
            merged["methods"][name] = entry
    return merged


def refuse_pooling(datasets: Any, layers: Sequence[Mapping[str, Any]]) -> None:
    """A ``path`` under a name that is taken would add its rows to that data set's."""
    for name, entry in datasets.items() if isinstance(datasets, dict) else ():
        if (
            isinstance(entry, dict)
            and entry.get("files")
            and (entry.get("path") or entry.get("url"))
        ):
            written = [(layer.get("datasets") or {}).get(name) or {} for layer in layers]
            if not any("files" in each and {"path", "url"} & set(each) for each in written):
                raise ConfigError(f"datasets.{name}: that name has files already; choose another")
