"""The simple rivals against independent answers."""

from types import SimpleNamespace

import numpy as np
import psutil
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn.kernel_ridge import KernelRidge

from eulac.baselines import PULSE, Mahalanobis, NeighbourDistance, NeighbourVote, NeverNew, _ridge
from tests.problems import blobs

X, Y, TEST, TRUTH = blobs(spread=0.12)


def test_neighbour_distance_is_cut_at_theta():
    model = NeighbourDistance(0.6, n_neighbours=3).fit(X, Y)
    expected = np.sort(cdist(TEST, X[Y >= 0]))[:, :3].mean(axis=1)
    assert model.novelty_score(TEST) + model.threshold_ == pytest.approx(expected)
    assert model.is_new(X[Y < 0]).mean() == pytest.approx(0.4)


def test_a_quantile_cuts_at_the_labelled_rows_own_distances():
    rows = X[Y >= 0]
    model = NeighbourDistance(quantile=0.95).fit(rows, Y[Y >= 0])
    assert model.threshold_ == pytest.approx(np.quantile(np.sort(cdist(rows, rows))[:, 1], 0.95))


@pytest.mark.parametrize("features", [5, 200])
def test_mahalanobis_distances(features):
    rng = np.random.default_rng(0)
    rows = rng.standard_normal((len(Y), features)) @ rng.standard_normal((features, features))
    model = Mahalanobis(0.75, shrinkage=0.1).fit(rows, Y)
    means = np.array([rows[code == Y].mean(axis=0) for code in range(3)])
    pooled = np.cov((rows - means[Y])[Y >= 0].T, bias=True)
    shrunk = pooled + 0.1 * np.trace(pooled) / features * np.eye(features)
    expected = cdist(rows, means, "mahalanobis", VI=np.linalg.inv(shrunk)).min(axis=1)
    assert model.novelty_score(rows) + model.threshold_ == pytest.approx(expected)


def test_the_vote_by_hand():
    model = NeighbourVote(n_neighbours=2).fit([[0], [1], [10], [11]], ["a", "a", "b", "b"])
    assert model.predict([[0], [5.5], [99]]).tolist() == ["a", "-1", "b"]
    near, far = np.exp(-((4 / 5) ** 2)), np.exp(-1)
    assert model.decision_function([[6]])[0] == pytest.approx(
        [far / (near + far), near / (near + far), 0.8]
    )


def test_never_new():
    predictions = NeverNew().fit(X, Y).predict(TEST)
    assert (predictions >= 0).all()
    assert np.mean((predictions == TRUTH)[TRUTH >= 0]) > 0.95


def test_weighted_leave_one_out_equals_refitting():
    rng = np.random.default_rng(0)
    rows = np.vstack([X[:19], X[:1]])  # the first and the last are twins
    targets, weights = rng.random((20, 2)), rng.uniform(0.2, 3, 20)
    found = _ridge.Ridge(rows, np.zeros(20, int), targets, weights, rng, (2.0, 0.3)).held_out
    for row in range(20):
        kept = (rows != rows[row]).any(axis=1)
        refit = KernelRidge(0.3, kernel="rbf", gamma=2.0)
        refit.fit(rows[kept], targets[kept], weights[kept] / weights.mean())
        assert found[row] == pytest.approx(refit.predict(rows[[row]])[0], abs=1e-4)


def test_ridge_is_tuned_on_a_sample_and_fitted_to_every_row(monkeypatch):
    monkeypatch.setattr(_ridge, "TUNING_ROWS", 50)
    rng = np.random.default_rng(0)
    rows, targets = rng.random((4100, 2)), rng.random((4100, 1))
    ridge = _ridge.Ridge(rows, np.zeros(4100, int), targets, np.ones(4100), rng)
    gamma, penalty = ridge.setting
    expected = KernelRidge(penalty, kernel="rbf", gamma=gamma).fit(rows, targets).predict(TEST)
    assert ridge(TEST) == pytest.approx(expected, abs=1e-4)


def test_a_fit_past_the_memory_is_refused(monkeypatch):
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=1000))
    with pytest.raises(MemoryError, match="on 90 rows needs"):
        NeverNew().fit(X, Y)


def test_pulse_finds_shifted_shares():
    X, y, test, truth = blobs(240, 400, shares=[0.5, 0.15, 0.05, 0.3])
    model = PULSE(random_state=0).fit(X, y)
    assert model.class_shares_ == pytest.approx([0.5, 0.15, 0.05], abs=0.06)
    assert np.mean(model.predict(test) == truth) > 0.97


@pytest.mark.parametrize("method", [PULSE, NeighbourDistance, Mahalanobis, NeighbourVote, NeverNew])
def test_sparse_rows_give_the_dense_answers(method):
    dense = method(random_state=0).fit(X, Y).predict(TEST)
    model = method(random_state=0).fit(sparse.csr_array(X), Y)
    assert np.array_equal(model.predict(sparse.csr_array(TEST)), dense)
