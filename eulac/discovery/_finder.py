"""The estimator."""

from dataclasses import replace
from numbers import Integral
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from sklearn.cluster import AgglomerativeClustering, KMeans
from sklearn.metrics import pairwise_distances_argmin
from sklearn.utils.validation import check_is_fitted

from .._core.constraints import Interval, StrOptions
from .._core.contract import AugmentedClassifier
from .._core.rows import Rows, subsample
from .._refined import RefinedEULAC
from ._description import Group, as_numbers, contrasts, telling_words
from ._numbering import KNOWN, SCATTERED, largest_first
from ._space import centres, learned_space, project
from ._suggestion import labelling_order, typical_first

TYPICAL_ROWS = 5


class NewClassFinder(AugmentedClassifier):
    """Name the known classes, and sort the new rows into groups."""

    _parameter_constraints: ClassVar[dict] = {
        "n_new": [StrOptions({"auto"}), Interval(Integral, 0, None, closed="left")],
    }
    _dense: ClassVar[bool] = False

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
    ):
        self.n_new = n_new
        self.random_state = random_state
        self.theta = theta
        self.prior_shift = prior_shift
        self.drift = drift
        self.unlabelled = unlabelled
        self.augmented_label = augmented_label
        self.verbose = verbose

    def _fit(self, X: Rows, codes: np.ndarray, rng: np.random.Generator) -> None:
        hidden = np.flatnonzero(codes < 0)
        self._fit_estimator(X, codes, rng)
        sample = subsample(codes, 5000, rng)
        self._view = learned_space(X[sample], codes[sample], int(rng.integers(2**31)))
        Z, novelty = project(self._view, X), self.estimator_.novelty_score(X[hidden])
        new = hidden[novelty > 0]
        self.labels_ = np.full(len(codes), KNOWN)
        self.labels_[new] = SCATTERED
        if len(new) >= max(10, 0 if self.n_new == "auto" else int(self.n_new)) and self.n_new:
            known = centres(Z, codes, codes.max() + 1)
            radius = np.sqrt(((Z - known[codes])[codes >= 0] ** 2).sum(axis=1).mean())
            some = rng.permutation(new)[:3000]
            count = self.n_new
            if count == "auto":
                found = AgglomerativeClustering(
                    None, linkage="average", distance_threshold=1.6 * radius
                ).fit_predict(Z[some])
                count = int(np.sum(np.bincount(found) >= 10))
            if count:
                self.labels_[new] = KMeans(count, n_init=3, random_state=0).fit_predict(Z[new])
        self.labels_ = largest_first(self.labels_)
        self.n_new_ = int(self.labels_.max(initial=-1)) + 1
        self._centres = centres(Z, self.labels_, self.n_new_)
        self._describe_fit(X, Z, codes)
        self._order = hidden[labelling_order(Z[hidden], self.labels_[hidden], novelty, rng)]

    def _fit_estimator(self, X: Rows, codes: np.ndarray, rng: np.random.Generator) -> None:
        shared = RefinedEULAC().get_params().keys() & self.get_params(deep=False).keys()
        params = {name: getattr(self, name) for name in shared}
        params["random_state"] = int(rng.integers(2**31))
        y = self.classes_.astype(object)[codes]
        y[codes < 0] = self.unlabelled
        self.estimator_ = RefinedEULAC(**params).fit(X, y)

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
        names = getattr(self, "feature_names_in_", [f"x{at}" for at in range(X.shape[1])])
        self.groups_ = self._with_columns(groups, X, names)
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
        return self.estimator_.theta_interval_

    @property
    def drift_detected_(self) -> bool:
        return getattr(self.estimator_, "drift_detected_", False)

    @property
    def drift_(self) -> Any:
        return getattr(self.estimator_, "drift_", None)

    @property
    def scattered_(self) -> np.ndarray:
        return np.flatnonzero(self.labels_ == SCATTERED)

    def _space(self, X: Any) -> np.ndarray:
        return project(self._view, self._rows(X))

    def _scores(self, X: Rows) -> np.ndarray:
        scores = self.estimator_.decision_function(X)
        scores[:, -1] = scores[:, :-1].max(axis=1) + self.estimator_.novelty_score(X)
        return scores

    def predict_group(self, X: Any) -> np.ndarray:
        """0, 1, … for a group's rows, -1 for a known class's, and -2 for scattered new rows."""
        new, Z = self.novelty_score(X) > 0, self._space(X)
        groups = pairwise_distances_argmin(Z, self._centres) if self.n_new_ else SCATTERED
        return np.where(new, groups, KNOWN)

    def describe(self, table: Any = None, texts: Any = None) -> list[Group]:
        """``groups_``, told by the columns or the texts from which the fitted X was made.

        Parameters
        ----------
        table : DataFrame, optional
            One row for each row of the fitted X. It may hold gaps and categories.
        texts : sequence of str, optional
            One text for each row of the fitted X. Without a table, the groups get no columns.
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

        Each group's most central row comes first. Further rows cover each group's variety, and a
        few are scattered rows. When the new rows run out, the most doubtful known ones follow.
        """
        check_is_fitted(self)
        if not isinstance(n, Integral) or n < 0:
            raise ValueError(f"n must be a whole number of rows, 0 or more; got {n!r}.")
        return self._order[:n].copy()
