"""The accuracy of the user's classifier on a batch, without labels.

A row of a new class is wrong whatever the classifier says. For the other rows, the chance of being
right is learned on the labelled rows, from the classifier's confidence and from whether our own
answer is the same.
"""

from dataclasses import dataclass

import numpy as np
from scipy import special, stats
from sklearn.linear_model import LogisticRegression

from .interval import Share

FEWEST_LABELLED = 20
# Classifiers err on the same hard rows, so one that is right on most of our errors has seen them.
HONEST_RECOVERY = 0.6
# How often a labelled row may be more confident than a row of the batch that we call known.
HONEST_CONFIDENCE_AUC = 0.6
SIGNIFICANCE = 0.01


@dataclass(frozen=True)
class Outputs:
    """The classifier's answers on some rows, beside ours."""

    agrees: np.ndarray
    confidence: np.ndarray | None = None  # NaN where a row has none
    right: np.ndarray | None = None  # on labelled rows

    def __len__(self) -> int:
        return len(self.agrees)

    @property
    def confidences(self) -> np.ndarray:
        return (
            np.empty(0) if self.confidence is None else self.confidence[~np.isnan(self.confidence)]
        )

    def __getitem__(self, rows: np.ndarray) -> "Outputs":
        confidence, right = (None if v is None else v[rows] for v in (self.confidence, self.right))
        return Outputs(self.agrees[rows], confidence, right)


def looks_trained_on(labelled: Outputs, ours_right: np.ndarray, known: Outputs | None) -> bool:
    """``known`` are the batch's rows that we call known, or None if drift sets them apart."""
    assert labelled.right is not None
    recovered = labelled.right[~ours_right]
    if stats.binom.sf(recovered.sum() - 1, len(recovered), HONEST_RECOVERY) < SIGNIFICANCE:
        return True
    if known is None or not (pairs := len(labelled.confidences) * len(known.confidences)):
        return False
    test = stats.mannwhitneyu(labelled.confidences, known.confidences, alternative="greater")
    return bool(test.pvalue < SIGNIFICANCE and test.statistic / pairs > HONEST_CONFIDENCE_AUC)


def on_known_rows(
    known: Outputs, labelled: Outputs | None, our_accuracy: float, drifted: bool = False
) -> Share:
    """``labelled`` is None where the classifier has no honest answers on the labelled rows."""
    if not known:
        return Share(our_accuracy, 0.0, 1.0)
    # Fréchet's bounds, from how often it agrees with us and how often we are right.
    agreement = float(known.agrees.mean())
    low, high = max(0.0, agreement + our_accuracy - 1), 1 - abs(agreement - our_accuracy)
    rough = _with_noise(Share(min(agreement, our_accuracy), low, high), len(known))
    if labelled is None:
        return rough
    estimate = float(_chances_of_being_right(known, labelled).mean())
    found = _with_noise(Share(*[estimate] * 3), 1 / (1 / len(known) + 1 / len(labelled)))
    if not drifted:
        return found
    # A classifier stays confident as the rows drift away, so what was learned flatters it.
    return Share(
        min(estimate, rough.estimate), min(found.low, rough.low), max(found.high, rough.high)
    )


def _chances_of_being_right(rows: Outputs, labelled: Outputs) -> np.ndarray:
    assert labelled.right is not None
    with_confidence = len(rows.confidences) and len(labelled.confidences)

    def features(outputs: Outputs) -> np.ndarray:
        columns = [outputs.agrees.astype(float)]
        if with_confidence and outputs.confidence is not None:
            filled = np.nan_to_num(outputs.confidence, nan=np.median(outputs.confidences))
            columns.append(special.logit(filled.clip(1e-3, 1 - 1e-3)))
        return np.column_stack(columns)

    # A prior of one disagreement each way: a classifier with no error yet can still make one.
    X = features(labelled)
    prior = np.tile(np.append(0, X[:, 1:].mean(axis=0)), (2, 1))
    model = LogisticRegression(C=100).fit(np.vstack([X, prior]), [*labelled.right, True, False])
    return model.predict_proba(features(rows))[:, 1]


def on_batch(known: Share, new: Share) -> Share:
    """The two errors are added, since the new share's is no sampling error."""
    return Share(
        known.estimate * (1 - new.estimate), known.low * (1 - new.high), known.high * (1 - new.low)
    )


def _with_noise(share: Share, rows: float) -> Share:
    """Jeffreys's limits for a share that was measured on so many rows."""
    low, high = (
        float(special.betaincinv(end * rows + 0.5, (1 - end) * rows + 0.5, level))
        for end, level in ((share.low, 0.025), (share.high, 0.975))
    )
    return Share(share.estimate, min(low, share.low), max(high, share.high))
