"""From stored predictions and the truth to one row per fit."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

from .._core.risk import unbiased_risk
from ..metrics import macro_f1
from .data.availability import reason_file
from .methods import checked_novelty, checked_predictions
from .store import write_trials
from .trials import Trial, list_trials
from .worker import Outcome, failure


def _external_outcome(path: Path, rows: int, classes: int) -> Outcome:
    """A line per test row: the label and, after a comma, an optional novelty score."""
    if not path.is_file():
        return failure("error", f"the rule wrote no {path.name}")
    try:
        table = pd.read_csv(path, header=None, dtype=str, keep_default_na=False)
        labels = pd.to_numeric(table[0], errors="coerce").astype(object)
        labels = labels.where(labels.notna(), table[0])
        arrays = {"predictions": checked_predictions(labels, rows, classes)}
        if 1 in table:
            arrays["novelty"] = checked_novelty(table[1], rows)
    except ValueError as error:
        return failure("error", f"{path.name}: {error}")
    return {"status": "ok"}, arrays


def _stored_outcomes(paths: list[str]) -> Iterator[tuple[str, Outcome]]:
    for path in paths:
        with np.load(path) as stored:
            for name, record in json.loads(str(stored["records"])).items():
                keys = (
                    key for key in ("predictions", "novelty", "scores") if f"{name}/{key}" in stored
                )
                yield name, (record, {key: stored[f"{name}/{key}"] for key in keys})


def _metrics(truth: np.ndarray, arrays: dict[str, np.ndarray]) -> dict[str, float]:
    found: dict[str, Any] = {}
    if "predictions" in arrays:
        found["macro_f1"] = macro_f1(truth, arrays["predictions"])
        found["accuracy"] = np.mean(truth == arrays["predictions"])
        found["rejected"] = np.mean(arrays["predictions"] < 0)
    if "novelty" in arrays and 0 < np.mean(truth < 0) < 1:
        found["auc"] = roc_auc_score(truth < 0, np.nan_to_num(arrays["novelty"]))
    return found


def _risks(
    scores: np.ndarray, truth: np.ndarray, posterior: np.ndarray, known: np.ndarray, trial: Trial
) -> dict[str, float]:
    """Squared-loss and 0-1 risks on generated data, where P(class | x) is known."""
    chance = np.column_stack([posterior[:, known], 1 - posterior[:, known].sum(axis=1)])
    bayes = (chance * (1 - chance)).sum(axis=1).mean()
    # The estimate gets test rows of its own for each part, as many as the fit had.
    half, shares = len(truth) // 2, np.full(len(known), 1 / posterior.shape[1])
    labelled = np.flatnonzero(truth[:half] >= 0)[: trial.design.labelled]
    hidden = np.arange(half, len(truth))[: trial.design.unlabelled]
    codes = np.append(truth[labelled], np.full(len(hidden), -1))
    return {
        "lac_risk": bayes + ((scores - (2 * chance - 1)) ** 2).sum(axis=1).mean() / 4,
        "lac_bayes": bayes,
        "lac_estimate": unbiased_risk(
            scores[np.append(labelled, hidden)], codes, shares, "squared"
        ),
        "error": 1 - chance[np.arange(len(chance)), scores.argmax(axis=1)].mean(),
        "error_bayes": 1 - chance.max(axis=1).mean(),
    }


def score(job: dict, files: dict, output: str) -> None:
    """``job["fits"]`` lists each method with the files, or the folders, of its predictions."""
    protocol = job["protocol"]
    trials = {
        method: list(list_trials({**protocol, "samples": samples}, range(job["configurations"])))
        for method, samples in job["samples"].items()
    }
    rows = [
        {
            "experiment": job["experiment"],
            "dataset": protocol["dataset"],
            "method": method,
            "configuration": trial.configuration,
            "sample": trial.sample,
            **{f"set_{key}": value for key, value in trial.setting.items()},
        }
        for method in job["fits"]
        for trial in trials[method]
    ]
    if job["available"]:
        results = list(_results(job, files, trials))
    else:
        reason = reason_file(protocol["dataset"]).read_text(encoding="utf-8")
        results = [{"status": "unavailable", "reason": reason}] * len(rows)
    write_trials(pd.DataFrame([a | b for a, b in zip(rows, results, strict=True)]), output)


def _results(job: dict, files: dict, trials: dict[str, list[Trial]]) -> Iterator[dict]:
    visible, truth = (
        {key: array for path in files[kind] for key, array in np.load(path).items()}
        for kind in ("splits", "truth")
    )
    posterior = np.load(files["data"]).get("posterior")
    for method, paths in job["fits"].items():
        folders = [Path(path) for path in paths if Path(path).is_dir()]
        stored = {} if folders else dict(_stored_outcomes(paths))
        for trial in trials[method]:
            y, y_test = visible[f"{trial.split}/y"], truth[f"{trial.split}/test"]
            if folders:
                path = folders[trial.configuration] / f"{trial.name}.predictions.csv"
                stored[trial.name] = _external_outcome(path, len(y_test), y.max() + 1)
            record, arrays = stored[trial.name]
            result = {
                **record,
                **_metrics(y_test, arrays),
                "theta_true": float(truth[f"{trial.split}/theta"]),
                "n_labelled": (y >= 0).sum(),
                "n_unlabelled": (y < 0).sum(),
                "n_test": len(y_test),
            }
            if "scores" in arrays and posterior is not None:
                chance, known = (
                    posterior[visible[f"{trial.split}/test"]],
                    truth[f"{trial.split}/known"],
                )
                result |= _risks(arrays["scores"], y_test, chance, known, trial)
            yield result
