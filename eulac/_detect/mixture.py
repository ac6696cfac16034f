"""How likely each row is to be new, from its features and from which rows are labelled.

A row is unlabelled with the odds r + exp(w·features + b): r for the known classes, whose rows are
in both samples alike, and the rest for the new ones. This is logistic regression for positive and
unlabelled data. Its few weights are too few to fit noise, and start from values that suit most
data, which is all there is to go by when the new rows are a handful.
"""

from dataclasses import dataclass

import numpy as np
from scipy import optimize, sparse, special

from .settings import Settings

# The kernels' features, then the forest's. The later ones grow with their class's share.
FOLLOW_SHARES = slice(4, None)
# Each feature's least unit, lest a slight doubt among easy classes pass for a grave one.
LEAST_UNITS = np.array([0.12, 0.12, 0.06, 0.06, 0.06, 0.06, 0.06, 0.06])
# Beyond the last labelled row nothing would contradict "new", so its tail is drawn out a little.
TAIL_ROWS, TAIL_WEIGHT, TAIL_STRETCH = 5, 0.1, 1.2
# The labelled rows' counts say little about a handful of new rows. This prior keeps it in play.
HANDFUL, HANDFUL_SHARE, HANDFUL_WEIGHT = 20, 0.01, 2.0
GAP, LEAST_CLUSTER = 3.0, 4  # this many rows, so many log odds beyond all others, stand apart
GAP_TOLERANCE = 4.5  # in log likelihood; beside such a cluster, more suspects need this proof


@dataclass
class MixtureFit:
    log_odds: np.ndarray  # for each row, of being new, had it been unlabelled
    error: float  # the standard error of the new share
    likelihood: float  # its logarithm
    gain: float  # in that, over "nothing is new"
    apart: bool  # whether the new rows stand apart from all others

    def chances(self, hidden: np.ndarray) -> np.ndarray:
        return special.expit(self.log_odds[hidden])

    def spread(self, hidden: np.ndarray) -> float:
        return float(np.mean(self.chances(hidden) * (1 - self.chances(hidden))))


def twin_weights(hidden: np.ndarray, twins: np.ndarray) -> np.ndarray:
    """Twins count once in each sample."""
    kinds = np.unique(2 * twins + hidden, return_inverse=True)[1]
    return 1 / np.bincount(kinds)[kinds]


def fit_mixture(
    features: np.ndarray,
    hidden: np.ndarray,
    twins: np.ndarray,
    settings: Settings,
    classes: np.ndarray | None = None,
) -> MixtureFit:
    """With ``classes``, the rows' likeliest ones, each has an r of its own."""
    features = _standardised(features, hidden, classes)
    model = _Model(features, hidden, twin_weights(hidden, twins), classes, settings)
    fit = min(map(model.fitted, model.starts()), key=lambda found: found.fun)
    apart = model.in_gap(fit.x) if settings.uses("gap") else None
    if apart is not None and apart.fun > fit.fun + GAP_TOLERANCE:
        apart = None
    x = fit.x if apart is None else apart.x
    error, likelihood = settings.dependence * model.share_error(x), model.likelihood(x)
    gain = likelihood - model.likelihood_if_none()
    return MixtureFit(model.log_odds(x)[: len(hidden)], error, likelihood, gain, apart is not None)


def with_share(log_odds: np.ndarray, hidden: np.ndarray, share: float) -> np.ndarray:
    """The log odds, shifted until the unlabelled rows' chances have the given mean."""
    own, share = log_odds[hidden], float(np.clip(share, 1e-9, 1 - 1e-9))
    reach = np.abs(own).max() + 30
    return log_odds + optimize.brentq(
        lambda shift: special.expit(own + shift).mean() - share, -reach, reach
    )


def _standardised(
    features: np.ndarray, hidden: np.ndarray, classes: np.ndarray | None
) -> np.ndarray:
    features = features - np.median(features[~hidden], axis=0)
    if classes is not None:
        for code in np.unique(classes[~hidden]):
            own = classes == code
            features[own, FOLLOW_SHARES] -= np.median(
                features[own & ~hidden, FOLLOW_SHARES], axis=0
            )
    unit = np.quantile(features[~hidden], 0.95, axis=0) / special.ndtri(0.95)
    return features / np.maximum(unit, LEAST_UNITS[: len(unit)])


