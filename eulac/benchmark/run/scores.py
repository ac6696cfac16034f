"""The job that sets each stored fit beside its truth, to be scored."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ..evaluate import Fit, Truth, write_scores
from ..results.borrowing import add_published
from ..splits.drawing import Secret, Visible
from ..splits.trials import Trial
from .external import external_outcome
from .outcome import Outcome, read_outcomes, refusal

if TYPE_CHECKING:
    from ..plan.jobs import ScoreJob


def trial_key(experiment: str, dataset: str, method: str, trial: Trial) -> dict[str, Any]:
    return {
        "experiment": experiment,
        "dataset": dataset,
        "method": method,
        "configuration": trial.configuration,
        "sample": trial.sample,
        "seed": trial.seed,
        **{f"set_{key}": value for key, value in trial.setting.items()},
    }


def with_truth(
    key: dict[str, Any],
    outcome: Outcome,
    split: tuple[Visible, Secret],
    names: Sequence[str],
    posterior: np.ndarray | None = None,
) -> Fit:
    visible, secret = split
    hidden = visible.y < 0
    rows = np.concatenate([visible.train, visible.y, visible.test, secret.y, secret.test])
    facts = {
        "known": "|".join(names[number] for number in secret.known),
        "split": hashlib.sha256(rows.astype("<i8").tobytes()).hexdigest()[:12],
    }
    truth = Truth(
        test=secret.test,
        unlabelled=secret.y[hidden],
        n_labelled=int((~hidden).sum()),
        test_classes=secret.test_classes,
        unlabelled_classes=secret.train_classes[hidden],
        known=secret.known,
        class_names=names,
        posterior=posterior,
    )
    return Fit(key | facts | outcome.record, outcome.arrays, truth)


def _fits(job: ScoreJob) -> Iterator[Fit]:
    cell, batches = job.cell, job.batches if job.unavailable is None else []
    shown, truth = (
        {key: array for batch in batches for key, array in np.load(file(batch)).items()}
        for file in (cell.visible, cell.truth)
    )
    for each in job.stored:
        paths = each.paths(cell) if batches else []
        outcomes = dict(pair for path in paths if not each.external for pair in read_outcomes(path))
        protocol = job.protocol.model_copy(update={"samples": each.samples})
        for trial in protocol.trials(range(job.configurations)):
            key = trial_key(cell.experiment, protocol.dataset, each.method, trial)
            if job.unavailable is not None:
                yield Fit(key | {"status": "unavailable", "reason": job.unavailable})
                continue
            if refused := refusal(shown, trial.split):
                yield Fit(key | refused.record)
                continue
            visible, secret = Visible.read(shown, trial), Secret.read(truth, trial)
            if each.external:
                file = Path(paths[trial.configuration], f"{trial.name}.predictions.csv")
                outcomes[trial.name] = external_outcome(file, len(visible.test), len(secret.known))
            names, posterior = truth["names"].tolist(), truth.get(f"{trial.split}/posterior")
            yield with_truth(key, outcomes[trial.name], (visible, secret), names, posterior)


def score(job: ScoreJob) -> None:
    write_scores(_fits(job), job.output, job.metrics)
    if job.borrowed:
        add_published(job.output, job.cell.experiment, job.protocol.dataset, job.borrowed)
