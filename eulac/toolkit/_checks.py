"""Trying a method on small problems, to say what to fix."""

import sysconfig
import traceback
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np
from sklearn.metrics import roc_auc_score

from .._core.exceptions import DeclinedError
from .._core.seeds import seed_global_generators
from ._builder import build
from ._outputs import checked_fit, outputs

Entry = Mapping[str, Any] | str

CENTRES = np.array([[0.2, 0.2], [0.8, 0.2], [0.2, 0.6], [0.9, 0.9]])  # the last is augmented


class _Example:
    """A method fitted to round clusters in [0, 1]², as the suite would call it."""

    def __init__(self, entry: Entry, sizes: tuple[int, ...] = (40, 40, 40), spread: float = 0.04):
        rng, known = np.random.default_rng(0), len(sizes)
        labelled, mixed = np.repeat(range(known), sizes), np.tile([*range(known), -1], 40)
        self.X, self.test = (
            CENTRES[classes] + spread * rng.standard_normal((len(classes), 2))
            for classes in (np.append(labelled, mixed), mixed)
        )
        self.y, self.truth = np.append(labelled, np.full(len(mixed), -1)), mixed
        self.given = [self.X.copy(), self.y.copy(), self.test.copy()]
        seed_global_generators(0)
        self.model = build(entry, seed=0)
        checked_fit(self.model, self.given[0], self.given[1])
        figures, arrays = outputs(self.model, self.y, self.given[2])
        self.verdict = figures.get("verdict")
        self.predictions, self.novelty = arrays.get("predictions"), arrays.get("novelty")


def _contract(entry: Entry) -> str | None:
    example = _Example(entry)
    if example.predictions is None:
        return None if example.verdict else "there is no predict(X), and no verdict_ after the fit"
    known = example.truth >= 0
    if np.mean(example.predictions[known] == example.truth[known]) < 0.5:
        return "most rows of three distinct known classes are wrong; predict must return y's labels"
    return None


def _inputs(entry: Entry) -> str | None:
    example = _Example(entry)
    if not all(map(np.array_equal, example.given, [example.X, example.y, example.test])):
        return "the method changed X or y in place; work on a copy"
    return None


def _seeds(entry: Entry) -> str | None:
    first, second = _Example(entry, spread=0.2), _Example(entry, spread=0.2)
    answers = "predictions", "novelty", "verdict"
    if any(np.any(getattr(first, name) != getattr(second, name)) for name in answers):
        return (
            "two runs with one seed differ; take `random_state` in __init__, and pass that "
            "integer on to each estimator and to np.random.default_rng"
        )
    return None


def _direction(entry: Entry) -> str | None:
    example = _Example(entry)
    if example.novelty is not None and roc_auc_score(example.truth < 0, example.novelty) < 0.5:
        return "novelty_score must be larger for augmented rows; negate it"
    return None


def _small_classes(entry: Entry) -> str | None:
    for sizes in (40, 40), (40, 40, 1):
        try:
            _Example(entry, sizes)
        except DeclinedError:
            continue
        except Exception as error:
            advice = "handle it or raise toolkit.DeclinedError"
            return f"with class sizes {sizes}: {describe(error)}; {advice}"
    return None


CHECKS: dict[str, Callable[[Entry], str | None]] = {
    "contract": _contract,
    "inputs left unchanged": _inputs,
    "seeds": _seeds,
    "score direction": _direction,
    "small classes": _small_classes,
}


class Finding(NamedTuple):
    verdict: Literal["ok", "note", "FAIL"]
    text: str


def describe(error: BaseException) -> str:
    """The error, with the last line that it passed in code that is neither ours nor a library's."""
    ours = Path(__file__).parents[1]
    libraries = [sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")]
    frames = [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if Path(frame.filename).is_file() and not Path(frame.filename).is_relative_to(ours)
    ]
    own = [f for f in frames if not any(map(Path(f.filename).is_relative_to, libraries))]
    text = f"{type(error).__name__}: {' '.join(str(error).split())}"
    if isinstance(error, SyntaxError) or not frames:  # the former names its own line
        return text
    last = (own or frames)[-1]
    return f"{text} ({last.filename}, line {last.lineno}, in {last.name})"


def findings(entry: Entry) -> Iterator[Finding]:
    for name, check in CHECKS.items():
        try:
            fault = check(entry)
        except Exception as error:
            advice = "fit(X, y) gets 0..K-1, or -1 where unlabelled; __init__ needs defaults"
            yield Finding("FAIL", f"{name}: {describe(error)}\n      {advice}")
            return
        yield Finding("FAIL", f"{name}: {fault}") if fault else Finding("ok", name)
    example = _Example(entry)
    if example.novelty is None:
        yield Finding("note", "there is no novelty_score(X), so the AUC will be empty")
    if example.verdict not in (None, "new_classes"):
        yield Finding("note", f"the verdict on a distinct new class was {example.verdict}")
    if example.predictions is not None and not (example.predictions < 0).any():
        yield Finding("note", "no row of a distinct new class was predicted as -1, augmented")


def check_method(entry: Entry) -> None:
    """``eulac check``, for a package's own tests.

    Parameters
    ----------
    entry : str or mapping
        A method's import path or entry point, or ``{"estimator": name, "params": {...}}``.

    Raises
    ------
    AssertionError
        With what to fix.

    Examples
    --------
    >>> check_method("eulac.baselines.OSNN")
    """
    if faults := [text for verdict, text in findings(entry) if verdict == "FAIL"]:
        raise AssertionError("\n".join(faults))
