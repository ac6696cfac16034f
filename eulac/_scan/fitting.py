"""Fitting on the encoded rows, and answering for each."""

import sys
import warnings
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from .._store.model import Answers, Model
from .._unbiased import EULAC
from ..discovery import KNOWN, SCATTERED, NewClassFinder
from ..selection import NewRowSelector
from .columns import named_in_warnings
from .encoding import Encoded
from .islands import Focus, focus
from .sampling import stage


@dataclass
class Fit:
    estimator: Any
    focus: Focus  # the estimator's row numbers count among these rows of X

    @property
    def bursts(self) -> list[np.ndarray]:
        """For each burst of copies, its rows of X."""
        return [self.focus.rows[rows] for rows in getattr(self.estimator, "repeats_", ())]


@dataclass
class Selection:
    """With an entry for each row of X."""

    flagged: np.ndarray
    p_values: np.ndarray
    selector: NewRowSelector


@dataclass
class Fitted(Encoded):
    model: Model
    pooled: Fit  # on all batches; the model holds its estimator
    alone: list[Fit]  # on each batch
    answers: Answers  # on a labelled row, its own class
    selection: Selection | None

    @property
    def focus(self) -> Focus:
        return self.pooled.focus


def fit(encoded: Encoded) -> Fitted:
    request, hidden, batches = encoded.request, encoded.hidden, encoded.gathered.batches
    classes = sorted(set(encoded.y) - {""})
    codes = pd.Index(classes).get_indexer(encoded.y)
    with stage(f"Fitting on {len(codes):,} rows"):
        pooled = _fit(encoded, codes, encoded.usable)
        names = np.array([*classes, request.augmented_label or "augmented"], object)
        model = Model(pooled.estimator, encoded.encoder, names)
        answers = Answers(np.full(len(codes), KNOWN), codes.copy(), np.zeros(len(codes)))
        for whole, part in zip(answers, model._answers(encoded.X[hidden]), strict=True):
            whole[hidden] = part
    alone = [pooled]
    if len(batches) > 1:
        alone = [_fit_alone(encoded, codes, number) for number in range(len(batches))]
        for own in alone:
            _add_missed_groups(answers, own, encoded)
    for rows in (~encoded.usable, *(rows for own in (pooled, *alone) for rows in own.bursts)):
        call_known(answers, rows)
    selection = _select(encoded, pooled) if request.fdr else None
    return Fitted(
        **vars(encoded),
        model=model,
        pooled=pooled,
        alone=alone,
        answers=answers,
        selection=selection,
    )


def call_known(answers: Answers, rows: np.ndarray) -> None:
    answers.group[rows] = KNOWN
    answers.novelty[rows] = np.minimum(answers.novelty[rows], 0)


def _fit(encoded: Encoded, codes: np.ndarray, among: np.ndarray) -> Fit:
    request, rows = encoded.request, np.flatnonzero(among)
    estimator = {"refined": NewClassFinder, "eulac": EULAC}[request.method](
        prior_shift=request.prior_shift,
        unlabelled="",
        augmented_label=request.augmented_label or "augmented",
        random_state=request.seed,
        verbose=sys.stderr.isatty(),
    )
    X, codes = encoded.X if among.all() else encoded.X[rows], codes[rows]
    seen = focus(X, codes, request.seed) if request.method == "refined" else Focus.whole(codes)
    X = X[seen.rows] if len(seen.rows) < len(rows) else X
    seen = replace(seen, rows=rows[seen.rows])
    with named_in_warnings(encoded.encoder), warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*drift cannot be told")  # it quotes its own interval
        return Fit(estimator.fit(X, encoded.y[seen.rows]), seen)


def _fit_alone(encoded: Encoded, codes: np.ndarray, number: int) -> Fit:
    """An estimator that saw one batch only. Its warnings say which."""
    name = encoded.gathered.batches[number].source.name
    with warnings.catch_warnings(record=True) as caught, stage(f"Fitting on {name}"):
        alone = _fit(encoded, codes, encoded.usable & (~encoded.hidden | encoded.in_batch(number)))
    for warning in caught:
        warnings.warn(f"{name}: {warning.message}", warning.category, stacklevel=1)
    return alone


def _add_missed_groups(answers: Answers, alone: Fit, encoded: Encoded) -> None:
    """A group of a small batch can be lost among the other batches. Its rows are still new."""
    if not getattr(alone.estimator, "n_new_", 0):
        return
    rows = alone.focus.rows[alone.estimator.labels_ >= 0]
    if len(missed := rows[answers.group[rows] == KNOWN]) > len(rows) / 2:
        answers.group[missed] = SCATTERED
        answers.novelty[missed] = alone.estimator.novelty_score(encoded.X[missed])


def _select(encoded: Encoded, pooled: Fit) -> Selection:
    request, rows = encoded.request, encoded.usable
    assert request.fdr
    for burst in pooled.bursts:
        rows[burst[encoded.hidden[burst]]] = False
    with stage("Flagging"):
        selector = NewRowSelector(request.fdr, request.seed, unlabelled="")
        selector.fit(encoded.X if rows.all() else encoded.X[rows], encoded.y[rows])
    selection = Selection(np.zeros(len(rows), bool), np.ones(len(rows)), selector)
    selection.flagged[rows], selection.p_values[rows] = selector.selected_, selector.p_values_
    return selection
