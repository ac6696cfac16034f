"""Building a method from its entry, ``{estimator: name, params: {...}}``."""

import copy
import inspect
from collections import Counter
from collections.abc import Mapping
from numbers import Integral
from typing import Any

import numpy as np
from sklearn.pipeline import Pipeline, make_pipeline

from .._core.constraints import validate_parameter_constraints
from .._core.seeds import child_seed, seed_parts
from ._names import EntryError, entries, is_entry, load, suggestion


def build(entry: Mapping[str, Any] | str, seed: int | None = None) -> Any:
    """The unfitted method that an entry of the suite's config describes.

    Entries among the parameters are built first, also inside lists and mappings. A parameter that
    a pipeline or a search does not take goes to the method inside it. Every ``random_state`` that
    the entry leaves out is derived from ``seed``.

    Parameters
    ----------
    entry : str or mapping
        A method's import path or entry point, or ``{"estimator": name, "params": {...}}``.
    seed : int or None, default=None
        With None, nothing is seeded.

    Returns
    -------
    estimator
        Unfitted.

    Examples
    --------
    >>> steps = [{"estimator": "sklearn.decomposition.PCA"}, {"estimator": "eulac.EULAC"}]
    >>> entry = {"estimator": "sklearn.pipeline.Pipeline", "params": {"steps": steps, "theta": 0.5}}
    >>> build(entry, seed=7)[-1]
    EULAC(random_state=7, theta=0.5)
    """
    return _build({"estimator": entry} if isinstance(entry, str) else entry, seed, Counter())


def _build(value: Any, seed: int | None, siblings: Counter) -> Any:
    if not is_entry(value):
        if not any(entries(value)):
            return copy.deepcopy(value)
        if isinstance(value, Mapping):
            return {key: _build(item, seed, siblings) for key, item in value.items()}
        return [_build(item, seed, siblings) for item in value]

    factory = load(value["estimator"])
    params = _own_params(factory, value)
    if seed is not None:
        seed += siblings[factory]  # or the members of an ensemble would all be the same
        siblings[factory] += 1
        if _takes_seed(factory, params):
            own = params.setdefault("random_state", seed)
            seed = child_seed(
                np.random.default_rng(int(own) if isinstance(own, Integral) else seed)
            )
    parts: Counter = Counter()
    params = {key: _build(item, seed, parts) for key, item in params.items()}
    if factory is make_pipeline:
        return make_pipeline(*params.pop("steps"), **params)
    if inspect.isclass(factory) and issubclass(factory, Pipeline) and "steps" in params:
        params["steps"] = _named(params["steps"])
    built = factory(**params)
    if seed is not None and not inspect.isclass(factory):
        seed_parts(built, seed)
    return built


def _named(steps: list) -> list[tuple[str, Any]]:
    """A step is an estimator, or a name and an estimator."""
    names = [name for name, _ in make_pipeline(*steps).steps]
    return [
        (step[0], step[1]) if isinstance(step, list | tuple) else (name, step)
        for name, step in zip(names, steps, strict=True)
    ]


def _takes_seed(factory: Any, params: dict[str, Any]) -> bool:
    accepted = inspect.signature(factory).parameters
    if hasattr(factory, "get_n_splits") and "shuffle" in accepted:  # KFold refuses an idle seed
        return "random_state" in accepted and params.get("shuffle", accepted["shuffle"].default)
    return "random_state" in accepted


def _own_params(factory: Any, entry: Mapping[str, Any]) -> dict[str, Any]:
    """A copy of the parameters, with those that a wrapper does not take moved to its method."""
    params = copy.deepcopy(dict(entry.get("params") or {}))
    accepted = inspect.signature(factory).parameters
    if any(each.kind is each.VAR_KEYWORD for each in accepted.values()):
        return params
    foreign = {key: params.pop(key) for key in list(params) if key not in accepted}
    wrapped = list(entries([params.get("steps"), params.get("estimator")]))
    if foreign and not wrapped:
        key = str(next(iter(foreign)))
        raise EntryError(
            f"{entry['estimator']} has no parameter {key}; it takes "
            f"{', '.join(accepted) or 'none'}.{suggestion(key, accepted)}"
        )
    if foreign:
        inner: Any = wrapped[-1]
        inner["params"] = {**(inner.get("params") or {}), **foreign}
    return params


def validate(entry: Mapping[str, Any]) -> None:
    """Raise ``EntryError`` for a wrong name, parameter or value. This imports but builds nothing.

    A module that fails by itself, as for want of a library, passes: its fits will record why.
    """
    name = entry["estimator"]
    try:
        factory = load(name)
    except EntryError:
        raise
    except (Exception, SystemExit):
        return
    params = _own_params(factory, entry)
    for key, each in inspect.signature(factory).parameters.items():
        required = each.default is each.empty and each.kind is not each.VAR_KEYWORD
        if (
            required
            and each.kind is not each.VAR_POSITIONAL
            and key not in {*params, "random_state"}
        ):
            raise EntryError(f"{name} needs the parameter {key}.")
    plain = {key: item for key, item in params.items() if not any(entries(item))}
    try:
        validate_parameter_constraints(getattr(factory, "_parameter_constraints", {}), plain, name)
    except ValueError as error:
        raise EntryError(str(error)) from None
    for inner in entries(list(params.values())):
        validate(inner)
