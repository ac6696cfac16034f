"""From a method's name in a config to its class: an import path, or an installed entry point."""

import difflib
import importlib
from collections.abc import Iterable, Iterator, Mapping
from importlib.metadata import entry_points
from typing import Any

GROUP = "eulac.methods"


class EntryError(ValueError):
    """An entry names a class or a parameter that does not exist, or gives a wrong value."""


def suggestion(word: str, choices: Iterable[str]) -> str:
    by_lower = {choice.lower(): choice for choice in choices}
    close = difflib.get_close_matches(word.lower(), by_lower, 1)
    return f" Did you mean {by_lower[close[0]]}?" if close else ""


def _locate(name: str) -> tuple[str, str]:
    """The module, and the attribute in it."""
    if "." in name or ":" in name:
        module, _, attribute = name.rpartition(":" if ":" in name else ".")
        if not all(part.isidentifier() for part in f"{module}.{attribute}".split(".")):
            raise EntryError(f"{name} is no import path, such as baselines.file.Class.")
        return module, attribute
    offered = entry_points(group=GROUP)
    places = sorted({(point.module, point.attr) for point in offered.select(name=name)})
    if not places:
        raise EntryError(
            f"no installed package offers a method called {name}; an import path reads as in "
            f"baselines.file.Class.{suggestion(name, offered.names)}"
        )
    if len(places) > 1:
        paths = " and ".join(map(".".join, places))
        raise EntryError(f"{name} is offered as {paths}; give the import path of one.")
    return places[0]


def load(name: str) -> Any:
    """The class or function. A module's own failure to import passes through as it is."""
    module, attribute = _locate(name)
    try:
        found: Any = importlib.import_module(module)
    except ModuleNotFoundError as error:
        if not f"{module}.".startswith(f"{error.name}."):
            raise
        raise EntryError(f"cannot import {name}: there is no module {error.name}.") from None
    for part in attribute.split("."):
        if not hasattr(found, part):
            hint = suggestion(part, dir(found))
            raise EntryError(f"cannot import {name}: {module} has no {part}.{hint}")
        found = getattr(found, part)
    if not callable(found):
        raise EntryError(f"{name} is not a class; add the class's name to the path.")
    return found


def is_entry(value: Any) -> bool:
    return isinstance(value, Mapping) and isinstance(value.get("estimator"), str)


def entries(value: Any) -> Iterator[Mapping[str, Any]]:
    """The outermost entries in a value, which may be nested in lists and mappings."""
    if is_entry(value):
        yield value
    elif isinstance(value, Mapping | list | tuple):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from entries(item)


def import_paths(entry: Mapping[str, Any]) -> Iterator[str]:
    """The dotted path of everything that an entry builds, found without importing it."""
    yield ".".join(_locate(entry["estimator"]))
    for inner in entries(list((entry.get("params") or {}).values())):
        yield from import_paths(inner)


def import_entries(value: Any) -> None:
    """Import everything that the entries in a value build."""
    for entry in entries(value):
        load(entry["estimator"])
        import_entries(list((entry.get("params") or {}).values()))
