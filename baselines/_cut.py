"""Methods that rank rows by strangeness and reject those beyond one cut."""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np

from eulac.toolkit import AugmentedClassifier, Rows, known_shares, unbiased_error

Judgement = tuple[np.ndarray, np.ndarray]  # each row's best known class, and its strangeness


class CutClassifier(AugmentedClassifier):
    """Cuts so as to accept θ of the unlabelled rows or, with ``quantile``, that of the labelled."""

    theta: Any
    quantile: float | None
    _dense: ClassVar[bool] = False

    @property
    def _uses_unlabelled(self) -> bool:  # type: ignore[override]
        return self.quantile is None

    def _judge(self, X: Rows) -> tuple[np.ndarray, np.ndarray]:
        """A score per known class, and the strangeness."""
        raise NotImplementedError

    def _choose(
        self,
        candidates: Mapping[Any, Judgement],
        X: Rows,
        codes: np.ndarray,
        rng: np.random.Generator,
    ) -> Any:
        """The setting with the least estimated error, given its out-of-sample judgement of X.

        That is the unbiased error rate, or the labelled rows' where there are no others.
        """
        if self.quantile is not None:
            setting = min(candidates, key=lambda key: np.mean(candidates[key][0] != codes))
            self.threshold_ = float(np.quantile(candidates[setting][1], self.quantile))
            return setting
        shares = known_shares(self.theta, X, codes, self.classes_[:-1], rng)
        self.theta_ = min(1.0, round(float(shares.sum()), 12))
        cuts, errors = {}, {}
        for key, (best, strangeness) in candidates.items():
            cuts[key] = float(np.quantile(strangeness[codes < 0], self.theta_))
            answers = np.where(strangeness > cuts[key], len(shares), best)
            errors[key] = unbiased_error(answers, codes, shares)
        setting = min(errors, key=errors.__getitem__)
        self.threshold_ = cuts[setting]
        return setting

    def _scores(self, X: Rows) -> np.ndarray:
        known, strangeness = self._judge(X)
        return np.column_stack(
            [known - known.max(axis=1, keepdims=True), strangeness - self.threshold_]
        )
