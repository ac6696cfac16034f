"""The search's parts, against independent answers."""

from itertools import product

import numpy as np
import pytest
from scipy import sparse, stats
from scipy.spatial.distance import cdist

from eulac._geometry.least import least
from eulac._geometry.neighbours import nearest
from eulac.discovery._communities import CROWDING, Network
from eulac.discovery._graph import neighbour_graph
from eulac.discovery._valleys import saddle


@pytest.mark.parametrize("distinct", [1, 30, 10**6])
@pytest.mark.parametrize(("width", "count"), [(7, 7), (25, 20), (100, 3), (1003, 20)])
def test_equal_distances_go_by_position(width, count, distinct):
    values = np.random.default_rng(0).integers(0, distinct, (50, width)).astype(np.float32)
    assert np.array_equal(least(values, count), values.argsort(axis=1, kind="stable")[:, :count])


@pytest.mark.parametrize("rows", [2, 9, 1700])
def test_nearest_rows_are_those_of_a_full_sort(rows):
    Z, others = np.random.default_rng(rows).standard_normal((2, rows, 4))
    assert np.array_equal(nearest(Z, 12), cdist(Z, Z).argsort(axis=1)[:, 1:13])
    assert np.array_equal(nearest(Z, 12, others), cdist(Z, others).argsort(axis=1)[:, :12])


def test_the_graph_is_symmetric_and_balanced():
    graph = neighbour_graph(nearest(np.random.default_rng(0).standard_normal((300, 20)), 15))
    assert abs(graph - graph.T).max() < 1e-12
    assert np.ravel(graph.sum(axis=1)) == pytest.approx(1, abs=0.3)


def objective(network, parts, scale):
    inside = network.graph.toarray()[parts[:, None] == parts].sum() / 2
    volumes, known = np.bincount(parts), len(network.expected_sizes)
    crowding = (
        np.maximum(volumes[:known] - network.expected_sizes, 0) ** 2 / network.expected_sizes
    ).sum()
    penalty = network.penalty[parts < known].sum()
    return inside - (volumes**2).sum() / (2 * scale) - penalty - CROWDING * crowding


def random_network(rng, rows=30):
    graph = neighbour_graph(nearest(rng.standard_normal((rows, 2)), 5))
    pins = np.r_[0, 0, 1, 1, np.full(rows - 4, -1)]
    return Network(graph, np.ones(rows), pins, rng.normal(0, 0.1, rows), np.array([3.0, 6.0]))


@pytest.mark.parametrize("seed", range(5))
def test_pins_hold_and_the_search_gains(seed):
    rng = np.random.default_rng(seed)
    network = random_network(rng)
    start = np.r_[0, 0, 1, 1, rng.integers(5, size=26)]
    settled, found = network.settled(start, 25, rng), network.communities(25, rng)
    assert settled[:4].tolist() == found[:4].tolist() == [0, 0, 1, 1]
    assert min(objective(network, parts, 25) for parts in (settled, found)) > objective(
        network, start, 25
    )


@pytest.mark.parametrize("seed", range(5))
def test_a_merge_is_the_best_of_all(seed):
    rng = np.random.default_rng(seed)
    network, parts = random_network(rng), np.r_[0, 0, 1, 1, np.arange(26) % 5]
    best = max(
        objective(network, np.where(parts == group, into, parts), 25)
        for group, into in product(range(2, 5), range(5))
        if group != into
    )
    assert objective(network, network.merged(parts, 4, 25), 25) == pytest.approx(best)


def test_a_ring_of_cliques_falls_into_its_cliques():
    cliques = np.arange(60) // 6
    links = (cliques[:, None] == cliques) & ~np.eye(60, dtype=bool)
    links |= np.roll(np.eye(60, dtype=bool), 1, axis=1)
    graph = sparse.csr_matrix((links | links.T) / 5)
    parts = Network.free(graph).communities(60, np.random.default_rng(0))
    assert np.array_equal(parts[:, None] == parts, cliques[:, None] == cliques)


@pytest.mark.parametrize("apart", [2, 3, 5])
def test_the_saddle_between_two_gaussians(apart):
    A, B = np.random.default_rng(0).standard_normal((2, 20_000, 3))
    density = stats.norm(0, np.hypot(1, 0.1 * apart)).pdf  # as the kernel blurs it
    expected = 2 * density(apart / 2) / (density(0) + density(apart))
    assert saddle(A, B + np.array([apart, 0, 0])) == pytest.approx(expected, abs=0.03)
