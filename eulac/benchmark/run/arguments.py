"""The arguments that an experiment's varied settings hand to a method, and checking them all."""

import inspect
from collections.abc import Mapping
from typing import Any

from ...toolkit._builder import validate
from ...toolkit._names import EntryError, entries, import_entries, load
from ..splits.trials import PARAMETER
from .method import Recipe

ARGUMENT_OF = {"theta_given": "theta", "epochs": "epochs"}
EXAMPLES = {"theta": 0.5, "n_new": 1}  # stand for the truth that a method is given


def _takes(entry: Mapping[str, Any], name: str) -> bool:
    """Itself, or the method inside its pipeline or search."""
    accepted, params = (
        inspect.signature(load(entry["estimator"])).parameters,
        entry.get("params") or {},
    )
    if name in accepted or any(each.kind is each.VAR_KEYWORD for each in accepted.values()):
        return True
    wrapped = list(entries([params.get("steps"), params.get("estimator")]))
    return bool(wrapped) and _takes(wrapped[-1], name)


def varied_arguments(recipe: Recipe, setting: Mapping[str, Any]) -> dict[str, Any]:
    """A varied parameter passes by the methods that lack it, which so give a flat line."""
    arguments = {}
    for key, value in setting.items():
        if key in ARGUMENT_OF and value is not None:
            arguments[ARGUMENT_OF[key]] = value
        elif key.startswith(PARAMETER) and _takes(recipe.entry(), key.removeprefix(PARAMETER)):
            arguments[key.removeprefix(PARAMETER)] = value
    return arguments


def import_failure(recipe: Recipe) -> str | None:
    """Why the method cannot be imported."""
    try:
        import_entries(recipe.entry())
    except EntryError as error:
        return str(error)
    except (Exception, SystemExit) as error:
        return f"{type(error).__name__}: {error}"
    return None


def check(name: str, recipe: Recipe, vary: Mapping[str, list[Any]]) -> set[str]:
    """Raise for a wrong argument or value. Returns the varied keys that it takes."""
    grid = recipe.tune.grid if recipe.tune else {}
    fixed: dict[str, Any] = {key: EXAMPLES[key] for key in recipe.given if key in EXAMPLES}
    fixed |= {key: values[0] for key, values in grid.items()}
    trials = [{key: value} for key, values in grid.items() for value in values]
    try:
        varied = {
            key: [varied_arguments(recipe, {key: value}) for value in values]
            for key, values in vary.items()
            if key.startswith(PARAMETER)
        }
        fixed |= {key: value for each in varied.values() for key, value in each[0].items()}
        for arguments in [{}, *trials, *(each for values in varied.values() for each in values)]:
            validate(recipe.entry(**fixed | arguments))
    except EntryError as error:
        raise ValueError(f"methods.{name}: {error}") from None
    except (Exception, SystemExit):  # its module fails by itself, and its fits will say why
        return set(vary)
    return {key for key, values in varied.items() if values[0]}
