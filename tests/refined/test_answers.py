"""What Refined EULAC answers where the known classes stay in place."""

import tracemalloc
from functools import cache

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.metrics import roc_auc_score

from eulac import RefinedEULAC
from eulac._detect import Settings
from tests.problems import bundled, real

from .problems import gaussians

pytestmark = pytest.mark.filterwarnings("ignore::eulac.AssumptionWarning")


class SmallSamples(RefinedEULAC):
    """Takes the path of a huge fit on a few thousand rows."""

    _settings = Settings(pilot_rows=400, graph_rows=2500)


def fitted(X, y, method=RefinedEULAC, **params):
    return method(random_state=0, drift=False, **params).fit(X, y)


def recall_and_precision(found, new):
    return (found & new).sum() / new.sum(), (found & new).sum() / max(found.sum(), 1)


@pytest.mark.parametrize("seed", range(3))
def test_a_rare_cluster_among_many_rows(seed):
    X, y, truth = gaussians(500, 10_000, 100, seed=seed)
    model = fitted(X, y, SmallSamples, n_components=200)
    assert min(recall_and_precision(model.is_new(X), truth < 0)) > 0.9
    assert 1 - model.theta_ == pytest.approx(0.01, abs=0.002)
    assert np.mean(model.held_out_codes_ == truth) > 0.99


@pytest.mark.parametrize("seed", range(4))
def test_classes_far_apart_give_the_exact_number(seed):
    X, y, truth = gaussians(90, 160, 40, known=3, spread=10, seed=seed)
    assert np.array_equal(fitted(X, y).predict(X), truth)


def test_few_labelled_rows_among_many_unlabelled():
    X, y, _ = gaussians(50, 10_000, 3000)
    model = fitted(X, y, SmallSamples, n_components=200)
    assert model.theta_ == pytest.approx(0.7, abs=0.06)
    assert model.theta_interval_[0] < 0.7 < model.theta_interval_[1]


def test_nothing_new():
    models = [fitted(*gaussians(150, 300, 0, seed=seed)[:2]) for seed in range(20)]
    assert np.mean([model.theta_interval_[1] == 1 for model in models]) >= 0.9
    assert np.mean([model.theta_ for model in models]) > 0.985


@cache
def digits(configuration):
    problem = real(configuration=configuration, labelled=250, unlabelled=400)
    return fitted(problem.X, problem.y), problem


def test_the_interval_covers_and_is_narrow():
    found = [(*m.theta_interval_, np.mean(p.truth >= 0)) for m, p in map(digits, range(15))]
    low, high, theta = np.transpose(found)
    assert np.sum((low <= theta) & (theta <= high)) >= 14
    assert np.mean(high - low) < 0.16


def test_probabilities_are_calibrated():
    confidence, right = [], []
    for model, problem in map(digits, range(15)):
        probabilities = model.predict_proba(problem.test)
        confidence.append(probabilities.max(axis=1))
        right.append(model.classes_[probabilities.argmax(axis=1)] == problem.truth)
    confidence, right = np.concatenate(confidence), np.concatenate(right)
    bins = np.minimum(confidence * 10, 9).astype(int)
    assert np.abs(np.bincount(bins, confidence - right)).sum() / len(bins) < 0.02


def one_digit_new(digit, labelled, unlabelled, new):
    """Training rows with ``new`` rows of the digit, and test rows with 100."""
    X, classes = bundled("pendigits/pendigits.tra")
    rng, rows = np.random.default_rng(digit), labelled + unlabelled - new
    known, others = (
        rng.permutation(np.flatnonzero((classes == digit) == is_new)) for is_new in (0, 1)
    )
    train, test = np.r_[known[:rows], others[:new]], np.r_[known[-500:], others[-100:]]
    y = np.where(np.arange(len(train)) < labelled, classes[train], -1)
    return X[train], y, X[test], classes[test] == digit


def test_a_rare_class_ranks_first():
    problems = [one_digit_new(digit, 500, 600, 12) for digit in (0, 3, 4, 7)]
    areas = [roc_auc_score(new, fitted(X, y).novelty_score(test)) for X, y, test, new in problems]
    assert np.mean(areas) > 0.97


def test_a_class_that_appears_after_the_fit_ranks_as_well_as_by_distance():
    gains = []
    for X, y, test, new in (one_digit_new(digit, 300, 400, 0) for digit in range(10)):
        distance = roc_auc_score(new, cdist(test, X[y >= 0]).min(axis=1))
        gains.append(roc_auc_score(new, fitted(X, y).novelty_score(test)) - distance)
    assert np.mean(gains) > 0


@pytest.mark.parametrize("new", [0, 120])
def test_shifted_shares_with_a_vanished_class(new):
    X, y, truth = gaussians(240, 600, new, shares=[0.8, 0.15, 0.05, 0])
    model = fitted(X, y, prior_shift=True)
    expected = [np.mean(truth[y < 0] == code) for code in range(4)]
    assert model.class_shares_ == pytest.approx(expected, abs=0.02)


def test_memory_does_not_grow_with_rows_times_classes():
    peaks = []
    for rows in 3000, 23_000:
        X, y, truth = gaussians(1000, rows, rows // 10, known=100, columns=16)
        tracemalloc.start()
        model = fitted(X, y, SmallSamples, n_components=300)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
        assert np.mean(model.held_out_codes_ == truth) > 0.97
    assert peaks[1] - peaks[0] < 20_000 * 100 * 4


def test_very_many_dense_columns_are_not_stored_for_each_row():
    X, y, truth = gaussians(60, 90, 20, columns=3000, spread=0.5)
    model = fitted(X, y)
    assert np.mean(model.predict(X) == truth) > 0.98
    assert model.is_new(X[:5] + 30 * np.random.default_rng(0).standard_normal(3000)).all()
    parts = [*model._decision.functions, model._decision.support]
    assert max(function.centres.shape[1] for _, function in parts) <= 256
