"""The fast versions of plain operations give the plain answers."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import lsq_linear, minimize
from scipy.spatial.distance import cdist

from eulac._kernels.compiled import exponentiate_compiled
from eulac._kernels.distances import gaussian, median, squared_distances
from eulac._kernels.expansion import Expansion
from eulac._kernels.landmarks import Landmarks
from eulac._kernels.largest import largest
from eulac.theta._hull import Hull
from eulac.toolkit import solve_dual

quick = settings(max_examples=60, derandomize=True, deadline=None, database=None)


@quick
@given(st.lists(st.floats(allow_nan=False), min_size=1, max_size=70))
def test_largest(values):
    assert largest(np.array(values)) == max(values)


@quick
@given(st.lists(st.floats(-1e9, 1e9), min_size=1, max_size=70))
def test_median(values):
    assert median(np.array(values)) == np.median(values)


@pytest.mark.parametrize("laplace", [False, True])
def test_compiled_kernel_values(laplace):
    exponents = -np.r_[0, np.geomspace(1e-20, 1e30, 9998), np.inf].reshape(100, 100)
    expected = np.exp(-np.sqrt(-exponents) if laplace else exponents)
    found = exponentiate_compiled(exponents, laplace)
    assert found == pytest.approx(expected, abs=1e-13, rel=0)
    assert found.min() > 0


@pytest.mark.parametrize("rows", [0, 1, 2100])
@pytest.mark.parametrize("laplace", [False, True])
def test_a_function_is_its_sum_of_kernels_over_any_blocks(rows, laplace):
    rng = np.random.default_rng(0)
    X, centres, coef = rng.random((rows, 3)), rng.random((300, 3)), rng.normal(size=(300, 2))
    function, scaled = Expansion.build(centres, 5, coef, laplace), 5 * cdist(X, centres) ** 2
    expected = np.exp(-np.sqrt(scaled) if laplace else -scaled) @ coef
    values, remoteness = function.evaluate(X)
    for found in values, function.values(X):
        assert found == pytest.approx(expected, abs=1e-10)
    for found in remoteness, function.remoteness(X):
        assert found == pytest.approx(scaled.min(axis=1) / function.reach, abs=1e-12)


def test_moments_are_the_sums_over_the_chosen_rows():
    X, rows = np.random.default_rng(0).random((9000, 3)), np.arange(1, 9000, 2)
    landmarks = Landmarks(X[:100], 20)
    kernel = np.exp(-20 * cdist(X[rows], landmarks.basis.centres) ** 2)
    gram, total = landmarks.moments(X, rows)
    assert gram == pytest.approx(kernel.T @ kernel, rel=1e-4, abs=1e-9)
    assert total == pytest.approx(kernel.sum(axis=0), rel=1e-4)


@pytest.mark.parametrize("seed", range(4))
def test_smo_with_shared_and_equal_points_equals_a_generic_optimiser(seed):
    rng = np.random.default_rng(seed)
    gram = gaussian(squared_distances(rng.integers(3, size=(12, 2)).astype(float)), 0.5)
    point, target = rng.integers(12, size=30), rng.choice([-1.0, 1.0, 0.3], 30)
    low, high, among = -rng.random(30), rng.random(30), gram[np.ix_(point, point)]

    def cost(alpha):
        return alpha @ among @ alpha / 2 - target @ alpha

    alpha = solve_dual(gram, point, target, low, high, np.zeros(30), 1e-9)[0]
    balanced = {"type": "eq", "fun": np.sum}
    best = minimize(cost, 0 * low, bounds=np.c_[low, high], constraints=balanced, tol=1e-12)
    assert ((low <= alpha) & (alpha <= high)).all()
    assert (alpha.sum(), cost(alpha)) == pytest.approx((0, best.fun), abs=1e-6)


@pytest.mark.parametrize("seed", range(4))
def test_the_distance_to_a_hull_equals_a_generic_optimiser(seed):
    rng = np.random.default_rng(seed)
    points = rng.standard_normal((4, 120))
    hull = Hull(points)
    for point in rng.standard_normal((3, 4)) * [[0.1], [3], [10]]:
        system = np.vstack([points, np.full(120, 1e4)])  # the last row makes the weights sum to 1
        weights = lsq_linear(system, np.append(point, 1e4), (0, 1), "bvls", tol=1e-14).x
        expected = np.linalg.norm(points @ weights - point)
        assert hull.distance(point) == pytest.approx(expected, abs=1e-4)
