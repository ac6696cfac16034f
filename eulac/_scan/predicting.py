"""Applying a stored model to a batch, block by block."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy import stats

from .._core.exceptions import AssumptionWarning
from .._core.rows import Rows
from .._features import Audit
from .._store.model import Model, Reference
from .._tables import Source, Table
from .._tables.address import Location
from ..discovery import KNOWN
from . import destinations, difference
from .answers import answer_columns, answer_rows
from .cluster import connected
from .decide import decide_applied
from .findings import Doubt
from .parts import writing_parts
from .passes import Columns, random_keys, worked
from .sampling import with_progress
from .scanning import doubts_among, messages, noting
from .sketch import sketch
from .wording import percent
from .writing import write_blocks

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


class Counts:
    """What the answers of a batch add up to."""

    def __init__(self, groups: int):
        self.audit, self.rows, self.new_rows, self.sizes = Audit(), 0, 0, np.zeros(groups, int)
        self.keys, self.sample = np.empty(0), np.empty(0)  # the rows with the smallest keys

    def add(self, X: Rows, group: np.ndarray, start: int) -> None:
        self.rows += len(group)
        self.new_rows += int(np.sum(group != KNOWN))
        self.sizes += np.bincount(group[group >= 0], minlength=len(self.sizes))
        keys = random_keys(0, start, len(group))
        best = np.argsort(keys)[: difference.MOST_ROWS]
        self._offer(keys[best], sketch(X[best]))

    def blank(self) -> "Counts":
        return Counts(len(self.sizes))

    def merge(self, later: "Counts") -> None:
        self.audit.merge(later.audit)
        self.rows += later.rows
        self.new_rows += later.new_rows
        self.sizes += later.sizes
        self._offer(later.keys, later.sample)

    def _offer(self, keys: np.ndarray, rows: np.ndarray) -> None:
        rows = np.vstack([self.sample, rows]) if len(self.sample) else rows
        kept = np.argsort(keys := np.append(self.keys, keys))[: difference.MOST_ROWS]
        self.keys, self.sample = keys[kept], rows[kept]


def _answer(
    model: Model, added: Sequence[str], kept: str | None, block: Table, start: int, counts: Counts
) -> Columns:
    X = model.encoder.transform(block, counts.audit)
    answers = answer_rows(model, block, X)
    counts.add(X, answers.group, start)
    columns = answer_columns(model, block, answers, kept)
    return {name: columns[name] for name in added}


def predict(
    model: Model,
    source: Source,
    output: Location,
    added: Sequence[str],
    kept: str | None = None,
    fail_above: float | None = None,
    scheduler: str | None = None,
) -> Predicted:
    work = partial(_answer, model, added, kept)
    counts = Counts(getattr(model.estimator, "n_new_", 0))
    with noting() as caught:
        if scheduler:
            with writing_parts(output, [source]) as parts, connected(scheduler) as cluster:
                cluster.run("Predicting", work, source, counts, parts)
        else:
            destinations.check_rows(output, [source])
            write_blocks(output, worked(work, with_progress(source, "Predicting"), counts))
        counts.audit.warn()
        rows, new_rows, sizes, sample = counts.rows, counts.new_rows, counts.sizes, counts.sample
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
