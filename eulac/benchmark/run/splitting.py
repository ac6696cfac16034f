"""The jobs that store a batch's splits, for the fits and for external methods."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ..data.dataset import Dataset
from ..paths import save_arrays
from ..splits.classes import class_names
from ..splits.drawing import Visible, draw, features
from ..splits.trials import batch_range

if TYPE_CHECKING:
    from ..plan.jobs import ExportJob, SplitJob


def split(job: SplitJob) -> None:
    data = Dataset.load(job.cell.data)
    shown: dict[str, np.ndarray] = {}
    truth = {"names": np.array(class_names(data.classes))}
    for trial in {t.split: t for t in job.protocol.trials(batch_range(job.batch))}.values():
        visible, secret = draw(data, job.protocol, trial)
        shown |= visible.stored(trial)
        truth |= secret.stored(trial)
        if data.posterior is not None:
            truth[f"{trial.split}/posterior"] = data.posterior[visible.test]
    save_arrays(job.cell.visible(job.batch), shown)
    save_arrays(job.cell.truth(job.batch), truth)


def export(job: ExportJob) -> None:
    """Write trials as CSV files, for methods in other languages."""
    data, stored = Dataset.load(job.cell.data), np.load(job.cell.visible(job.batch))
    Path(job.output).mkdir(parents=True, exist_ok=True)
    for trial in job.protocol.trials(batch_range(job.batch)):
        visible = Visible.read(stored, trial)
        train, test = (
            X.toarray() if hasattr(X, "toarray") else X
            for X in features(data, job.protocol, trial, visible)
        )
        for kind, rows in ("train", np.column_stack([visible.y, train])), ("test", test):
            np.savetxt(Path(job.output, f"{trial.name}.{kind}.csv"), rows, "%.10g", ",")
