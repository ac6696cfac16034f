"""Applying a stored model to a batch, block by block."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from scipy import stats

from .._core.exceptions import AssumptionWarning
from .._features import Audit
from .._store.model import Model, Reference
from .._tables import RowWriter, Source
from ..discovery import KNOWN
from . import difference
from .outputs import answer_columns, write_block
from .sampling import with_progress
from .sketch import sketch
from .wording import percent

LEAST_RISE = 0.02  # rows that were not fitted on are called new a little more often


@dataclass
class Predicted:
    """``--json`` prints this. The interval is for the share that this model calls new."""

    rows: int
    new_rows: int
    new_share: float
    interval: tuple[float, float]
    group_sizes: list[int]
    differs: bool | None  # from the fitted batch; None where the model does not record that
    warnings: list[str] = field(default_factory=list)


def predict(
    model: Model, source: Source, output: Path, added: Sequence[str], kept: str | None
) -> Predicted:
    audit, rng, rows, new_rows = Audit(), np.random.default_rng(0), 0, 0
    sizes = np.zeros(getattr(model.estimator, "n_new_", 0), int)
    keys, sample = np.empty(0), np.empty(0)
    with RowWriter(output) as writer:
        for block in with_progress(source, "Predicting"):
            X = model.encoder.transform(block, audit)
            answers = model._answers(X)
            columns = answer_columns(model, block, answers, kept)
            write_block(writer, block, {name: columns[name] for name in added})
            rows, new_rows = rows + len(block), new_rows + int(np.sum(answers.group != KNOWN))
            sizes += np.bincount(answers.group[answers.group >= 0], minlength=len(sizes))
            keys, sample = _sampled(keys, sample, rng.random(len(block)), X)
    audit.warn()
    fitted = model.reference
    differs = _warn_if_different(fitted, sample, rows, new_rows) if fitted else None
    interval = stats.binomtest(new_rows, rows).proportion_ci()
    return Predicted(rows, new_rows, new_rows / rows, tuple(interval), sizes.tolist(), differs)


def _sampled(
    keys: np.ndarray, sample: np.ndarray, new_keys: np.ndarray, X: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The rows with the smallest keys so far."""
    best = np.argsort(new_keys)[: difference.MOST_ROWS]
    keys, rows = np.append(keys, new_keys[best]), sketch(X[best])
    kept = np.argsort(keys)[: difference.MOST_ROWS]
    return keys[kept], (np.vstack([sample, rows]) if len(sample) else rows)[kept]


def _warn_if_different(fitted: Reference, sample: np.ndarray, rows: int, new_rows: int) -> bool:
    before, now = fitted.new_rows / fitted.rows, new_rows / rows
    counts = [[new_rows, rows - new_rows], [fitted.new_rows, fitted.rows - fitted.new_rows]]
    if now > before + LEAST_RISE and stats.fisher_exact(counts, "greater").pvalue < 1e-4:
        cause = f"{percent(now)} of its rows are called new, against {percent(before)} then"
    elif difference.differs(fitted.sample, sample):
        cause = "some kinds of row are much more or less common"
    else:
        return False
    warnings.warn(
        f"This batch differs from the one that the model was fitted on: {cause}. A model can miss "
        "classes that appeared after its fit, so run `eulac scan` on this batch.",
        AssumptionWarning,
        stacklevel=2,
    )
    return True
