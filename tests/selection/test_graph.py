"""The default score's parts, against independent answers."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from eulac._geometry.graph import transitions
from eulac._geometry.neighbours import nearest


@pytest.mark.parametrize(("rows", "count"), [(2, 1), (21, 20), (83, 20), (997, 1), (997, 20)])
def test_the_search_is_exact(rows, count):
    Z = np.random.default_rng(rows).standard_normal((rows, 3))
    expected = cdist(Z, Z).argsort(axis=1)[:, 1 : count + 1]
    assert np.array_equal(np.sort(nearest(Z, count, Z, np.arange(rows))), np.sort(expected))


def test_a_walk_stays_in_its_cluster():
    side = np.arange(100) % 2
    Z = np.random.default_rng(1).standard_normal((100, 3)) + 20 * side[:, None]
    steps = transitions(Z).toarray()
    assert steps.sum(axis=1) == pytest.approx(1)
    assert steps.min() == 0
    assert not steps[side[:, None] != side].any()
