"""What a batch costs the user's own classifier."""

from collections import Counter
from collections.abc import Collection, Iterator

import numpy as np
import pandas as pd

from .. import _audit
from .._audit import Share, accuracy
from .._audit.accuracy import Outputs
from .._tables import Table
from .._tables.notes import note
from ..discovery import KNOWN
from .auditing.names import as_known
from .auditing.reading import Audited
from .classifier import Said, said
from .findings import INCONCLUSIVE, ClassifierCost, Decision, Swallowed, Swallower
from .fitting import Fitted
from .wording import listed

MOST_SWALLOWERS = 3


def cost(fitted: Fitted, decision: Decision) -> ClassifierCost | None:
    request, audited, known = fitted.request, fitted.gathered.audit, list(fitted.gathered.known)
    if not request.keep_prediction and request.classifier is None:
        return None
    (theirs, confidence), ours = _on_fitted_rows(fitted), held_out_answers(fitted)
    if not (is_class := np.isin(theirs, known))[fitted.hidden].any():
        note(
            f"None of your classifier's answers is among the classes {listed(sorted(known))}, so "
            "its accuracy is not estimated."
        )
        return None
    outputs, called_known = (
        Outputs(theirs == ours, confidence, theirs == fitted.y),
        np.isin(ours, known),
    )
    labelled = (fitted.origin == 0) & np.isin(fitted.y, known)
    answered, batch = labelled & (theirs != ""), fitted.hidden & called_known
    compared, ours_right = answered & called_known, ours == fitted.y

    is_alike = not decision.drift.detected and bool(audited or decision.verdict != INCONCLUSIVE)
    trained_on = accuracy.looks_trained_on(
        outputs[compared], ours_right[compared], outputs[batch] if is_alike else None
    )
    if trained_on:
        note(
            "Your classifier's answers on the labelled rows look as if it was trained on them, so "
            "they are not used. For a better estimate of its accuracy, give held-out answers."
        )
    is_honest = not trained_on and compared.sum() >= accuracy.FEWEST_LABELLED
    if audited:
        found, new = _audit.share(audited.tallies(_right_in(audited, fitted))), decision.new_share
    else:
        our_accuracy = ours_right[labelled].sum() / max(1, np.sum(labelled & called_known))
        on_known = accuracy.on_known_rows(
            outputs[batch & is_class],
            outputs[compared] if is_honest else None,
            our_accuracy,
            drifted=decision.coverage is None,
        )
        answering = np.sum(batch & is_class) / max(1, batch.sum())  # any other answer is wrong
        new_share = _new_share(fitted, decision, ~called_known)
        found = accuracy.on_batch(Share(*(answering * own for own in on_known)), new_share)
        new = new_share.estimate
    return ClassifierCost(
        accuracy=float(found.estimate),
        interval=(float(found.low), float(found.high)),
        source="audit" if audited else "estimate",
        labelled_accuracy=float(np.mean((theirs == fitted.y)[answered])) if is_honest else None,
        lost_to_new=float(new * min(1.0, found.estimate / (1 - new))) if new < 1 else 1.0,
        trained_on=trained_on,
        groups=list(_swallowed(fitted, (theirs, confidence), ours)),
    )


def _said(fitted: Fitted, table: Table) -> Said:
    classes, confidence = said(fitted.request, fitted.encoder, table)
    names = {*fitted.gathered.known, *fitted.model.classes_[:-1]}
    return as_known(classes, names, fitted.request.keep_case), confidence


def _on_fitted_rows(fitted: Fitted) -> Said:
    """Files that came back with --labels are not asked, as they may hold only some columns."""
    classes, confidence = np.full(len(fitted.y), "", object), np.full(len(fitted.y), np.nan)
    for table, rows in fitted.tables(np.flatnonzero(fitted.hidden | (fitted.origin == 0))):
        classes[rows], own = _said(fitted, table)
        confidence[rows] = np.nan if own is None else own
    return classes, None if np.isnan(confidence).all() else confidence


def held_out_answers(fitted: Fitted) -> np.ndarray:
    """On a labelled row, from a fit that did not see it. A row called new has no known name."""
    group, best, _ = fitted.answers
    codes = np.where(fitted.hidden & (group == KNOWN), best, -1)
    finder, rows = fitted.model.estimator, fitted.focus.rows
    labelled = ~fitted.hidden[rows]
    codes[rows[labelled]] = finder.estimator_.held_out_codes_[labelled]
    return fitted.model.classes_[codes]


def _new_share(fitted: Fitted, decision: Decision, outside: np.ndarray) -> Share:
    """A class that --labels has named is no longer new to the scan, but is to the classifier."""
    share = float(np.average(outside[fitted.hidden], weights=fitted.weights[fitted.hidden]))
    taught, (low, high) = max(0.0, share - decision.new_share), decision.interval or (0, 1)
    return Share(share, min(share, low + taught), min(1.0, max(share, high + taught)))


def _right_in(audited: Audited, fitted: Fitted) -> np.ndarray:
    theirs: dict[int, str] = {}
    for own in audited.picked:
        theirs.update(zip(own.positions.tolist(), _said(fitted, own.table)[0], strict=True))
    return audited.labels == np.array([theirs[key.position] for key in audited.keys], object)


def _swallowed(fitted: Fitted, theirs: Said, ours: np.ndarray) -> Iterator[Swallowed]:
    group, known = fitted.answers.group, fitted.gathered.known
    parts: list[tuple[int | None, str | None, np.ndarray]]
    parts = [(int(at), None, group == at) for at in np.unique(group[group >= 0])]
    parts += [(None, name, fitted.hidden & (ours == name)) for name in _taught(fitted, known)]
    for number, name, rows in parts:
        if rows.any():
            size = round(fitted.weights[rows].sum())
            yield Swallowed(number, name, size, list(_swallowers(theirs, rows)))


def _taught(fitted: Fitted, known: Collection[str]) -> list[str]:
    return [name for name in fitted.model.classes_[:-1] if name not in known]


def _swallowers(theirs: Said, rows: np.ndarray) -> Iterator[Swallower]:
    classes, confidence = theirs
    for name, count in Counter(classes[rows & (classes != "")]).most_common(MOST_SWALLOWERS):
        mean = (
            np.nan if confidence is None else pd.Series(confidence[rows & (classes == name)]).mean()
        )
        yield Swallower(name, count / int(rows.sum()), None if np.isnan(mean) else float(mean))
