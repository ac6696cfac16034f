"""How likely each row is to be new, from its signs and from which rows are labelled.

A row is unlabelled with the odds r + exp(w·signs + b): r for the known classes, whose rows are in
both samples alike, and the rest for the new ones. This is logistic regression for positive and
unlabelled data. Its six weights are too few to fit noise, and start from values that suit most
data, which is all there is to go by when the new rows are a handful.
"""

from dataclasses import dataclass

import numpy as np
from scipy import optimize, sparse, special

# In the order of ``evidence.SIGNS``, per standard deviation of the labelled rows.
USUAL_WEIGHTS = np.array([1.15, 0.7, 0.3, 0.2, 0.35, 1.3])
WALKS = slice(4, 6)
SLOPE_SPREAD, WEIGHT_SPREAD = 0.2, 0.5  # priors on the logs of their common and their own factors
CLASS_SPREAD = 1.5  # the prior on the log of a class's own factor of r
# Each sign's least unit, lest a slight doubt among easy classes pass for a grave one.
LEAST_UNITS = np.array([0.12, 0.12, 0.06, 0.06, 0.06, 0.06])
# Beyond the last labelled row nothing would contradict "new", so its tail is drawn out a little.
TAIL_ROWS, TAIL_WEIGHT, TAIL_STRETCH = 5, 0.1, 1.2
# The labelled rows' counts say little about a handful of new rows. This prior keeps it in play.
HANDFUL, HANDFUL_SHARE, HANDFUL_WEIGHT = 20, 0.01, 2.0
SIGNIFICANT_GAIN = 4.5  # in log likelihood; with nothing new, 95% of fits gain less
APART_GAIN = 1.5  # a cluster that stands apart was not picked by the counts, so it needs less
DEPENDENCE = 1.3  # neighbours share their signs, so errors are this much larger than if not
GAP, LEAST_CLUSTER = 3.0, 4  # this many rows, so many log odds beyond all others, stand apart


@dataclass
class Suspicion:
    log_odds: np.ndarray  # for each row, of being new, had it been unlabelled
    error: float  # the standard error of the new share
    gain: float  # in log likelihood, over "nothing is new"
    apart: bool  # whether the new rows stand apart from all others

    @property
    def significant(self) -> bool:
        """Whether the labelled rows' counts rule out that nothing is new."""
        return self.gain > SIGNIFICANT_GAIN - APART_GAIN * self.apart


def weigh(
    signs: np.ndarray, hidden: np.ndarray, groups: np.ndarray, classes: np.ndarray | None = None
) -> Suspicion:
    """Twins, which share a group, count once. With ``classes``, each has an r of its own."""
    kinds = np.unique(2 * groups + hidden, return_inverse=True)[1]
    model = _Model(
        _standardised(signs, hidden, classes), hidden, 1 / np.bincount(kinds)[kinds], classes
    )
    fit = min(map(model.fitted, model.starts()), key=lambda found: found.fun)
    # Beside a cluster that stands apart, a few more suspects need proof of their own.
    apart = model.in_gap(fit.x)
    if apart is not None and apart.fun > fit.fun + SIGNIFICANT_GAIN:
        apart = None
    x = fit.x if apart is None else apart.x
    log_odds, error = model.log_odds(x)[: len(hidden)], DEPENDENCE * model.share_error(x)
    return Suspicion(log_odds, error, model.gain(x), apart is not None)


def with_share(log_odds: np.ndarray, hidden: np.ndarray, share: float) -> np.ndarray:
    """The log odds, shifted until the unlabelled rows' chances have the given mean."""
    own, share = log_odds[hidden], float(np.clip(share, 1e-9, 1 - 1e-9))
    reach = np.abs(own).max() + 30
    return log_odds + optimize.brentq(
        lambda shift: special.expit(own + shift).mean() - share, -reach, reach
    )


