"""The maths of each step, against independent answers."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import optimize, special, stats

from eulac._core.labels import one_hot
from eulac._core.rows import twin_groups
from eulac._detect import DEFAULTS, features, mixture
from eulac._geometry.graph import transitions
from eulac._geometry.views import plain_views, whitened_view
from eulac._kernels.landmarks import Landmarks
from eulac._kernels.ridge import LandmarkRidge
from eulac._kernels.softmax import softmax_fit
from eulac._refined.calibration import Calibration
from eulac._refined.labelling import Labeller

from .problems import gaussians


def features_of(X, y, seed=0):
    return features.kernel_features(X, X, y, twin_groups(X), DEFAULTS, np.random.default_rng(seed))[
        0
    ]


def test_known_rows_have_the_same_features_in_both_samples():
    differences = []
    for seed in range(20):
        X, _, truth = gaussians(0, 1200, 0, seed=seed)
        y = np.where(np.random.default_rng([1, seed]).random(1200) < 1 / 3, truth, -1)
        ranks = stats.rankdata(features_of(X, y, seed), axis=0) / len(y)
        differences.append(ranks[y < 0].mean(axis=0) - ranks[y >= 0].mean(axis=0))
    # A walk that could see its own row's label gives about 0.2. A labelled row has one label
    # fewer around it than an unlabelled one, which gives about -0.01 at this size.
    assert_allclose(np.mean(differences, axis=0), 0, atol=0.03)


def test_a_walk_ignores_its_own_label_and_equals_a_matrix_power():
    Z = np.random.default_rng(0).standard_normal((features.FOLDS, 2)).astype(np.float32)
    labelled = np.arange(len(Z)) % 2 == 0  # each row has a fold to itself
    found = features._log_survivals(Z, labelled, DEFAULTS.walk_meetings, np.random.default_rng(0))
    steps = transitions(Z).toarray()
    for row in range(len(Z)):
        passing = steps * (~labelled | (np.arange(len(Z)) == row))
        for meetings, logs in zip(DEFAULTS.walk_meetings, found, strict=True):
            survival = steps @ np.linalg.matrix_power(passing, 2 * meetings).sum(axis=1)
            assert logs[row] == pytest.approx(np.log(survival[row]), abs=1e-3)


def test_copies_of_a_row_share_its_features_and_change_no_other():
    X, y, _ = gaussians(60, 90, 10)
    again = np.r_[:150, 140:150, 140:150]
    values = features_of(X[again], y[again])
    assert_allclose(values[150:], values[again[150:]])
    assert_allclose(values[:150], features_of(X, y))


def drawn_features(rng, labelled, unlabelled, new):
    """Normal features, shifted on new rows by the usual weights: the model holds exactly."""
    values = rng.standard_normal((labelled + unlabelled, len(features.NOVELTY_FEATURES)))
    values[len(values) - new :] += DEFAULTS.kernel_weights
    return values, np.arange(len(values)) >= labelled


@pytest.mark.parametrize("classes", [None, np.arange(300) % 3], ids=["one r", "an r each"])
def test_the_mixtures_gradient(classes):
    rng = np.random.default_rng(0)
    model = mixture._Model(
        *drawn_features(rng, 100, 200, 30), rng.uniform(0.5, 1, 300), classes, DEFAULTS
    )
    x = 0.3 * rng.standard_normal(len(model.precision))
    numeric = optimize.approx_fprime(x, lambda at: model._objective(at)[0], 1e-6)
    assert_allclose(model._objective(x)[1], numeric, atol=2e-3)


def test_the_mixture_finds_the_share_and_its_error():
    rng, shares, errors = np.random.default_rng(0), [], []
    for _ in range(30):
        values, hidden = drawn_features(rng, 500, 1000, 300)
        found = mixture.fit_mixture(values, hidden, np.arange(1500), DEFAULTS)
        shares.append(special.expit(found.log_odds[hidden]).mean())
        errors.append(found.error / DEFAULTS.dependence)
        assert found.gain > DEFAULTS.significant_gain
    assert np.mean(shares) == pytest.approx(0.3, abs=0.02)
    assert np.mean(errors) == pytest.approx(np.std(shares), rel=0.5)


@pytest.mark.parametrize("share", [0, 0.01, 0.5, 1])
def test_a_given_share_is_met(share):
    odds, hidden = np.random.default_rng(0).normal(-5, 20, 200), np.arange(200) >= 50
    shifted = mixture.with_share(odds, hidden, share)
    assert special.expit(shifted[hidden]).mean() == pytest.approx(share, abs=1e-6)
    assert np.ptp(shifted - odds) < 1e-9


@pytest.mark.parametrize(("error", "expected"), [(0.03, 50), (0.002, 60), (0, 60)])
def test_the_cut_moves_to_a_gap_only_within_the_error(error, expected):
    novelties = np.r_[np.linspace(2, 1.9, 50), np.linspace(-1, -1.3, 150)]
    labeller = Labeller(np.full(200, -1), np.full(200, special.logit(0.3)), error, 0.04, None)
    assert np.sum(novelties > labeller.cut(novelties)) == pytest.approx(expected, abs=2)


def test_a_softmaxs_slope_is_recovered():
    rng = np.random.default_rng(0)
    scores = rng.standard_normal((4000, 5))
    drawn = (3 * scores + rng.gumbel(size=scores.shape)).argmax(axis=1)
    assert softmax_fit(scores, one_hot(drawn, 5))[0] == pytest.approx(3, rel=0.07)


@pytest.mark.parametrize("slopes", [(1, 30), (30, 1)])
def test_the_likeliest_class_has_the_largest_score(slopes):
    scores = np.random.default_rng(0).standard_normal((500, 4))
    probabilities = Calibration(*slopes)(scores)
    assert_allclose(probabilities.sum(axis=1), 1)
    assert np.array_equal(probabilities.argmax(axis=1), scores.argmax(axis=1))


def test_absorbed_rows_count_as_if_they_had_been_there():
    rng = np.random.default_rng(0)
    X, targets = rng.random((300, 2)), rng.random((300, 3))
    landmarks = Landmarks(X[:40], 5)
    whole = LandmarkRidge(X, landmarks, 0.1, np.arange(300))
    part, kernel = LandmarkRidge(X[:100], landmarks, 0.1, np.arange(100)), landmarks.basis(X[100:])
    part.absorb(kernel.T @ kernel, kernel.T @ targets[100:])
    assert_allclose(part.held_out(targets[:100]), whole.held_out(targets)[:100], atol=2e-3)


def test_whitening_shrinks_what_varies_within_a_class():
    rng, codes = np.random.default_rng(0), np.arange(4000) % 2
    X = rng.standard_normal((4000, 2)) * [3, 1] + codes[:, None] * [0, 50]
    view = whitened_view(plain_views(X)[0], X, one_hot(codes, 3))
    along, across = np.linalg.norm(view(np.eye(2)) - view(np.zeros((1, 2))), axis=1)
    assert across / along == pytest.approx(np.sqrt((9 + 5) / (1 + 5)), rel=0.05)


def test_many_poor_classes_do_not_outweigh_a_new_one():
    scores = np.append(np.full(200, -1.0), 0.0)[None]
    assert Calibration(5, 3)(scores)[0, -1] == pytest.approx(special.expit(3))
