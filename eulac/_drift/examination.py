"""The verdict of the test, and its wording."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import stats

from .._core.columns import column_names
from .._core.exceptions import AssumptionWarning
from .._core.rows import Rows
from .columns import blanked, separating_columns
from .mixing import Mixing
from .sample import as_floats, compressed, drawn, leading_directions, scales, without_copies

MOST_ROWS, MOST_DIMENSIONS = 2400, 48
LEAST_ROWS = 10  # of each kind
# Pairs of an odds ratio and its z, below both of which the classes have moved. Significance is
# not enough, as new classes that overlap known ones thin the odds a little too.
THINNING = ((0.52, -2.5), (0.3, -1.6))
LEAST_MIXING = 0.025  # of the unlabelled rows that would lie among the labelled if all were known
LEAST_SHIFT = 0.1  # of the classes' shares, as a total variation
CHANCE = 0.01


@dataclass
class Examination:
    separating: np.ndarray  # columns, which the rest leaves out
    apart: bool  # almost no unlabelled row lies among labelled ones
    thinned: bool  # within the classes, labelled rows lie where unlabelled ones do not
    shifted: bool  # the classes' shares differ
    empty: np.ndarray  # classes whose place has almost no unlabelled row: moved away, or gone
    mixing: Mixing
    sample: np.ndarray  # the rows examined
    rows: Rows  # the same, compressed

    @property
    def moved(self) -> bool:
        return self.apart or self.thinned

    @property
    def detected(self) -> bool:
        return self.moved or self.shifted or bool(len(self.empty) or len(self.separating))

    def rough_theta(self, codes: np.ndarray) -> float:
        """θ as the classes' cores give it. It runs high where new classes overlap them."""
        own, others = self.mixing.core.sum(axis=1)
        hidden = codes[self.sample] < 0
        return float(others / max(own, 1) * np.sum(~hidden) / max(hidden.sum(), 1))

    def explain(self, classes: np.ndarray, names: Sequence[str] | None = None) -> str:
        """What was found, in sentences."""
        told = []
        if len(self.separating):
            columns = (
                self.separating.tolist() if names is None else [names[at] for at in self.separating]
            )
            told.append(f"Column {listed(columns)} alone tells labelled from unlabelled rows.")
        if self.apart:
            told.append(
                "Almost no unlabelled row resembles a labelled one: check that both have the same "
                "columns, units and preprocessing."
            )
        elif self.thinned or len(self.empty):
            worst = self.empty if len(self.empty) else self.mixing.class_thinning().argsort()[:1]
            told.append(
                f"Some labelled rows, mostly of class {listed(classes[worst].tolist())}, lie where "
                "no unlabelled row does: the known classes seem to have changed."
            )
        elif self.shifted:
            told.append("The known classes' shares differ between labelled and unlabelled rows.")
        return " ".join(told)


def examine(X: Rows, codes: np.ndarray, rng: np.random.Generator | None = None) -> Examination:
    """Test for drift on a bounded sample. ``codes`` are 0..K-1, or -1 for an unlabelled row."""
    rng = rng or np.random.default_rng(0)
    sample = drawn(codes, MOST_ROWS, rng)
    rows = as_floats(X[sample])
    separating = separating_columns(rows, codes[sample])
    rows = blanked(rows, separating.tolist())
    distinct = without_copies(rows, codes[sample])
    sample, rows = sample[distinct], rows[distinct]
    rows, codes = compressed(rows, *scales(rows)), codes[sample]
    mixing = Mixing.measure(rows @ leading_directions(rows, MOST_DIMENSIONS), codes, rng)
    if min(np.sum(codes < 0), np.sum(codes >= 0)) < LEAST_ROWS:
        return Examination(separating, False, False, False, np.empty(0, int), mixing, sample, rows)

    odds, z = mixing.thinning()
    thinned = any(odds < most_odds and z < most_z for most_odds, most_z in THINNING)
    own, others = mixing.core
    if_all_known = own.sum() * np.sum(codes < 0) / np.sum(codes >= 0)
    apart = bool(if_all_known >= 8 and others.sum() <= max(1, LEAST_MIXING * if_all_known))
    share = _usual_share(own, others, float(np.mean(codes < 0)))
    unlikely = stats.binom.cdf(others, own + others, share) * len(own) < CHANCE**2
    empty = np.flatnonzero(unlikely & (others * (1 - share) < 0.15 * own * share))
    shifted = shares_differ(mixing.core)
    return Examination(separating, apart, thinned, shifted, empty, mixing, sample, rows)


def _usual_share(own: np.ndarray, others: np.ndarray, if_all_known: float) -> float:
    """The unlabelled rows' share of the core of a class that lies in place.

    The pooled share is too low where most classes have left, so the cores that hold the unlabelled
    rows count too. A class that has grown must not make the others look empty, hence the cap.
    """
    pooled = others.sum() / max(1, own.sum() + others.sum())
    met = np.repeat(others / np.maximum(own + others, 1), others.astype(int))
    return float(max(pooled, min(np.median(met), if_all_known)) if len(met) else 0)


def shares_differ(counts: np.ndarray) -> bool:
    counts = counts[:, counts.any(axis=0)]
    if counts.shape[1] < 2 or not counts.any(axis=1).all():
        return False
    shift = abs(np.subtract(*(counts / counts.sum(axis=1, keepdims=True)))).sum() / 2
    # Rows that count each other as neighbours say less than independent ones would.
    return bool(shift > LEAST_SHIFT and stats.chi2_contingency(counts / 1.5).pvalue < CHANCE)


def warn_of_drift(estimator: Any, X: Rows, codes: np.ndarray, allows_shift: bool) -> None:
    """For an estimator that assumes that there is none."""
    found = examine(X, codes)
    if found.moved or len(found.separating) or (found.detected and not allows_shift):
        told = found.explain(estimator.classes_, column_names(estimator).tolist())
        warnings.warn(
            f"{told} This fit assumes that nothing has drifted, so θ and the predictions may be "
            'wrong. RefinedEULAC(drift="auto") allows for drift.',
            AssumptionWarning,
            stacklevel=4,
        )


def listed(names: Sequence[Any], most: int = 5) -> str:
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(map(repr, names[:most])) + more