def _standardised(signs: np.ndarray, hidden: np.ndarray, classes: np.ndarray | None) -> np.ndarray:
    signs = signs - np.median(signs[~hidden], axis=0)
    if classes is not None:  # a walk lasts longer in a class whose share has grown
        for code in np.unique(classes[~hidden]):
            own = classes == code
            signs[own, WALKS] -= np.median(signs[own & ~hidden, WALKS], axis=0)
    unit = np.quantile(signs[~hidden], 0.95, axis=0) / special.ndtri(0.95)
    return signs / np.maximum(unit, LEAST_UNITS)


class _Model:
    """The parameters are log r, b, the weights' common log factor, their own, and the classes'."""

    def __init__(
        self, signs: np.ndarray, hidden: np.ndarray, weights: np.ndarray, classes: np.ndarray | None
    ):
        labelled = np.flatnonzero(~hidden)
        tail = labelled[np.argsort(-signs[labelled] @ USUAL_WEIGHTS)[:TAIL_ROWS]]
        rows = np.r_[: len(hidden), tail]
        self.real = np.arange(len(rows)) < len(hidden)
        self.signs = signs[rows] * np.where(self.real, 1, TAIL_STRETCH)[:, None]
        self.hidden, self.weights = hidden[rows], np.where(self.real, weights[rows], TAIL_WEIGHT)
        self.members = sparse.csr_array((len(rows), 0))
        if classes is not None:
            self.members = sparse.csr_array(
                (np.ones(len(rows)), (np.arange(len(rows)), classes[rows]))
            )
        own = [WEIGHT_SPREAD] * len(USUAL_WEIGHTS) + [CLASS_SPREAD] * self.members.shape[1]
        self.precision = np.array([20, 100, SLOPE_SPREAD, *own]) ** -2.0
        self.handful = min(HANDFUL, HANDFUL_SHARE * hidden.sum())
        self.first_class = 3 + len(USUAL_WEIGHTS)

    def _parts(self, x: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each row's log odds of being a known and a new unlabelled row, and the weights."""
        w = USUAL_WEIGHTS * np.exp(x[2] + x[3 : self.first_class])
        return x[0] + self.members @ x[self.first_class :], x[0] + x[1] + self.signs @ w, w

    def _pull_back(self, known: np.ndarray, new: np.ndarray, w: np.ndarray) -> np.ndarray:
        """A gradient in the parameters, from those in the two parts."""
        own = new @ self.signs * w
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
        scores = self.signs @ USUAL_WEIGHTS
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

    def gain(self, x: np.ndarray) -> float:
        """Against the best fit in which each row has only its class's r."""
        cells = self.members if self.members.shape[1] else np.ones((len(self.real), 1))
        weights = self.weights * self.real
        counts = np.array([cells.T @ (weights * kind) for kind in (self.hidden, ~self.hidden)])
        null = -special.xlogy(counts, counts / np.maximum(counts.sum(axis=0), 1e-9)).sum()
        return float(null - self._losses(np.logaddexp(*self._parts(x)[:2])) @ self.real)

    def share_error(self, x: np.ndarray) -> float:
        """By the delta method, from the Fisher information."""
        known, new, w = self._parts(x)
        chance, unlabelled = special.expit(new - known), special.expit(np.logaddexp(known, new))
        own = chance[:, None] * self.signs * w
        dense = np.column_stack([np.ones(len(own)), chance, own.sum(axis=1), own])
        slopes = sparse.hstack([sparse.csr_array(dense), self.members * (1 - chance)[:, None]])
        variances = (self.weights * unlabelled * (1 - unlabelled))[:, None]
        information = (slopes.T @ (slopes * variances)).toarray() + np.diag(self.precision)
        information[1, 1] += HANDFUL_WEIGHT / 2
        change = chance * (1 - chance) * self.hidden / self.hidden.sum()
        gradient = self._pull_back(-change, change, w)
        return float(np.sqrt(gradient @ np.linalg.solve(information, gradient)))
