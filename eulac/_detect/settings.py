"""The settings of the code that decides what is new. One set of defaults serves all data.

They were chosen on the tasks of ``development/``, whose ``ablation.py`` weighs each part.
"""

from collections.abc import Iterable, Mapping
from typing import NamedTuple, Self

from .._kernels.ridge import Kernel

# The parts that ``without`` can switch off.
PARTS = {
    "copies": "a burst of equal rows counts once as evidence",
    "forest": "the forest's features, beside the kernels'",
    "shares_test": "no alarm where other shares of the known classes explain the batch",
    "visibility": "the interval's upper end allows for a class that overlaps the known ones",
    "gap": "a cluster beyond every labelled row needs less proof",
    "rare_prior": "a prior that keeps a handful of new rows in play",
    "tail": "the labelled rows' tail is drawn out beyond the last of them",
    "clearance": "while nothing is proven, only a row far above the usual novelty is new",
    "collapse_check": "drift is tried where θ falls far below the rows among labelled ones",
    "fringe_check": "drift is tried where the suspects lie around the known classes",
    "all_new_check": "drift is tried where almost every row looks new",
    "second_start": "under long drift, aligning also starts from equal means and spreads",
    "self_training": "the rounds after the first",
    "soft_labels": "pseudo-labels are soft until the last round",
    "learned_metric": "views in a learned metric",
    "several_views": "views beside the plain one",
    "focus": "the finder weighs an embedding's directions by the groups that it has found",
    "split": "the finder searches small groups at their own scale",
    "valleys": "the finder joins groups that no valley in the density parts",
    "thin": "the finder drops groups whose rows are far apart",
    "called_new": "a group needs no proof of its own if the classifier calls its rows new",
    "lenience": "the more rows stand in proven groups, the less proof one more group needs",
}


class Trust(NamedTuple):
    """How self-training weighs a detector's log odds. Kernels follow a forest's poorly."""

    anchor: float  # beside later scores, in choosing labels
    carried: float  # in the novelty, as the trees carry them to any row
    clearance: float  # while nothing is proven, a new row's least novelty over a typical one


