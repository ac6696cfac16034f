"""``eulac check``: try a method on small problems."""

import inspect
import sys
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.metrics import roc_auc_score

from .._core.exceptions import DeclinedError
from ..benchmark.methods import build, checked_novelty, checked_predictions, load
from . import one_line

CENTRES = np.array([[0.2, 0.2], [0.8, 0.2], [0.2, 0.6], [0.9, 0.9]])  # the last is augmented


class Trial:
    """A method fitted to round clusters in [0, 1]², as the suite would call it."""

    def __init__(self, path: str, sizes: tuple[int, ...] = (40, 40, 40), spread: float = 0.04):
        rng, known = np.random.default_rng(0), len(sizes)
        labelled, mixed = np.repeat(range(known), sizes), np.tile([*range(known), -1], 40)
        self.X, self.test = (
            CENTRES[classes] + spread * rng.standard_normal((len(classes), 2))
            for classes in (np.append(labelled, mixed), mixed)
        )
        self.y, self.truth = np.append(labelled, np.full(len(mixed), -1)), mixed
        self.given = [self.X.copy(), self.y.copy(), self.test.copy()]
        self.model = build({"estimator": path}, seed=0)
        self.model.fit(*self.given[:2])
        self.predictions = checked_predictions(self.model.predict(self.given[2]), len(mixed), known)
        self.novelty = None
        if hasattr(self.model, "novelty_score"):
            self.novelty = checked_novelty(self.model.novelty_score(self.given[2]), len(mixed))


def _contract(path: str) -> str | None:
    trial = Trial(path)
    known = trial.truth >= 0
    if np.mean(trial.predictions[known] == trial.truth[known]) < 0.5:
        return "most rows of three distinct known classes are wrong; predict must return y's labels"
    return None


def _inputs(path: str) -> str | None:
    trial = Trial(path)
    if not all(map(np.array_equal, trial.given, [trial.X, trial.y, trial.test])):
        return "the method changed X or y in place; work on a copy"
    return None


def _seeds(path: str) -> str | None:
    def global_state() -> Any:
        return repr(np.random.get_state())  # noqa: NPY002

    before, first, second = global_state(), Trial(path, spread=0.2), Trial(path, spread=0.2)
    advice = "take `random_state` in __init__ and draw from np.random.default_rng(random_state)"
    if global_state() != before:
        return f"the method uses NumPy's global generator; {advice}"
    if np.any(first.predictions != second.predictions) or np.any(first.novelty != second.novelty):
        return f"two runs with one seed differ; {advice}"
    return None


def _direction(path: str) -> str | None:
    trial = Trial(path)
    if trial.novelty is None:
        print("note  there is no novelty_score(X), so the AUC will be empty")
    elif roc_auc_score(trial.truth < 0, trial.novelty) < 0.5:
        return "novelty_score must be larger for augmented rows; negate it"
    if not (trial.predictions < 0).any():
        print("note  no row of a distinct new class was predicted as -1, augmented")
    return None


def _small_classes(path: str) -> str | None:
    for sizes in (40, 40), (40, 40, 1):
        try:
            Trial(path, sizes)
        except DeclinedError:
            continue
        except Exception as error:
            return f"with class sizes {sizes}: {error!r}; handle it or raise toolkit.DeclinedError"
    return None


CHECKS: dict[str, Callable[[str], str | None]] = {
    "contract": _contract,
    "inputs left unchanged": _inputs,
    "seeds": _seeds,
    "score direction": _direction,
    "small classes": _small_classes,
}


def _require_method(path: str) -> None:
    if path.endswith(".py"):
        module = ".".join(Path(path).with_suffix("").parts)
        raise ValueError(f"name the class, not the file, as in {module}.YourClass.")
    try:
        factory = load(path)
    except (ImportError, AttributeError, ValueError) as error:
        raise ValueError(
            f"cannot import {path}: {error}. Run this in the suite's folder, with a path such as "
            "baselines.file.Class."
        ) from None
    if not callable(factory):
        raise ValueError(f"{path} is not a class; add the class's name to the path.")
    for name in ("fit", "predict"):
        if inspect.isclass(factory) and not hasattr(factory, name):
            raise ValueError(
                f"{path} has no method {name}; a method needs fit(X, y) and predict(X)."
            )


def run(options: Namespace) -> int:
    sys.path.insert(0, str(Path.cwd()))
    _require_method(options.estimator)
    failures = 0
    for name, check in CHECKS.items():
        try:
            fault = check(options.estimator)
        except Exception as error:
            print(f"FAIL  {name}: {type(error).__name__}: {one_line(error)}")
            print("      fit(X, y) gets 0..K-1, or -1 where unlabelled; __init__ needs defaults")
            return 1
        print(f"FAIL  {name}: {one_line(fault)}" if fault else f"ok    {name}")
        failures += bool(fault)
    return int(failures > 0)
