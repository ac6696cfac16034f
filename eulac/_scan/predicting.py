"""Applying a stored model to a batch, block by block."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import stats

from .._core.exceptions import AssumptionWarning
from .._features import Audit
from .._store.model import Model, Reference
from .._tables import Source, Table
from .._tables.address import Location
from ..discovery import KNOWN
from . import destinations, difference
from .answers import answer_columns, answer_rows
from .decide import decide_applied
from .findings import Doubt
from .outputs import write_blocks
from .sampling import with_progress
from .scanning import doubts_among, messages, noting
from .sketch import sketch
from .wording import percent

LEAST_RISE = 0.02  # rows that were not fitted on are called new a little more often


@dataclass
class Predicted:
    """``--json`` prints this."""

    rows: int
    new_rows: int
    new_share: float
    interval: tuple[float, float]
    group_sizes: list[int]
    differs: bool | None  # from the fitted batch; None where the model does not record that
    doubts: list[Doubt]
    exit_code: int
    warnings: list[str]
    files: list[str]


def predict(
    model: Model,
    source: Source,
    output: Location,
    added: Sequence[str],
    kept: str | None = None,
    fail_above: float | None = None,
) -> Predicted:
    audit, rng, rows, new_rows = Audit(), np.random.default_rng(0), 0, 0
    sizes = np.zeros(getattr(model.estimator, "n_new_", 0), int)
    keys, sample = np.empty(0), np.empty(0)

    def blocks() -> Iterator[tuple[Table, dict[str, np.ndarray]]]:
        nonlocal rows, new_rows, sizes, keys, sample
        for block in with_progress(source, "Predicting"):
            X = model.encoder.transform(block, audit)
            answers = answer_rows(model, block, X)
            columns = answer_columns(model, block, answers, kept)
            yield block, {name: columns[name] for name in added}
            rows, new_rows = rows + len(block), new_rows + int(np.sum(answers.group != KNOWN))
            sizes += np.bincount(answers.group[answers.group >= 0], minlength=len(sizes))
            keys, sample = _sampled(keys, sample, rng.random(len(block)), X)

    with noting() as caught:
        destinations.check_rows(output, [source])
        write_blocks(output, blocks())
        audit.warn()
        fitted = model.reference
        differs = _warn_if_different(fitted, sample, rows, new_rows) if fitted else None
    doubts = [*filter(None, [differs]), *doubts_among(caught)]
    interval, code = decide_applied(new_rows, rows, _unseen_share(model), doubts, fail_above)
    return Predicted(
        rows=rows,
        new_rows=new_rows,
        new_share=new_rows / rows,
        interval=interval,
        group_sizes=sizes.tolist(),
        differs=bool(differs) if fitted else None,
        doubts=doubts,
        exit_code=code,
        warnings=messages(caught),
        files=[str(output)],
    )


def _unseen_share(model: Model) -> float:
    """How much of the fitted batch could be new without being called so."""
    if not (model.reference and hasattr(model.estimator, "n_new_")):
        return 0.0
    called = model.reference.new_rows / model.reference.rows
    return max(0.0, 1 - float(model.estimator.theta_interval_[0]) - called)


def _sampled(
    keys: np.ndarray, sample: np.ndarray, new_keys: np.ndarray, X: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The rows with the smallest keys so far."""
    best = np.argsort(new_keys)[: difference.MOST_ROWS]
    keys, rows = np.append(keys, new_keys[best]), sketch(X[best])
    kept = np.argsort(keys)[: difference.MOST_ROWS]
    return keys[kept], (np.vstack([sample, rows]) if len(sample) else rows)[kept]


def _warn_if_different(
    fitted: Reference, sample: np.ndarray, rows: int, new_rows: int
) -> Doubt | None:
    before, now = fitted.new_rows / fitted.rows, new_rows / rows
    counts = [[new_rows, rows - new_rows], [fitted.new_rows, fitted.rows - fitted.new_rows]]
    if now > before + LEAST_RISE and stats.fisher_exact(counts, "greater").pvalue < 1e-4:
        cause = f"{percent(now)} of its rows are called new, against {percent(before)} then"
    elif difference.differs(fitted.sample, sample):
        cause = "some kinds of row are much more or less common"
    else:
        return None
    sentence = (
        f"This batch differs from the one that the model was fitted on: {cause}. A model can miss "
        "classes that appeared after its fit, so run `eulac scan` on this batch."
    )
    warnings.warn(sentence, AssumptionWarning, stacklevel=2)
    return Doubt("differs", sentence)
