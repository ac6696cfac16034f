"""The estimator."""

from collections.abc import Sequence
from dataclasses import replace
from numbers import Integral
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from sklearn.utils import Bunch
from sklearn.utils.validation import check_is_fitted

from .._core.columns import column_names
from .._core.constraints import Interval, StrOptions
from .._core.contract import AugmentedClassifier, novelty
from .._core.rows import BLOCK_ROWS, Rows, block_slices
from .._detect import DEFAULTS
from .._drift.columns import blanked
from ._description import Group, as_numbers, contrasts, telling_words
from ._grouping import find_groups
from ._numbering import KNOWN, SCATTERED, largest_first
from ._prior import clustering_prior, fitted_classifier, graph_rows
from ._soundness import share_apart
from ._space import centres, impurity, learned_space
from ._suggestion import labelling_order, typical_first
from ._vote import Voters

TYPICAL_ROWS, FOCUSED_ROUNDS = 5, 2
FAR_NOVELTY = 5.0
MOST_SCORES = 2**23


class NewClassFinder(AugmentedClassifier):
    """Name the known classes, and sort the new rows into groups.

    ``RefinedEULAC`` first says which rows seem new. A search for communities in a graph of
    neighbours then sorts all rows, with the labelled ones held in their classes. How coarse it is
    is learned from the known classes. Among embeddings and clean clusters, the communities also say
    which rows are new, unless classes have moved or ``theta`` is given.

    Parameters
    ----------
    n_new : "auto" or int, default="auto"
        The number of new classes. "auto" finds it, and may find 0. A given number is not tested,
        and is missed only where too few rows are new.
    random_state : int, optional
        Seeds every random choice.
    theta : "auto", float, mapping from class to share, or estimator, default="auto"
        As for ``RefinedEULAC``.
    prior_shift : bool, default=False
        As for ``RefinedEULAC``.
    drift : "auto" or bool, default="auto"
        As for ``RefinedEULAC``.
    unlabelled : label, default=-1
        The marker of a hidden label in y.
    augmented_label : label, default=-1
        The answer for a new class.
    verbose : bool, default=False
        Show progress while streaming.
    without : sequence of str, default=()
        Parts to switch off in an ablation, such as "forest". The error for an unknown name lists
        them all.

    Attributes
    ----------
    n_new_ : int
        The number of groups.
    groups_ : list of Group
        Their descriptions, the largest first.
    labels_ : array of shape (rows,)
        ``predict_group`` of the fitted X's unlabelled rows, and -1 for its labelled ones.
    scattered_ : array
        The numbers of the new rows that are in no group.
    new_share_ : float
        The share of the unlabelled rows that are in a group or scattered.
    estimator_ : RefinedEULAC
        The fitted classifier.
    theta_, theta_interval_, detection_limit_, doubts_, repeats_, detector_, drift_detected_, drift_
        Those of ``estimator_``. Under slight drift, groups that stand apart narrow the interval.

    Examples
    --------
    >>> from sklearn.datasets import make_blobs
    >>> X, y = make_blobs(800, centers=[[0, 0], [9, 0], [0, 9], [9, 9]], random_state=0)
    >>> y[(y >= 2) | (np.arange(800) >= 400)] = -1
    >>> finder = NewClassFinder(random_state=0).fit(X, y)
    >>> finder.n_new_, finder.predict([[0, 0], [9, 0], [0, 9]]).tolist()
    (2, [0, 1, -1])
    """

    _parameter_constraints: ClassVar[dict] = {
        "n_new": [StrOptions({"auto"}), Interval(Integral, 0, None, closed="left")],
    }
    _dense: ClassVar[bool] = False
    _voters: Voters
    _least_new: float | None

    def __init__(
        self,
        n_new: int | str = "auto",
        random_state: Any = None,
        *,
        theta: Any = "auto",
        prior_shift: bool = False,
        drift: bool | str = "auto",
        unlabelled: Any = -1,
        augmented_label: Any = -1,
        verbose: bool = False,
        without: Sequence[str] = (),
    ):
        self.n_new = n_new
        self.random_state = random_state
        self.theta = theta
        self.prior_shift = prior_shift
        self.drift = drift
        self.unlabelled = unlabelled
        self.augmented_label = augmented_label
        self.verbose = verbose
        self.without = without

    def _fit(self, X: Rows, codes: np.ndarray, rng: np.random.Generator) -> None:
        known, hidden = len(self.classes_) - 1, np.flatnonzero(codes < 0)
        wanted = None if isinstance(self.n_new, str) else int(self.n_new)
        if wanted is not None and wanted > len(hidden):
            raise ValueError(
                f"n_new is {wanted}, but there are only {len(hidden)} unlabelled rows."
            )
        self.estimator_ = fitted_classifier(self, X, codes, rng)
        self._fit_voters(X, codes, wanted, rng)
        self.labels_ = np.full(len(codes), KNOWN)
        self.labels_[hidden], _, margins = self._answers(X, hidden)
        found, self.labels_ = self.labels_, largest_first(self.labels_)
        self._voters = self._voters.renumbered(found, self.labels_, known)
        self.n_new_ = int(self.labels_.max(initial=KNOWN)) + 1
        Z = self._place(self._zero_ignored_columns(X))
        self._describe_fit(X, Z, codes)
        self._order = labelling_order(Z, hidden, self.labels_[hidden], margins, rng)

    def _fit_voters(
        self, X: Rows, codes: np.ndarray, wanted: int | None, rng: np.random.Generator
    ) -> None:
        settings = DEFAULTS.without(self.without)
        sample = graph_rows(codes, self.repeats_, rng)
        rows = self._zero_ignored_columns(X[sample])
        # The graph knows neither of drift nor of a given share, so it then only sorts new rows.
        binding = bool(self.drift_.moved) or not (
            isinstance(self.theta, str) and self.theta == "auto"
        )
        prior = clustering_prior(self.estimator_, codes, sample, binding, settings)
        self._place = first = learned_space(rows, prior.codes, rng)
        # Communities know better what is new only among embeddings and clean clusters.
        Z = first(rows)
        clean = first.spherical or impurity(Z, prior.codes, rng) <= settings.max_impurity
        self._classifier_decides = binding or not clean
        parts = find_groups(Z, prior, wanted, settings, rng)
        for _ in range(FOCUSED_ROUNDS if settings.uses("focus") and first.can_focus(parts) else 0):
            self._place = first.focused(rows, parts)
            parts = find_groups(self._place(rows), prior, wanted, settings, rng)
        Z = self._place(rows)
        # Slight drift blurs the classes' edges, but does not make a group that stands apart.
        self._least_new = share_apart(Z, parts, prior, settings) if self.drift_.slight else None
        self._voters = Voters.chosen(Z, parts, len(prior.expected_sizes), rng)

    def _describe_fit(self, X: Rows, Z: np.ndarray, codes: np.ndarray) -> None:
        known, unlabelled = len(self.classes_) - 1, int(np.sum(codes < 0))
        self._parts = parts = np.where(self.labels_ >= 0, known + self.labels_, codes)
        middles = centres(Z, parts, known + self.n_new_)
        squares = ((Z - middles[parts]) ** 2).sum(axis=1, dtype=float)
        usual = squares[codes >= 0].sum() / max(1, len(codes) - unlabelled - known)
        groups = []
        for number, middle in enumerate(middles[known:]):
            rows = np.flatnonzero(self.labels_ == number)
            nearest = ((middles[:known] - middle) ** 2).sum(axis=1).argmin()
            spread = np.sqrt(squares[rows].sum() / max(1, len(rows) - 1) / (usual or 1))
            typical = tuple(rows[typical_first(Z[rows])[:TYPICAL_ROWS]].tolist())
            name = self.classes_.tolist()[nearest]
            groups.append(
                Group(number, len(rows), len(rows) / unlabelled, typical, name, float(spread))
            )
        names = getattr(self, "feature_names_in_", [f"x{at}" for at in column_names(self)])
        self.groups_ = self._with_columns(groups, self._zero_ignored_columns(X), names)
        self.new_share_ = int(np.sum(self.labels_ != KNOWN)) / unlabelled

    def _with_columns(self, groups: list[Group], X: Rows, names: Any) -> list[Group]:
        known = self.classes_[:-1].tolist()
        nearest = [known.index(group.nearest_class) for group in groups]
        found = contrasts(X, names, self._parts, len(known), nearest)
        return [replace(group, columns=own) for group, own in zip(groups, found, strict=True)]

    @property
    def theta_(self) -> float:
        return self.estimator_.theta_

    @property
    def theta_interval_(self) -> tuple[float, float]:
        low, high = self.estimator_.theta_interval_
        if self._least_new and low < high:
            high = max(self.theta_, min(high, 1 - self._least_new))
        return low, high

    @property
    def detection_limit_(self) -> float | None:
        return self.estimator_.detection_limit_

    @property
    def doubts_(self) -> list[tuple[str, str]]:
        return self.estimator_.doubts_

    @property
    def repeats_(self) -> list[np.ndarray]:
        return self.estimator_.repeats_

    @property
    def detector_(self) -> Bunch:
        return self.estimator_.detector_

    @property
    def drift_detected_(self) -> bool:
        return self.estimator_.drift_detected_

    @property
    def drift_(self) -> Bunch:
        found = Bunch(**self.estimator_.drift_)
        names = np.asarray(column_names(self))
        for key in ("columns", "separating"):
            found[key] = names[found[key]].tolist()
        return found

    @property
    def scattered_(self) -> np.ndarray:
        return np.flatnonzero(self.labels_ == SCATTERED)

    def _zero_ignored_columns(self, X: Rows) -> Rows:
        """Without the columns that only tell the labelled rows from the unlabelled ones."""
        return blanked(X, self.estimator_._ignored)

    def _space(self, X: Any) -> np.ndarray:
        return self._place(self._zero_ignored_columns(self._rows(X)))

    def _judged(self, X: Rows) -> tuple[np.ndarray, np.ndarray]:
        """For a block of rows, the scores and the group that each would join if it were new."""
        scores, remoteness = self.estimator_._evaluate(X)
        shares, groups = self._voters.vote(
            self._place(self._zero_ignored_columns(X)), len(self.classes_) - 1
        )
        if not self._classifier_decides:
            scores = shares + DEFAULTS.classifier_weight * scores
        far = remoteness > 1
        scores[far, -1] = scores[far, :-1].max(axis=1) + FAR_NOVELTY + np.log(remoteness[far])
        return scores, groups

    def _scores(self, X: Rows) -> np.ndarray:
        return np.vstack([self._judged(X[rows])[0] for rows in self._blocks(X.shape[0])])

    def _blocks(self, rows: int) -> list[slice]:
        return block_slices(rows, max(BLOCK_ROWS, MOST_SCORES // (len(self.classes_) + 500)))

    def _answers(self, X: Rows, rows: np.ndarray | None = None) -> tuple[np.ndarray, ...]:
        """The group, the best known class's position and the novelty, in one pass over X."""

        def answer(block: slice) -> tuple[np.ndarray, ...]:
            scores, groups = self._judged(X[block if rows is None else rows[block]])
            margins = novelty(scores)
            return np.where(margins > 0, groups, KNOWN), scores[:, :-1].argmax(axis=1), margins

        blocks = self._blocks(X.shape[0] if rows is None else len(rows))
        return tuple(map(np.concatenate, zip(*map(answer, blocks), strict=True)))

    def predict(self, X: Any) -> np.ndarray:
        """A known label, or ``augmented_label``, for each row.

        Parameters
        ----------
        X : array, sparse matrix or DataFrame
            Rows with the columns of the fit.

        Returns
        -------
        array of shape (rows,)
        """
        groups, best, _ = self._answers(self._rows(X))
        return self.classes_[np.where(groups == KNOWN, best, -1)]

    def novelty_score(self, X: Any) -> np.ndarray:
        """Larger means more likely augmented; positive where ``predict`` says so.

        Parameters
        ----------
        X : array, sparse matrix or DataFrame
            Rows with the columns of the fit.

        Returns
        -------
        array of shape (rows,)
        """
        return self._answers(self._rows(X))[2]

    def predict_group(self, X: Any) -> np.ndarray:
        """0, 1, … for a group's rows, -1 for a known class's, and -2 for scattered new rows.

        Parameters
        ----------
        X : array, sparse matrix or DataFrame
            Rows with the columns of the fit.

        Returns
        -------
        array of shape (rows,)
        """
        return self._answers(self._rows(X))[0]

    def describe(self, table: Any = None, texts: Any = None) -> list[Group]:
        """``groups_``, told by the columns or the texts from which the fitted X was made.

        Parameters
        ----------
        table : DataFrame, optional
            One row for each row of the fitted X. It may hold gaps and categories.
        texts : sequence of str, optional
            One text for each row of the fitted X. Without a table, the groups get no columns.

        Returns
        -------
        list of Group
            In the order of ``groups_``.
        """
        check_is_fitted(self)
        for name, given in (("table", table), ("texts", texts)):
            if given is not None and len(given) != len(self.labels_):
                raise ValueError(
                    f"{name} has {len(given)} rows, but the fitted X had {len(self.labels_)}. "
                    "Pass the labelled and the unlabelled rows, in the order of the fit."
                )
        groups = list(self.groups_)
        if texts is not None:
            words = telling_words(texts, self.labels_, self.n_new_)
            groups = [
                replace(group, columns=(), words=own)
                for group, own in zip(groups, words, strict=True)
            ]
        if table is not None:
            groups = self._with_columns(groups, *as_numbers(pd.DataFrame(table)))
        return groups

    def suggest(self, n: int) -> np.ndarray:
        """The numbers in the fitted X of the ``n`` unlabelled rows most worth labelling.

        Each group's most central row comes first. Further rows cover each group's variety. A few
        are scattered rows, and up to six are rows called known among which a new class may hide.
        When the new rows run out, the most doubtful known ones follow.

        Parameters
        ----------
        n : int
            How many rows.

        Returns
        -------
        array of at most n row numbers
        """
        check_is_fitted(self)
        if not isinstance(n, Integral) or n < 0:
            raise ValueError(f"n must be a whole number of rows, 0 or more; got {n!r}.")
        return self._order[:n].copy()
