"""The detectors' maths, against independent answers."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from sklearn.metrics import roc_auc_score
from sklearn.tree import DecisionTreeClassifier

from eulac._detect import DEFAULTS, forest, interval, shares
from eulac._geometry.views import plain_views

RNG = np.random.default_rng(0)
X = RNG.random((400, 5))


def test_the_table_of_trees_leads_to_the_leaves_of_scikit_learn():
    view = plain_views(X)[0]
    rows = view(X).astype(np.float32)
    trees = [DecisionTreeClassifier(random_state=0).fit(rows, X[:, at] > X[:, 0]) for at in (1, 2)]
    table = forest._table(view, [tree.tree_ for tree in trees])
    assert np.array_equal((table.leaves(X) - table.roots).T, [tree.apply(rows) for tree in trees])
    with pytest.raises(ValueError, match="leaves its tree"):
        replace(table, children=np.where(table.children > 0, 0, -1))


def test_no_row_sees_its_own_label_or_its_twins():
    codes = np.tile(np.where(np.arange(400) % 2, -1, 0), 2)
    twins = np.tile(np.arange(400), 2)
    votes = forest.grow(np.vstack([X, X]), codes, twins, DEFAULTS, np.random.default_rng(0))[1]
    assert roc_auc_score(codes < 0, votes[:, -1]) == pytest.approx(0.5, abs=0.08)


def test_with_one_class_the_gain_is_that_of_a_g_test():
    codes = np.r_[[0] * 300, [-1] * 400]
    odds = np.r_[[30.0] * 6, [-30.0] * 294, [30.0] * 50, [-30.0] * 350]
    free = DEFAULTS._replace(growth_penalty=0)
    found = shares.fit_shares(codes, np.zeros(700, int), odds, np.zeros(700), np.ones(700), free)
    g = stats.chi2_contingency([[6, 294], [50, 350]], False, "log-likelihood").statistic
    assert found.gain == pytest.approx(g / 2, rel=1e-3)
    assert_allclose(found.ratios, 350 / 294, rtol=1e-3)


def test_a_class_whose_labelled_rows_are_suspects_explains_the_others():
    codes = np.r_[[0] * 300, [1] * 5, [-1] * 500]
    odds = np.r_[[-30.0] * 300, [30.0] * 5, [-30.0] * 300, [30.0] * 200]
    found = shares.fit_shares(codes, np.zeros(805, int), odds, odds, np.ones(805), DEFAULTS)
    assert found.gain < DEFAULTS.significant_gain / 2
    assert_allclose(found.ratios_if_none, [1, 40], rtol=0.02)


@pytest.mark.parametrize("distance", [0, 2, 6])
def test_visibility_is_the_power_at_two_per_cent(distance):
    codes = np.arange(20_000) % 2
    scores = RNG.normal(size=(20_000, 2)) + distance * np.eye(2)[codes]
    expected = stats.norm.sf(stats.norm.ppf(0.98) - distance)
    assert interval.visibility(scores, codes, DEFAULTS) == pytest.approx(expected, abs=0.02)
