"""From fits to one scored row each."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from dataclasses import fields
from pathlib import Path
from typing import Any

import pandas as pd

from ..._tables.spreadsheet import write_csv
from ..results.machine import processor
from ..results.trials import write_trials
from .classes import ClassTally
from .evidence import Evidence, Fit
from .own import OwnMetric
from .registry import METRICS
from .risks import risks

OFFERED = [entry.name for entry in fields(Evidence)]


class Measure:
    """A metric's function, with the evidence that it must have and that it may have."""

    def __init__(self, name: str, function: Callable[..., Any]):
        self.name, self._function = name, function
        named = {
            key: parameter.default is parameter.empty
            for key, parameter in inspect.signature(function).parameters.items()
            if parameter.kind not in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
        }
        self._needs = [key for key, required in named.items() if required]
        self._takes = [key for key in named if key in OFFERED]
        if unknown := [key for key in self._needs if key not in OFFERED]:
            raise ValueError(f"its argument {unknown[0]!r} is none of {', '.join(OFFERED)}")

    def __call__(self, evidence: Evidence) -> float | None:
        given = {key: value for key in self._takes if (value := getattr(evidence, key)) is not None}
        if any(key not in given for key in self._needs):
            return None
        # Copies, so that a function that writes to its arguments spoils no other metric.
        value = self._function(
            **{key: v.copy() if hasattr(v, "copy") else v for key, v in given.items()}
        )
        return None if value is None else float(value)


def measures(own: Mapping[str, OwnMetric] | None = None) -> list[Measure]:
    found = [Measure(name, entry.function) for name, entry in METRICS.items() if entry.function]
    for name, declared in (own or {}).items():
        try:
            found.append(Measure(name, declared.load()))
        except (ImportError, AttributeError, TypeError, ValueError) as error:
            raise ValueError(f"metrics.{name}: {declared.function}: {error}") from error
    return found


def scored(fit: Fit, measures: list[Measure]) -> dict[str, Any]:
    """The fit's row of ``trials.csv``."""
    row, truth = dict(fit.row), fit.truth
    if truth is None:
        return row
    row |= {"theta_true": truth.theta, "n_labelled": truth.n_labelled}
    row |= {"n_unlabelled": len(truth.unlabelled), "n_test": len(truth.test)}
    if row["status"] != "ok":
        return row
    if row.get("drift_detected") is not None:
        row["drift_detected"] = float(row["drift_detected"])
    if row.get("fit_seconds") is not None and not row.get("processor"):
        row["processor"] = processor()
    evidence = Evidence.of(fit, truth)
    for measure in measures:
        try:
            value = measure(evidence)
        except Exception as error:
            raise ValueError(
                f"The metric {measure.name} failed for {row['method']} on {row['dataset']}: "
                f"{type(error).__name__}: {error}"
            ) from error
        if value is not None:
            row[measure.name] = value
    if "scores" in fit.arrays and truth.posterior is not None:
        row |= risks(fit.arrays["scores"], truth.posterior, truth)
    return row


def write_scores(
    fits: Iterable[Fit], output: str | Path, own: Mapping[str, OwnMetric] | None = None
) -> None:
    """Write the scored rows, and beside them the scores by class and the confusion matrices."""
    rows, tally, all_measures = [], ClassTally(), measures(own)
    for fit in fits:
        rows.append(scored(fit, all_measures))
        if fit.truth is not None and "predictions" in fit.arrays:
            tally.add(fit.row, fit.arrays["predictions"], fit.truth)
    write_csv(tally.scores(), f"{output}.classes", float_format="%.6g")
    write_csv(tally.confusion(), f"{output}.confusion")
    write_trials(pd.DataFrame(rows), output)
