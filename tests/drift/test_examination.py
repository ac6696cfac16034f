"""The test for drift, on its own."""

import numpy as np
import pytest
from scipy import sparse
from scipy.stats.contingency import odds_ratio

from eulac._detect import DEFAULTS
from eulac._detect.choice import has_collapsed
from eulac._drift import examine
from eulac._drift.mixing import DEPENDENCE, Mixing
from eulac._drift.sample import drawn
from tests.problems import blobs, bundled, real


def test_it_seldom_cries_wolf():
    problems = [blobs(seed=seed, spread=0.1) for seed in range(40)]
    problems += [real(configuration=number) for number in range(10)]
    assert sum(examine(X, y).detected for X, y, *_ in problems) <= 2


@pytest.mark.parametrize("name", ["pendigits/pendigits", "optdigits/optdigits"])
def test_it_sees_other_writers(name):
    (own, y), (others, _) = bundled(f"{name}.tra"), bundled(f"{name}.tes")
    rows = np.random.default_rng(0).permutation(len(y))[:1000]
    assert examine(np.vstack([own[rows], others]), np.r_[y[rows], [-1] * len(others)]).moved


def test_changed_shares_are_not_movement():
    X, y, *_ = blobs(300, 600, shares=[0.6, 0.1, 0.1, 0.2])
    found = examine(X, y)
    assert found.shifted and not found.moved


@pytest.mark.parametrize(("classes", "labels"), [(100, 2), (100, 10), (1000, 10)])
def test_the_true_theta_is_no_collapse_however_few_labels_a_class_has(classes, labels):
    rng = np.random.default_rng(0)
    known = np.arange(classes).repeat(labels)
    truth = np.r_[known, rng.integers(classes, size=1800), [-1] * 200]
    X = 2 * rng.standard_normal((classes + 1, 32))[truth] + rng.standard_normal((len(truth), 32))
    y = np.r_[known, [-1] * 2000]
    found = examine(X, y)
    assert not has_collapsed(found, y, 0.9, DEFAULTS)
    assert has_collapsed(found, y, 0.1, DEFAULTS) == ((classes, labels) == (100, 10))


def test_copies_of_rows_are_not_drift():
    X, y, *_ = real()
    twice = np.r_[np.arange(len(y)), np.flatnonzero(y >= 0), np.flatnonzero(y >= 0)]
    assert not examine(X[twice], y[twice]).detected


def test_tied_rows_are_not_drift():
    rng = np.random.default_rng(0)
    X = rng.integers(2, size=(1200, 3))
    assert not examine(X, np.where(np.arange(1200) < 400, X[:, 0], -1)).detected


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_matrix])
@pytest.mark.parametrize(
    "column",
    [
        lambda y, rng: np.arange(len(y)),
        lambda y, rng: rng.integers(30, size=len(y)) + 29 * (y < 0),
        lambda y, rng: y < 0,
    ],
    ids=["running number", "date", "constant"],
)
def test_a_separating_column_is_found_and_left_out(column, form):
    X, y, *_ = blobs()
    order = np.argsort(np.where(y < 0, 9, y), kind="stable")  # as in a file sorted by class
    X, y = X[order], y[order]
    found = examine(form(np.column_stack([X, column(y, np.random.default_rng(0))])), y)
    assert found.separating.tolist() == [2] and not found.moved


def test_a_column_that_names_the_classes_is_kept_when_it_moves():
    X, y, *_ = blobs()
    found = examine(X + [3, 0] * (y < 0)[:, None], y)
    assert found.moved and not len(found.separating)


def test_thinning_of_one_class_is_the_plain_odds_ratio_and_its_test():
    middle, top = np.array([[400.0], [900.0]]), np.array([[300.0], [250.0]])
    odds, z = Mixing(middle, top, top, np.empty(0)).thinning()
    table = np.hstack([middle, top]).astype(int)
    assert odds == pytest.approx(odds_ratio(table, kind="sample").statistic, rel=0.01)
    kinds, bands = np.repeat([0, 0, 1, 1], table.ravel()), np.repeat([0, 1, 0, 1], table.ravel())
    expected = np.corrcoef(kinds, bands)[0, 1] * np.sqrt((table.sum() - 1) / DEPENDENCE)
    assert z == pytest.approx(expected)


@pytest.mark.parametrize("even", [False, True])
@pytest.mark.parametrize("seed", range(5))
def test_a_sample_is_bounded_and_keeps_every_class(seed, even):
    rng = np.random.default_rng(seed)
    codes = rng.permutation(np.repeat(np.arange(-1, 12), rng.choice([1, 3, 50, 4000], 13)))
    rows = drawn(codes, 500, rng, even)
    assert len(set(rows)) == len(rows) <= 500 + 12
    assert set(codes[rows]) == set(codes)


def test_one_class_in_place_does_not_hide_that_the_others_have_left():
    rng = np.random.default_rng(0)
    known, batch = np.repeat(np.arange(5), [500] * 4 + [20]), np.repeat(np.arange(5), 50)
    X = 20 * np.eye(6)[np.r_[known, batch]] + rng.standard_normal((len(known) + len(batch), 6))
    X[len(known) :][batch < 4, 5] += 12
    assert examine(X, np.r_[known, [-1] * len(batch)]).empty.tolist() == [0, 1, 2, 3]
