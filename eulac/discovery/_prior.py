"""What the labels and Refined EULAC say of the rows, before they are grouped."""

from dataclasses import dataclass

import numpy as np

from .._core.contract import AugmentedClassifier
from .._core.reuse import shared
from .._core.rows import Rows, subsample
from .._detect import Settings
from .._detect.copies import without_bursts
from .._refined import RefinedEULAC

USUAL_ROWS, MOST_ROWS, ROWS_PER_CLASS = 20_000, 50_000, 50
REFUSAL = 1e3


@dataclass(frozen=True)
class ClusteringPrior:
    """What is known of the rows before they are grouped."""

    codes: np.ndarray  # the labels; -1 where hidden
    pins: np.ndarray  # the labels, and any verdicts that are not open to doubt
    new: np.ndarray  # the classifier calls the row new
    penalty: np.ndarray  # what it costs to put the row in a known class
    expected_sizes: np.ndarray  # each known class's expected number of rows
    binding: bool  # the graph cannot overrule the classifier

    @property
    def class_volume(self) -> float:
        """The expected number of rows in a labelled row's class."""
        return float(self.expected_sizes[self.codes[self.codes >= 0]].mean())


def fitted_classifier(
    owner: AugmentedClassifier, X: Rows, codes: np.ndarray, rng: np.random.Generator
) -> RefinedEULAC:
    """Refined EULAC with those of its parameters that the owner has too."""
    own = owner.get_params(deep=False) | {"random_state": int(rng.integers(2**31))}
    params = {name: own.get(name, usual) for name, usual in RefinedEULAC().get_params().items()}
    y = owner.classes_.astype(object)[codes]
    y[codes < 0] = owner.unlabelled
    return _fitted(RefinedEULAC(**params), X, y)


@shared
def _fitted(classifier: RefinedEULAC, X: Rows, y: np.ndarray) -> RefinedEULAC:
    return classifier.fit(X, y)


def graph_rows(
    codes: np.ndarray, repeats: list[np.ndarray], rng: np.random.Generator
) -> np.ndarray:
    most = np.clip(ROWS_PER_CLASS * (codes.max() + 1), USUAL_ROWS, MOST_ROWS)
    kept = without_bursts(len(codes), repeats)
    return kept[subsample(codes[kept], int(most), rng)]


def clustering_prior(
    classifier: RefinedEULAC, codes: np.ndarray, rows: np.ndarray, binding: bool, settings: Settings
) -> ClusteringPrior:
    """On the given rows. If it is ``binding``, the graph cannot overrule the classifier."""
    codes, verdicts = codes[rows], classifier.held_out_codes_[rows]
    counts, new = np.bincount(codes[codes >= 0]), (codes < 0) & (verdicts < 0)
    expected_sizes = counts + classifier.class_shares_ * np.sum(codes < 0)
    if binding:
        pins = np.where(codes < 0, verdicts, codes)
        return ClusteringPrior(codes, pins, new, REFUSAL * new, expected_sizes, binding)
    trust = min(1, counts.mean() / settings.ample_labels) ** 2
    penalty = settings.known_class_penalty * trust * classifier.held_out_novelty_[rows].clip(-2, 2)
    return ClusteringPrior(codes, codes, new, penalty.astype(float), expected_sizes, binding)
