"""The bounds hold: by enumeration where that is possible, and otherwise by simulation."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy import sparse, stats

from eulac.selection import NewRowSelector
from eulac.selection._copies import distinct_rows, independent_labelled
from eulac.selection._inference import conformal_p_values, new_share_bound

pytestmark = pytest.mark.filterwarnings("ignore:Too few labelled", "ignore:.*seem to be copies")


class Unchecked(NewRowSelector):
    """Saves the test for drift, which changes no flag."""

    def _check_assumption(self, *_):
        pass


def simulate(draw, trials, scorer=None, fdr=0.3):
    """The mean false share less two standard errors, and the mean power."""
    false, power = [], []
    for seed in range(trials):
        X, y, new = draw(np.random.default_rng([1, seed]))
        selected = Unchecked(fdr, seed, scorer).fit(X, y).selected_
        false.append((selected & ~new).sum() / max(1, selected.sum()))
        power.append(selected[new].sum() / max(1, new.sum()))
    return np.mean(false) - 2 * stats.sem(false), np.mean(power)


def mixture(rng, new, labelled=60, unlabelled=40):
    """Three overlapping classes of uneven size, sorted as in a file, and a new one beside them."""
    known = rng.choice(3, labelled + unlabelled - new, p=[0.7, 0.25, 0.05])
    classes = np.r_[np.sort(known[:labelled]), known[labelled:], [3] * new].astype(int)
    X = np.array([[0, 0], [2, 0], [0, 4], [4, 4]])[classes] + rng.standard_normal((len(classes), 2))
    return X, np.where(np.arange(len(X)) < labelled, classes, -1), classes == 3


def rounded(X, y, new):
    return X.round(), y, new


def repeated(X, y, new, labelled, unlabelled):
    rows = np.repeat(np.arange(len(y)), np.where(y < 0, unlabelled, labelled))
    return X[rows], y[rows], new[rows]


@pytest.mark.parametrize("new", [0, 12])
@pytest.mark.parametrize(
    "change",
    [
        lambda *data: data,
        rounded,
        lambda *data: repeated(*data, 4, 1),
        lambda *data: repeated(*data, 1, 4),
        lambda *data: repeated(*data, 2, 2),
    ],
    ids=["plain", "ties", "copied labelled rows", "copied unlabelled rows", "both copied"],
)
def test_default_score(change, new):
    false, power = simulate(lambda rng: change(*mixture(rng, new)), 50)
    assert false <= 0.3 * (1 - new / 40)
    assert power > 0.7 or not new


@pytest.mark.parametrize(
    "scorer",
    [lambda X, y: np.arange(len(y)), lambda X, y: y < 0, lambda X, y: X.index.to_numpy()],
    ids=["position", "marker", "index"],
)
def test_a_scorer_cannot_tell_hidden_rows_from_unlabelled(scorer):
    def draw(rng):
        X, y, new = mixture(rng, 0)
        return pd.DataFrame(X, columns=["a", "b"]), y, new

    assert simulate(draw, 100, scorer)[0] <= 0.3


def test_p_values_are_uniform_on_a_score_that_memorises():
    def nearest_labelled(X, y):
        return np.linalg.norm(X[:, None] - X[y >= 0], axis=2).min(axis=1)

    drawn = [mixture(np.random.default_rng(seed), 0, 15, 5) for seed in range(400)]
    last = [
        Unchecked(0.1, seed, nearest_labelled).fit(X, y).p_values_[-1]
        for seed, (X, y, _) in enumerate(drawn)
    ]
    values, counts = np.unique(last, return_counts=True)
    assert values == pytest.approx(np.arange(1, 11) / 10)  # nine of 15 rows are hidden
    assert stats.chisquare(counts).pvalue > 0.01


def test_the_rate_is_exact_over_all_orders():
    """It is fdr × the known share, where fdr × (hidden + 1)/rows is a whole number."""
    false, scores = [], np.arange(12.0)
    for known in combinations(range(12), 3):
        p = conformal_p_values(np.append(scores[list(known)], [9.5, 20]), np.delete(scores, known))
        selected = stats.false_discovery_control(p) <= 0.5 + 1e-9
        false.append(selected[:3].sum() / max(1, selected.sum()))
    assert np.mean(false) == pytest.approx(0.5 * 3 / 5)


def test_a_tie_counts_against_the_row():
    p = conformal_p_values(np.array([0, 1, 2, np.inf]), np.array([1, 1, np.inf]))
    assert p.tolist() == [1, 1, 0.5, 0.5]


def test_only_copies_are_dropped_from_the_labelled_rows():
    rng = np.random.default_rng(1)
    for _ in range(50):
        X, y, _ = rounded(*mixture(rng, 20))
        assert len(independent_labelled(X, y)) == 60
    X, y, _ = repeated(*mixture(rng, 20), 3, 2)
    with pytest.warns(UserWarning, match="120 of the 180 labelled rows seem to be copies"):
        assert independent_labelled(X, y).tolist() == list(range(0, 180, 3))


@pytest.mark.parametrize("form", [np.array, sparse.csr_matrix, sparse.csr_array])
def test_rows_are_equal_only_if_every_cell_is(form):
    rng = np.random.default_rng(1)
    X = rng.choice([0, -0.0, 1, -1, 2, 1e18, 1e-18], (3000, 4)) * (rng.random((3000, 1)) > 0.1)
    first, value = distinct_rows(form(X))
    assert np.array_equal(X[first[value]], X)
    assert len(first) == len(set(map(tuple, X.tolist())))


def test_the_rate_holds_with_ties_over_all_orders():
    scores, false = np.array([0, 0, 1, 1, 1, 2, 2, 3, 3, 3, 4, 4.0]), []
    for known in combinations(range(12), 3):
        p = conformal_p_values(np.append(scores[list(known)], [3, 9]), np.delete(scores, known))
        selected = stats.false_discovery_control(p) <= 0.5 + 1e-9
        false.append(selected[:3].sum() / max(1, selected.sum()))
    assert 0.1 < np.mean(false) <= 0.5 * 3 / 5


@pytest.mark.parametrize(("share", "gap"), [(0, 0), (0.05, 9), (0.3, 1), (0.3, 9), (0.9, 9)])
def test_the_lower_bound_holds_for_the_batch_and_its_source(share, gap):
    rng, held, bounds = np.random.default_rng(1), [], []
    for _ in range(100):
        new = rng.random(400) < share
        p = conformal_p_values(rng.standard_normal(400) + gap * new, rng.standard_normal(300))
        bounds.append(new_share_bound(p, 300))
        held.append(bounds[-1] <= min(share, new.mean()))
    assert np.mean(held) >= 0.95
    assert np.mean(bounds) >= (share - 0.08 if gap == 9 else share / 20)
