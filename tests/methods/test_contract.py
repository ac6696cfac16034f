"""What every method promises."""

import warnings

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.metrics import roc_auc_score

import baselines
from baselines import (
    EVM,
    LACUSVM,
    OSNN,
    OVRSVM,
    PULSE,
    WSVM,
    LACForest,
    Mahalanobis,
    NeighbourDistance,
    PACIForest,
    TwoStage,
)
from eulac import EULAC, AssumptionWarning, RefinedEULAC
from eulac.toolkit import DeclinedError
from tests.problems import blobs, real

PAPER = [OVRSVM(), WSVM(), OSNN(), EVM(), LACUSVM(), PACIForest(alpha=0.2, trees=200)]
RIVALS = [PULSE(), NeighbourDistance(), NeighbourDistance(quantile=0.95), Mahalanobis(0.75)]
METHODS = [*PAPER, *RIVALS, LACForest(trees=30), TwoStage(), EULAC(), RefinedEULAC()]
X, Y, TEST, TRUTH = blobs()
pytestmark = pytest.mark.filterwarnings("ignore:To catch an augmented share")


def each(methods):
    return pytest.mark.parametrize("method", methods, ids=lambda method: type(method).__name__)


def fitted(method, X=X, y=Y, **params):
    return clone(method).set_params(**{"random_state": 0} | params).fit(X, y)


@each(METHODS)
def test_learns_an_easy_problem_with_string_labels(method):
    names = np.array(["a", "b", "c", "?"])
    X, y, _, _ = blobs(labelled=300)  # isolation trees see a fifth of a class
    model = fitted(method, X, names[y], unlabelled="?", augmented_label="?")
    assert model.classes_.tolist() == names.tolist()
    assert np.mean((model.predict(TEST) == names[TRUTH])[TRUTH >= 0]) > 0.8
    assert roc_auc_score(TRUTH < 0, model.novelty_score(TEST)) > 0.9
    assert np.array_equal(model.novelty_score(TEST) > 0, model.predict(TEST) == "?")


@each(METHODS)
def test_seeds(method):
    X, y, test, _ = blobs(spread=0.2)
    before = repr(np.random.get_state())  # noqa: NPY002
    first, second, _ = (fitted(method, X, y, random_state=seed) for seed in (3, 3, None))
    assert np.array_equal(first.decision_function(test), second.decision_function(test))
    assert repr(np.random.get_state()) == before  # noqa: NPY002


@each(METHODS)
@pytest.mark.parametrize("scale", [1e-6, 1e6])
def test_works_or_warns_at_any_scale(method, scale):
    if isinstance(method, EVM):
        with pytest.warns(AssumptionWarning, match="scale"):
            fitted(method, X * scale)
        return
    same = fitted(method, X * scale).predict(TEST * scale) == fitted(method).predict(TEST)
    assert same.mean() > 0.97


@each([OVRSVM(gamma=1), EULAC(0.75, gamma=1)])
def test_a_fixed_width_at_the_wrong_scale_warns(method):
    with pytest.warns(AssumptionWarning, match="does not suit"):
        fitted(method, X * 1e6)


@each(METHODS)
@pytest.mark.parametrize("seen", [False, True])
def test_which_methods_rank_a_far_cluster_as_novel(method, seen):
    X, y, test, truth = real(labelled=150, unlabelled=200)
    if seen:
        X, y = np.vstack([X, test[-60:] + 100]), np.append(y, [-1] * 60)
    known = test[truth >= 0]
    scores = fitted(method, X, y).novelty_score(np.vstack([known, test[:100] + 100]))
    auc = roc_auc_score(np.arange(len(scores)) >= len(known), scores)
    blind = () if seen else (LACUSVM, LACForest, TwoStage)  # as their docstrings say
    assert (auc > 0.97) != isinstance(method, blind)


@each(METHODS)
@pytest.mark.parametrize("sizes", [(40, 40), (60, 2, 1), (1, 1), (1, 1, 1), (2, 2, 2)], ids=str)
@pytest.mark.parametrize("spread", [0.05, 0], ids=["spread", "constant tails"])
def test_tiny_classes_and_constant_tails(method, sizes, spread):
    X, y, test, truth = blobs(180, 80, spread=spread)
    rows = np.r_[*(np.flatnonzero(y == code)[:size] for code, size in enumerate(sizes)), 180:260]
    with warnings.catch_warnings():
        warnings.simplefilter("error", RuntimeWarning)
        model = fitted(method, X[rows], y[rows])
        assert np.isfinite(model.decision_function(test)).all()
    if sizes[0] > 2 and spread:
        assert np.mean(model.predict(test[truth == 0]) == 0) > 0.4


@each(PAPER)
@pytest.mark.parametrize("configuration", range(2))
def test_shuttle(method, configuration):
    X, y, test, truth = real("shuttle/shuttle.tst", configuration, labelled=200, unlabelled=300)
    assert np.bincount(y[y >= 0]).min() < 3
    model = fitted(method, X, y)
    assert np.isfinite(model.decision_function(test)).all()
    best_known = model.decision_function(test)[:, :-1].argmax(axis=1)
    assert np.mean((best_known == truth)[truth >= 0]) > 0.8


@each(PAPER)
def test_one_known_class_is_declined(method):
    with pytest.raises(DeclinedError, match="at least 2 known classes"):
        fitted(method, y=np.minimum(Y, 0))


def test_two_class_rules():
    X, y, test, _ = blobs(known=2)
    assert (fitted(OVRSVM(), X, y).predict(test) >= 0).all()
    assert fitted(OSNN(), X, y).threshold_ == 0.7
    assert fitted(EVM(), X, y).delta_ == 0.1


def test_osnn_by_hand():
    model = OSNN(0.5).fit([[0], [1], [10], [20], [20]], [0, 0, 1, 2, 3])
    rows = [[0], [4], [5], [20]]
    assert model.novelty_score(rows) + 0.5 == pytest.approx([0, 3 / 6, 4 / 5, 1])
    assert model.predict(rows).tolist() == [0, 0, -1, -1]


def test_lac_forest_finds_the_best_split():
    x = np.r_[np.linspace(0, 1, 50), np.linspace(0, 1, 50), np.linspace(0.9, 2, 50)][:, None]
    model = LACForest(0.5, trees=1, min_share=0.01).fit(x, np.r_[(x[:50, 0] > 0.4), [-1] * 100])
    assert model.predict([[0.2], [0.6], [1.5]]).tolist() == [0, 1, -1]


def test_yardsticks():
    assert baselines.BoundedEULAC(0.75, 10, 2).fit(X, Y).model_.norm_ == pytest.approx(2, rel=0.02)
    assert np.array_equal(baselines.Ceiling(0).fit(TEST[:200], TRUTH[:200]).predict(TEST), TRUTH)