class _Model:
    """The parameters are log r, b, the weights' common log factor, their own, and the classes'."""

    def __init__(
        self,
        features: np.ndarray,
        hidden: np.ndarray,
        weights: np.ndarray,
        classes: np.ndarray | None,
        settings: Settings,
    ):
        self.usual = np.array(settings.kernel_weights)
        if features.shape[1] > len(self.usual):
            self.usual = settings.weights_with_forest * np.r_[self.usual, settings.forest_weights]
        labelled = np.flatnonzero(~hidden)
        tail = labelled[
            np.argsort(-features[labelled] @ self.usual)[: TAIL_ROWS * settings.uses("tail")]
        ]
        rows = np.r_[: len(hidden), tail]
        self.real = np.arange(len(rows)) < len(hidden)
        self.features = features[rows] * np.where(self.real, 1, TAIL_STRETCH)[:, None]
        self.hidden, self.weights = hidden[rows], np.where(self.real, weights[rows], TAIL_WEIGHT)
        self.members = sparse.csr_array((len(rows), 0))
        if classes is not None:
            self.members = sparse.csr_array(
                (np.ones(len(rows)), (np.arange(len(rows)), classes[rows]))
            )
        own = [settings.weight_spread] * len(self.usual) + [
            settings.class_spread
        ] * self.members.shape[1]
        self.precision = np.array([20, 100, settings.slope_spread, *own]) ** -2.0
        self.handful = min(HANDFUL, HANDFUL_SHARE * hidden.sum()) * settings.uses("rare_prior")
        self.first_class = 3 + len(self.usual)

    def _parts(self, x: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each row's log odds of being a known and a new unlabelled row, and the weights."""
        w = self.usual * np.exp(x[2] + x[3 : self.first_class])
        return x[0] + self.members @ x[self.first_class :], x[0] + x[1] + self.features @ w, w

    def _pull_back(self, known: np.ndarray, new: np.ndarray, w: np.ndarray) -> np.ndarray:
        """A gradient in the parameters, from those in the two parts."""
        own = new @ self.features * w
        return np.r_[known.sum() + new.sum(), new.sum(), own.sum(), own, self.members.T @ known]

    def log_odds(self, x: np.ndarray) -> np.ndarray:
        known, new, _ = self._parts(x)
        return new - known

    def _losses(self, odds: np.ndarray) -> np.ndarray:
        return self.weights * (np.logaddexp(0, odds) - self.hidden * odds)

    def _objective(self, x: np.ndarray) -> tuple[float, np.ndarray]:
        known, new, w = self._parts(x)
        odds, chance = np.logaddexp(known, new), special.expit(new - known)
        residual = self.weights * (special.expit(odds) - self.hidden)
        count = (self.weights * chance) @ self.hidden + 1e-9
        pull = (
            HANDFUL_WEIGHT
            * self.handful
            / (count * (count + self.handful))
            * self.weights
            * self.hidden
        )
        of_new = chance * (residual - pull * (1 - chance))
        prior = HANDFUL_WEIGHT * np.log1p(self.handful / count) + self.precision @ x**2 / 2
        gradient = self._pull_back(residual - of_new, of_new, w) + self.precision * x
        return self._losses(odds).sum() + prior, gradient

    def starts(self) -> list[np.ndarray]:
        """One for a common new class, and one for a rare one."""
        scores = self.features @ self.usual
        unlabelled, labelled = scores[self.hidden], scores[~self.hidden]
        rough = np.clip(2 * np.mean(unlabelled < np.median(labelled)), 0.01, 0.9)
        ratio, rest = len(unlabelled) / len(labelled), np.zeros(len(self.precision) - 2)
        return [
            np.r_[np.log(ratio * theta), -np.quantile(unlabelled, theta), rest]
            for theta in (rough, 0.995)
        ]

    def fitted(self, start: np.ndarray) -> optimize.OptimizeResult:
        bounds = [(None, None)] * 2 + [(-8, 8)] * (len(start) - 2)
        return optimize.minimize(self._objective, start, jac=True, bounds=bounds, tol=1e-8)

    def in_gap(self, x: np.ndarray) -> optimize.OptimizeResult | None:
        """The fit with b moved to the widest gap beyond the labelled rows, if it is wide."""
        odds = self.log_odds(x)
        last = odds[self.real & ~self.hidden].max()
        ranked = np.unique(np.append(odds[self.hidden & (odds > last)], last))
        gaps = np.diff(ranked)[: max(len(ranked) - LEAST_CLUSTER, 0)]
        if not len(gaps) or gaps.max() < GAP:
            return None
        moved = x.copy()
        moved[1] -= ranked[gaps.argmax()] + gaps.max() / 2
        bounds = [(value, value) for value in moved]
        bounds[0], bounds[self.first_class :] = (None, None), [(-8, 8)] * self.members.shape[1]
        return optimize.minimize(self._objective, moved, jac=True, bounds=bounds)

    def likelihood(self, x: np.ndarray) -> float:
        return -float(self._losses(np.logaddexp(*self._parts(x)[:2])) @ self.real)

    def likelihood_if_none(self) -> float:
        """Of the best fit in which each row has only its class's r."""
        cells = self.members if self.members.shape[1] else np.ones((len(self.real), 1))
        weights = self.weights * self.real
        counts = np.array([cells.T @ (weights * kind) for kind in (self.hidden, ~self.hidden)])
        return float(special.xlogy(counts, counts / np.maximum(counts.sum(axis=0), 1e-9)).sum())

    def share_error(self, x: np.ndarray) -> float:
        """By the delta method, from the Fisher information."""
        known, new, w = self._parts(x)
        chance, unlabelled = special.expit(new - known), special.expit(np.logaddexp(known, new))
        own = chance[:, None] * self.features * w
        dense = np.column_stack([np.ones(len(own)), chance, own.sum(axis=1), own])
        slopes = sparse.hstack([sparse.csr_array(dense), self.members * (1 - chance)[:, None]])
        variances = (self.weights * unlabelled * (1 - unlabelled))[:, None]
        information = (slopes.T @ (slopes * variances)).toarray() + np.diag(self.precision)
        information[1, 1] += HANDFUL_WEIGHT / 2
        change = chance * (1 - chance) * self.hidden / self.hidden.sum()
        gradient = self._pull_back(-change, change, w)
        return float(np.sqrt(gradient @ np.linalg.solve(information, gradient)))
