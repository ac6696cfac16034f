"""PULSE: positive and unlabelled learning after label shift estimation."""

from typing import Any, ClassVar

import numpy as np
from sklearn.linear_model import LogisticRegression

from eulac.toolkit import AugmentedClassifier, Rows, best_bin_ratio, verdict_of

from ._constraints import COUNT
from ._ridge import Ridge, RidgeClassifier
from ._tail import tail_p_value


class PULSE(AugmentedClassifier):
    """Match the known classes' mix to the unlabelled rows, then learn to tell the two apart.

    Best bin estimation (BBE) on a classifier of the labelled rows gives the known classes' mix
    among the unlabelled ones. A discriminator d learns the labelled rows, in that mix, against the
    unlabelled. Then, in each round, BBE on d gives θ, and d is refitted without the share θ of
    unlabelled rows that look most labelled. The scores are d·p(class | x) and 1 - d.

    The authors train networks and resample. Here both learners are kernel ridge regressions, tuned
    and calibrated on leave-one-out scores, and rows are weighted.

    Both are tuned on 1500 rows and fitted to all, in 4 to 8 bytes for each pair of rows.

    The authors have no alarm. Ours tests whether the first discriminator, leaving each row out,
    finds too many unlabelled rows stranger than 95% of the reweighed labelled ones.

    Parameters
    ----------
    rounds : int, default=3
        How often θ is estimated and the discriminator refitted.
    unlabelled : object, default=-1
        What y holds where the label is hidden.
    augmented_label : object, default=-1
        What ``predict`` answers for a row of no known class.
    random_state : int, Generator, RandomState or None, default=None
        Seeds every random choice.

    Attributes
    ----------
    classes_ : ndarray of shape (K + 1,)
        The sorted known classes, then ``augmented_label``.
    theta_ : float
        The estimated known share.
    class_shares_ : ndarray of shape (K,)
        Each known class's part of it.
    p_value_ : float
        Of the alarm's test.
    verdict_ : str
        "new_classes" at a p-value below 0.05, and else "nothing_new".

    References
    ----------
    Garg, Balakrishnan, Lipton. Domain Adaptation under Open Set Label Shift. NeurIPS 2022. Not
    compared with the output of their program.
    """

    _dense: ClassVar[bool] = False
    _parameter_constraints: ClassVar[dict] = {"rounds": [COUNT]}

    def __init__(
        self,
        rounds: int = 3,
        unlabelled: Any = -1,
        augmented_label: Any = -1,
        random_state: Any = None,
    ):
        self.rounds = rounds
        self.unlabelled, self.augmented_label = unlabelled, augmented_label
        self.random_state = random_state

    def _fit(self, X: Rows, codes: np.ndarray, rng: np.random.Generator) -> None:
        hidden = codes < 0
        self.classifier_ = RidgeClassifier(X[~hidden], codes[~hidden], rng)
        mix = self._known_mix(X[hidden], codes[~hidden])
        self._shift = mix / np.bincount(codes[~hidden])  # also a labelled row's weight
        targets, weights = 1.0 - hidden[:, None], np.where(hidden, 1 / hidden.sum(), 0)
        weights[~hidden] = self._shift[codes[~hidden]]
        ridge = Ridge(X, codes, targets, weights, rng)
        novelty = -ridge.held_out[:, 0]  # later rounds choose their rows by these scores
        self.p_value_ = tail_p_value(novelty[~hidden], novelty[hidden], weights[~hidden])
        self.verdict_ = verdict_of(self.p_value_)
        for done in range(self.rounds):
            scores = ridge.held_out[:, 0]
            self.theta_ = best_bin_ratio(scores, hidden, self._shift[codes[~hidden]])
            strange = np.flatnonzero(hidden)[np.argsort(scores[hidden], kind="stable")]
            weights = np.where(hidden, 0, self.theta_ * self._shift[codes])
            weights[strange[: max(1, round((1 - self.theta_) * len(strange)))]] = 1 / len(strange)
            ridge = Ridge(X, codes, targets, weights, rng, ridge.setting if done else None)
        self.discriminator_, self.class_shares_ = ridge, self.theta_ * mix
        self.calibration_ = LogisticRegression(C=100).fit(
            ridge.held_out, ~hidden, sample_weight=weights * np.count_nonzero(weights)
        )

    def _known_mix(self, unlabelled: Rows, codes: np.ndarray) -> np.ndarray:
        own = self.classifier_.probabilities(self.classifier_.ridge.held_out)
        others, shares = self.classifier_(unlabelled), []
        for code in range(own.shape[1]):
            scores = np.append(others[:, code], own[codes == code, code])
            shares.append(best_bin_ratio(scores, np.arange(len(scores)) < len(others)))
        return np.array(shares) / sum(shares)

    def _scores(self, X: Rows) -> np.ndarray:
        new, known = self.calibration_.predict_proba(self.discriminator_(X)).T
        classes = self.classifier_(X) * self._shift
        return np.column_stack([classes * (known / classes.sum(axis=1))[:, None], new])
