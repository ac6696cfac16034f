"""The maths, against generic optimisers, brute force and known labels."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import optimize
from scipy.spatial.distance import cdist

from eulac import EULAC
from eulac._core.risk import unbiased_error, unbiased_risk
from eulac._core.rows import twin_groups
from eulac._kernels.classifier import project_on_simplex
from eulac._kernels.distances import Basis, squared_distances
from eulac._kernels.landmarks import Landmarks
from eulac._kernels.ridge import ExactRidge, LandmarkRidge
from eulac._kernels.search import choose_gamma, choose_lam
from eulac._unbiased import exact
from tests.problems import blobs

PSI = {
    "squared": lambda z: (1 - z) ** 2 / 4,
    "logistic": lambda z: np.log1p(np.exp(-z)),
    "double_hinge": lambda z: np.maximum.reduce([-z, (1 - z) / 2, 0 * z]),
}


def kernel(A, B, gamma):
    return np.exp(-gamma * cdist(A, B, "sqeuclidean"))


def generic_minimiser(features, pull, hidden, sign, loss, lam):
    """One output's weights on explicit features. The hinge becomes a quadratic programme."""
    margins, size = sign * features[hidden], features.shape[1]
    if loss != "double_hinge":
        found = optimize.minimize(
            lambda w: lam * w @ w - pull @ w + PSI[loss](margins @ w).mean(),
            np.zeros(size),
            tol=1e-10,
        )
        return found.x

    def slack(v):
        z, xi = margins @ v[:size], v[size:]
        return np.r_[xi, xi + z, xi - (1 - z) / 2]

    return optimize.minimize(
        lambda v: lam * v[:size] @ v[:size] - pull @ v[:size] + v[size:].mean(),
        np.r_[np.zeros(size), np.ones(hidden.sum())],
        constraints={"type": "ineq", "fun": slack},
        method="SLSQP",
        options={"ftol": 1e-13, "maxiter": 500},
    ).x[:size]


@pytest.mark.parametrize("loss", PSI)
@pytest.mark.parametrize("theta", [0.6, {0: 0.1, 1: 0.4}])
@pytest.mark.parametrize(("n_components", "gap"), [(None, 2e-3), (26, 4e-2)])
def test_solution_is_the_generic_optimisers(loss, theta, n_components, gap):
    X, y, *_ = blobs(10, 16, known=2, spread=0.2)
    values, vectors = np.linalg.eigh(kernel(X, X, 4))
    features = vectors * np.sqrt(values.clip(0))
    shares = theta if isinstance(theta, dict) else {0: 0.3, 1: 0.3}
    pulls = [shares[k] * features[y == k].mean(axis=0) for k in (0, 1)]
    weights = [
        generic_minimiser(features, pull, y < 0, sign, loss, 0.02)
        for pull, sign in zip([*pulls, -sum(pulls)], [-1, -1, 1], strict=True)
    ]
    model = EULAC(theta, loss, 0.02, 4, n_components=n_components, random_state=0).fit(X, y)
    assert_allclose(model.decision_function(X), features @ np.array(weights).T, atol=gap)
    assert model.norm_ == pytest.approx(np.linalg.norm(weights), abs=gap)


@pytest.mark.parametrize("loss", [*PSI, "zero_one"])
@pytest.mark.parametrize("shares", [[0.3, 0.3], [0.1, 0.5]])
def test_risk_estimate_is_unbiased(loss, shares):
    rng, shares = np.random.default_rng(0), np.array(shares)
    scores = np.eye(3)[:, None] + rng.normal(size=(3, 200, 3))  # class × row × output
    if loss == "zero_one":
        costs = (scores.argmax(axis=2) != np.arange(3)[:, None]).mean(axis=1)
    else:
        costs = PSI[loss](scores * (2 * np.eye(3) - 1)[:, None]).sum(axis=2).mean(axis=1)
    prior, codes, estimates = [*shares, 0.4], np.repeat([0, 1, -1], [30, 20, 80]), []
    for _ in range(1500):
        drawn = scores[np.r_[codes[:50], rng.choice(3, 80, p=prior)], rng.integers(200, size=130)]
        estimates.append(
            unbiased_error(drawn.argmax(axis=1), codes, shares)
            if loss == "zero_one"
            else unbiased_risk(drawn, codes, shares, loss)
        )
    assert abs(np.mean(estimates) - costs @ prior) < 3.5 * np.std(estimates) / np.sqrt(1500)


def with_twins():
    X, y, *_ = blobs(12, 20, known=2, spread=0.2)
    X[2], X[14], X[21] = X[0], X[1], X[20]  # labelled twins, a mixed pair, unlabelled twins
    return X, y, twin_groups(X)


def test_leave_one_out_equals_refitting():
    (X, y, groups), shares, lam = with_twins(), np.array([0.2, 0.4]), 0.01
    scores = exact.leave_one_out(kernel(X, X, 3), y, shares, groups)(lam)
    for row in range(len(X)):
        rest = groups != groups[row]
        gain = np.sum(y < 0) / np.sum(y[rest] < 0)  # the ridge 4λU stays as it is
        refit = exact.solve(X[rest], y[rest], shares * gain, "squared", lam * gain, 3)
        assert_allclose(scores[row], refit.evaluate(X[[row]])[0][0], atol=1e-8)


@pytest.mark.parametrize("laplace", [False, True])
def test_ridge_scores_equal_refitting(laplace):
    (X, _, groups), rng = with_twins(), np.random.default_rng(0)
    gram = np.exp(-np.sqrt(3) * cdist(X, X)) if laplace else kernel(X, X, 3)
    exact = ExactRidge(X, squared_distances(X), 3, 0.1, groups, laplace)
    streamed = LandmarkRidge(X, Landmarks(X, 3, laplace), 0.1, groups)
    for targets in rng.random((2, len(X), 3)):
        expected = []
        for row, group in enumerate(groups):
            rest = groups != group
            inverse = np.linalg.inv(gram[np.ix_(rest, rest)] + 0.1 * np.eye(rest.sum()))
            expected.append(gram[row, rest] @ inverse @ targets[rest])
        assert_allclose(exact.held_out(targets), expected, atol=1e-3)
        assert_allclose(streamed.held_out(targets), expected, atol=2e-2)


@pytest.mark.parametrize("offset", [0, 1e9])
def test_kernel_keeps_its_digits_far_from_the_origin(offset):
    A, B = np.random.default_rng(0).random((2, 30, 4)) + offset
    assert_allclose(squared_distances(A, B), cdist(A, B, "sqeuclidean"), atol=1e-9)
    assert_allclose(Basis(B, 2, single=True)(A), kernel(A, B, 2), atol=1e-5)


def test_projection_is_the_nearest_probability_vector():
    rng = np.random.default_rng(0)
    values, rivals = rng.normal(size=(50, 4)), rng.dirichlet(np.full(4, 0.3), 500)
    projected = project_on_simplex(values)
    assert_allclose(projected.sum(axis=1), 1)
    assert (np.linalg.norm(values - projected, axis=1) <= cdist(values, rivals).min(axis=1)).all()


def test_grids_grow_where_an_edge_wins():
    assert choose_lam(lambda lam: abs(np.log(lam / 1e-7))) == pytest.approx(1e-7)
    assert choose_gamma(lambda gamma: abs(np.log(gamma / 40.5)), median=2) == pytest.approx(40.5)
