"""Only a new class raises the alarm, and the interval holds where classes overlap."""

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

import eulac
from eulac import RefinedEULAC
from eulac.discovery import NewClassFinder
from tests.problems import bundled
from tests.refined.problems import gaussians

pytestmark = pytest.mark.filterwarnings("ignore::eulac.AssumptionWarning")


def digits(labelled, batch, seed=0):
    """So many rows of each digit. The truth is -1 for one with no labelled row."""
    X, classes = bundled("pendigits/pendigits.tra")
    rng = np.random.default_rng(seed)
    rows = [rng.permutation(np.flatnonzero(classes == digit)) for digit in range(len(batch))]
    own = np.concatenate([some[:count] for some, count in zip(rows, labelled, strict=True)])
    others = np.concatenate([some[len(some) - n :] for some, n in zip(rows, batch, strict=True)])
    truth = np.where(np.isin(classes[others], classes[own]), classes[others], -1)
    return X[np.r_[own, others]], np.r_[classes[own], [-1] * len(others)], truth


@pytest.mark.parametrize("seed", range(2))
def test_a_surge_is_named_and_raises_no_alarm(seed):
    X, y, truth = digits([40] * 6, [200] + [40] * 5, seed)
    model = RefinedEULAC(random_state=0).fit(X, y)
    assert model.theta_interval_[1] == 1 and (model.drift_.grew, model.drift_.shrank) == ([0], [])
    assert np.mean(model.predict(X[y < 0]) == truth) > 0.96


def test_a_class_with_few_labels_raises_none_but_for_the_test_of_the_shares():
    highs = []
    for seed in range(3):
        X, y, _ = digits([60] * 5 + [3], [60] * 5 + [120], seed)
        models = [RefinedEULAC(random_state=0, without=off) for off in ([], ["shares_test"])]
        highs.append([model.fit(X, y).theta_interval_[1] for model in models])
    assert np.min(highs, axis=0)[0] == 1 > np.min(highs, axis=0)[1]


def test_a_new_class_is_found_beside_a_surge_and_a_class_of_one_row():
    X, y, truth = digits([60] * 4 + [1, 0, 0], [240, 60, 60, 60, 1, 0, 80])
    model = RefinedEULAC(random_state=0).fit(X, y)
    low, high = model.theta_interval_
    assert low <= np.mean(truth >= 0) <= high < 1
    assert np.mean(model.is_new(X[y < 0]) == (truth < 0)) > 0.96


@pytest.mark.parametrize("far", [False, True])
def test_copies_are_one_row_as_evidence_and_many_as_a_share(far):
    X, y, _ = gaussians(200, 240, 0)
    row = X[-1] + 30 if far else X[y == 0].mean(axis=0)
    finder = NewClassFinder(random_state=0).fit(np.vstack([X, [row] * 60]), np.r_[y, [-1] * 60])
    assert [rows.tolist() for rows in finder.repeats_] == [list(range(440, 500))]
    assert finder.n_new_ == 0 and finder.theta_interval_[1] == 1
    assert finder.theta_ == pytest.approx(0.8 if far else 1, abs=0.02)
    assert (finder.theta_interval_[0] < 0.8) == far


def test_values_that_recur_by_nature_are_no_burst():
    X, y, _ = gaussians(600, 900, 0, columns=2)
    assert RefinedEULAC(random_state=0).fit(np.round(X / 2), y).repeats_ == []


def by_rules(rows, seed):
    """Two of 30 columns give the class; the last class, of 10%, has no labelled row."""
    X = np.random.default_rng(seed).random((rows, 30))
    return X, np.where(X[:, 0] > 0.9, -1, X[:, 1] > 0.5)


def test_trees_see_a_class_in_one_column_of_many_and_fit_in_the_model_file(tmp_path):
    (X, truth), (test, answers) = by_rules(900, 0), by_rules(600, 1)
    y = np.where(np.arange(900) < 450, truth, -1)
    kept = (np.arange(900) >= 450) | (truth >= 0)
    model = RefinedEULAC(random_state=0).fit(X[kept], y[kept])
    assert model.detector_.name == "forest" and model.theta_interval_[1] < 1
    kernels = RefinedEULAC(random_state=0, without=["forest"]).fit(X[kept], y[kept])
    areas = [roc_auc_score(answers < 0, own.novelty_score(test)) for own in (kernels, model)]
    assert areas[0] < 0.75 < 0.85 < areas[1]
    eulac.save(model, tmp_path / "model")
    assert np.array_equal(
        eulac.load(tmp_path / "model").novelty_score(test), model.novelty_score(test)
    )


def test_the_interval_widens_as_the_known_classes_overlap():
    widths, limits = [], []
    for spread in 3, 0.5:
        X, y, _ = gaussians(400, 400, 80, spread=spread)
        model = RefinedEULAC(random_state=0).fit(X, y)
        low, high = model.theta_interval_
        assert low <= 0.8 <= high
        widths.append(high - low), limits.append(model.detection_limit_)
    assert widths[0] < 0.12 < 0.3 < widths[1] and limits[0] < 0.06 < 0.2 < limits[1]


def test_a_class_at_the_detection_limit_is_found():
    limit = RefinedEULAC(random_state=0).fit(*gaussians(300, 300, 0)[:2]).detection_limit_
    problems = [gaussians(300, 300, round(300 * limit), seed=seed)[:2] for seed in range(4)]
    assert all(RefinedEULAC(random_state=0).fit(*own).theta_interval_[1] < 1 for own in problems)


def test_a_group_that_stands_apart_keeps_its_lower_bound_under_slight_drift():
    X, y, _ = gaussians(400, 3000, 60)
    finder = NewClassFinder(random_state=0, drift=True).fit(X + 0.1 * (y < 0)[:, None], y)
    assert finder.drift_.slight and [group.size for group in finder.groups_] == [60]
    assert finder.estimator_.theta_interval_[1] == 1
    assert 0.98 <= finder.theta_interval_[1] < 0.99
