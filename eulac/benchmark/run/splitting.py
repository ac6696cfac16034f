"""The jobs that store a batch's splits, for the fits and for external methods."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ..data.dataset import Dataset, UnreadableError
from ..paths import save_arrays
from ..splits.classes import class_names
from ..splits.drawing import Visible, draw, features
from ..splits.trials import Protocol, Trial, batch_range
from .outcome import refusal

if TYPE_CHECKING:
    from ..plan.jobs import ExportJob, SplitJob

Arrays = dict[str, np.ndarray]


def _drawn(data: Dataset, protocol: Protocol, trials: list[Trial]) -> tuple[Arrays, Arrays]:
    shown: Arrays = {}
    truth = {"names": np.array(class_names(data.classes))}
    for trial in trials:
        try:
            visible, secret = draw(data, protocol, trial)
        except ValueError as error:
            shown[f"{trial.split}/refusal"] = np.array(["skipped", str(error)])
            continue
        shown |= visible.stored(trial)
        truth |= secret.stored(trial)
        if data.posterior is not None:
            truth[f"{trial.split}/posterior"] = data.posterior[visible.test]
    return shown, truth


def split(job: SplitJob) -> None:
    trials = list({t.split: t for t in job.protocol.trials(batch_range(job.batch))}.values())
    try:
        shown, truth = _drawn(Dataset.load(job.cell.data), job.protocol, trials)
    except UnreadableError as error:
        status = np.array(["unavailable", str(error)])
        shown, truth = {f"{trial.split}/refusal": status for trial in trials}, {}
    save_arrays(job.cell.visible(job.batch), shown)
    save_arrays(job.cell.truth(job.batch), truth)


def export(job: ExportJob) -> None:
    """Write trials as CSV files, for methods in other languages."""
    stored, trials = (
        np.load(job.cell.visible(job.batch)),
        job.protocol.trials(batch_range(job.batch)),
    )
    Path(job.output).mkdir(parents=True, exist_ok=True)
    if not (drawn := [trial for trial in trials if not refusal(stored, trial.split)]):
        return
    data = Dataset.load(job.cell.data)
    for trial in drawn:
        visible = Visible.read(stored, trial)
        train, test = (
            X.toarray() if hasattr(X, "toarray") else X
            for X in features(data, job.protocol, trial, visible)
        )
        for kind, rows in ("train", np.column_stack([visible.y, train])), ("test", test):
            np.savetxt(Path(job.output, f"{trial.name}.{kind}.csv"), rows, "%.10g", ",")