class Settings(NamedTuple):
    off: frozenset[str] = frozenset()

    # Sizes
    pilot_rows: int = 3000  # on which a streamed fit chooses its view; exact fits are cubic
    graph_rows: int = 20_000  # on which it finds the new classes; the graph is quadratic
    forest_rows: int = 6000  # on which the trees grow
    moved_rows: int = 4500  # of a fit under drift, which is cubic in them

    # Novelty features
    teacher: Kernel = Kernel(2, 0.05)  # sees the labelled rows alone
    scout: Kernel = Kernel(3, 1)  # sees the unlabelled rows too, as noisy targets of 0
    walk_meetings: tuple[int, int] = (2, 10)  # labelled rows that two walks would meet at random
    tree_pairs: int = 20  # of each kind; a pair splits the rows between its two trees
    leaf_rows: int = 5
    wide_columns: int = 100  # with more, trees must first tell the known classes apart
    forest_error_ratio: float = 1.5  # their error over the teacher's, at most

    # The mixture. Weights are per standard deviation of the labelled rows' features.
    kernel_weights: tuple[float, ...] = (1.15, 0.7, 0.3, 0.2, 0.35, 1.3)
    forest_weights: tuple[float, ...] = (2.0, 1.3)
    weights_with_forest: float = 0.55  # a factor on all weights, where both detectors speak
    faint_kernels: float = 0.1  # a factor on the kernels' weights, where the forest leads
    min_forest_gain: float = 0.1  # of the kernels' gain, where those alone have proof
    clean_visibility: float = 0.9  # and where the known classes are this distinct
    slope_spread: float = 0.2  # the prior on the log of the weights' common factor
    weight_spread: float = 0.5  # on the log of each one's own factor
    class_spread: float = 1.5  # on the log of a class's own ratio of unlabelled rows
    dependence: float = 1.3  # neighbours share features, so errors are this much larger
    significant_gain: float = 3.5  # in log likelihood; with nothing new, 97% of fits gain less
    sure_gain: float = 7.0
    gain_if_apart: float = 2.3  # a cluster beyond a gap was not picked by the counts
    shift_chance: float = 0.01  # below this p-value, each class gets its own ratio
    growth_penalty: float = 2.5  # in log likelihood, for each e-fold growth of a class
    growth_relief: float = 1.5  # the penalty is divided by 1 + this × (labelled suspects)²
    min_placed: float = 0.6  # of the suspects lie in the classes that grew, if that is to settle it

    # The interval
    visible_specificity: float = 0.98  # a row is visible above this share of the other classes'
    lone_visibility: float = 0.6  # where one known class leaves nothing to learn it from
    unseen_rows: float = 3.0  # a part that the labelled rows would meet this rarely may be either
    doubt_allowance: float = 0.5  # times the mean of p(1 - p), for the rows that may be either
    learning_allowance: float = 0.8  # over √rows: a small class teaches the features little

    # Drift
    align_rounds: int = 3  # more let early mistakes confirm themselves
    align_caution: float = 1.5  # log odds, as a new row among those that align does harm
    align_sharpness: float = 8.0
    max_column_gain: float = 3.0
    min_column_gain: float = 0.25  # a smaller one has laid all classes on one cluster
    anchor_share: float = 0.2  # of both samples at one value, which keeps a column in place
    namer: Kernel = Kernel(0.5, 0.03, laplace=True)  # heavy tails reach rows that have moved
    new_lean: float = 0.6  # log odds: F1 peaks where a row's chance is about half the F1
    doubt_band: float = 2.0  # log odds either side of the cut, where a row may be either
    new_styles: float = 0.02  # of the rows may look surely new, and be known ones in another style
    # Logs of the drift over the gap between classes. Within one gap, the assumption holds.
    one_gap: float = -0.05
    nearly_one_gap: float = -0.2
    min_alignment_gain: float = 0.12  # unrelated rows gain less
    min_second_start_gain: float = 0.03
    min_second_start_share: float = 0.55  # of the rows, to overrule "all are new"
    far_drift_threshold: float = 0.85  # the log of the drift over the rows' spacing
    far_drift_classes: float = 0.6  # the share of the classes that such rows must fall into
    min_known_rows: int = 10  # fewer, in a batch that is mostly new, cannot show that nothing moved
    mostly_new: float = 0.85
    slight_drift: float = 0.2  # the log of the drift over the rows' spacing, at most
    collapse_ratio: float = 0.65  # θ over the rough θ; overlapping new classes give 0.65 to 1
    fringe_odds: float = 0.3  # of known rows' odds of a labelled neighbour; new classes have less
    fringe_thinning: float = -1.0  # the z of the test for drift, which a fringe lowers a little

    # Self-training. Two widths serve compact and diffuse classes; heavy tails suit tables.
    wide: Kernel = Kernel(3, 0.1)
    narrow: Kernel = Kernel(9, 0.2)
    broad: Kernel = Kernel(1.5, 0.15)
    weighted: Kernel = Kernel(0.5, 0.02, laplace=True)
    learned: tuple[Kernel, ...] = (Kernel(1, 0.02, laplace=True), Kernel(6, 0.1))
    moved: Kernel = Kernel(2, 0.05, laplace=True)
    least_weight: float = 0.02  # a lighter member costs time in prediction and changes nothing
    rounds: int = 3  # more let wrong labels confirm themselves
    moved_rounds: int = 6
    namer_weight: float = 0.4  # which the first names keep in those rounds
    sharpness: float = 7.0  # of the soft labels, which keep early mistakes from setting
    small_class_power: float = 0.1  # a class of a few rows is outvoted unless lifted a little
    odds_weight: float = 0.07  # of the detector's log odds in the last target
    unproven_share: float = 0.008  # called new at most, with no gain at all
    unproven_gain: float = 2.5  # for which that share grows e-fold
    trust: Mapping[str, Trust] = {
        "kernels": Trust(0.04, 0.0, 1.85),
        "kernels and forest": Trust(0.15, 0.1, 2.5),
        "forest": Trust(0.8, 0.8, 7.0),
    }

    # Groups
    min_group_rows: int = 8
    min_cohesion: float = 0.4  # of a group's closest neighbours lie in it
    group_chance: float = 1e-5  # that a piece of a known class holds so few labelled rows
    apart_chance: float = 0.01  # the same, under drift, for a group that stands apart
    called_new_share: float = 0.8  # of its rows
    known_class_penalty: float = 0.2  # in links, for each unit of novelty
    ample_labels: int = 60  # with fewer in a class, the graph judges better than the classifier
    max_leak: float = 0.05  # of a group's neighbours are known rows, if it is to stand apart
    max_impurity: float = 0.02  # of the known classes, if communities are to say what is new
    classifier_weight: float = 0.3  # beside the neighbours' vote, whose shares sum to 1

    def uses(self, part: str) -> bool:
        assert part in PARTS
        return part not in self.off

    def without(self, parts: Iterable[str]) -> Self:
        if unknown := [part for part in parts if part not in PARTS]:
            raise ValueError(f"without names {unknown[0]!r}; the parts are {', '.join(PARTS)}.")
        return self._replace(off=self.off | set(parts))


DEFAULTS = Settings()
