"""The fast versions of plain operations give the plain answers."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import lsq_linear, minimize

from eulac._kernels.distances import gaussian, median, squared_distances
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
