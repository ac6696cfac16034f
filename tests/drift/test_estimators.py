"""What the estimators do under drift."""

import warnings

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import eulac
from eulac import EULAC, AssumptionWarning, RefinedEULAC
from eulac._detect.moved.alignment import aligned
from eulac._drift import examine
from eulac.metrics import macro_f1
from tests.problems import blobs, bundled, real

quiet = pytest.mark.filterwarnings("ignore::eulac.AssumptionWarning")


def moved(step=(0.12, -0.1), **design):
    X, y, test, truth = blobs(150, 400, **design)
    return X + np.multiply(step, (y < 0)[:, None]), y, test + step, truth


def writers(hidden):
    """The writers of the test file are labelled, and others follow."""
    (own, y), (others, truth) = (bundled(f"pendigits/pendigits.{part}") for part in ("tes", "tra"))
    rows = np.flatnonzero(~np.isin(y, hidden))[:800]
    X, y = np.vstack([own[rows], others[:1200]]), np.r_[y[rows], [-1] * 1200]
    return X, y, others[-1000:], np.where(np.isin(truth, hidden), -1, truth)[-1000:]


def test_without_drift_the_test_changes_nothing():
    X, y, test, _ = real(labelled=200, unlabelled=400)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        tested, trusting = (
            RefinedEULAC(random_state=0, drift=d).fit(X, y) for d in ("auto", False)
        )
    assert not tested.drift_detected_ and not any(tested.drift_.values())
    assert np.array_equal(tested.decision_function(test), trusting.decision_function(test))


def test_drift_true_skips_the_test():
    X, y, test, truth = blobs()
    model = RefinedEULAC(random_state=0, drift=True).fit(X, y)
    assert model.drift_detected_ and model.drift_.moved == []
    assert macro_f1(truth, model.predict(test)) > 0.97


@quiet
@pytest.mark.parametrize("hidden", [[], [0, 4]])
def test_other_writers_are_not_new_classes(hidden):
    X, y, test, truth = writers(hidden)
    model = RefinedEULAC(random_state=0).fit(X, y)
    assert model.drift_detected_ and model.drift_.moved
    assert macro_f1(truth, model.predict(test)) > 0.92
    assert model.theta_ == pytest.approx(np.mean(truth >= 0), abs=0.05)
    assert model.theta_interval_[0] <= np.mean(truth >= 0) <= model.theta_interval_[1]


@quiet
def test_a_fit_under_drift_does_not_depend_on_the_columns_zeros_or_units():
    X, y, test, _ = writers([0, 4])
    gain, offset = np.geomspace(0.01, 100, 16), np.linspace(-500, 500, 16)
    plain = RefinedEULAC(random_state=0).fit(X, y).predict(test)
    scaled = RefinedEULAC(random_state=0).fit(X * gain + offset, y).predict(test * gain + offset)
    assert np.mean(plain == scaled) > 0.995


@quiet
@pytest.mark.parametrize("strength", [0.02, 0.03, 0.04, 0.3])
@pytest.mark.parametrize("seed", range(3))
def test_no_strength_of_gain_and_offset_makes_every_row_new(strength, seed):
    X, y, _, _ = real(labelled=400, unlabelled=800)
    plain = RefinedEULAC(random_state=0).fit(X, y).theta_
    gain, offset = strength * np.random.default_rng(seed).normal(size=(2, X.shape[1]))
    X = np.where(y[:, None] < 0, X * (1 + gain) + offset * X.std(axis=0), X)
    assert RefinedEULAC(random_state=0).fit(X, y).theta_ == pytest.approx(plain, abs=0.1)


@quiet
def test_rows_of_uneven_noise_are_not_a_new_class():
    X, y = bundled("pendigits/pendigits.tra")
    X, y, rng = X[:2000].astype(float), y[:2000].copy(), np.random.default_rng(0)
    y[1000:] = -1
    X[1000:] += 0.2 * X.std(axis=0) * rng.normal(size=(1000, 16)) * rng.exponential(size=(1000, 1))
    assert (
        not examine(X, y).moved and RefinedEULAC(drift=False, random_state=0).fit(X, y).theta_ < 0.8
    )
    model = RefinedEULAC(random_state=0).fit(X, y)
    assert model.drift_detected_ and model.theta_ > 0.95


@quiet
@pytest.mark.parametrize("seed", range(2))
def test_a_few_noisy_rows_that_leave_no_hole_raise_no_alarm(seed):
    X, y = bundled("pendigits/pendigits.tra")
    X, y, rng = X[:1200].astype(float), y[:1200].copy(), np.random.default_rng(seed)
    y[600:] = -1
    X[600:690] += 0.5 * X.std(axis=0) * rng.normal(size=(90, 16))
    unchecked = RefinedEULAC(without=("fringe_check",), random_state=0).fit(X, y)
    assert unchecked.theta_interval_[1] < 1
    low, high = RefinedEULAC(random_state=0).fit(X, y).theta_interval_
    assert high == 1 and low <= unchecked.theta_ < 0.95  # both explanations stay in the interval


@pytest.mark.parametrize(("labelled", "unlabelled"), [(500, 60), (1500, 150)])
@pytest.mark.parametrize("configuration", range(2))
def test_new_classes_in_a_small_batch_are_no_fringe(labelled, unlabelled, configuration):
    X, y, test, truth = real(configuration=configuration, labelled=labelled, unlabelled=unlabelled)
    model = RefinedEULAC(random_state=0).fit(X, y)
    assert not model.drift_detected_ and model.theta_interval_[1] < 1
    assert macro_f1(truth, model.predict(test)) > 0.85


@quiet
@pytest.mark.parametrize("step", [(0.12, -0.1), (0.2, 0), (5, 5)])
@pytest.mark.parametrize("seed", range(3))
def test_clusters_that_move_together_are_followed(step, seed):
    X, y, test, truth = moved(step, seed=seed)
    model = RefinedEULAC(random_state=0).fit(X, y)
    assert sorted(model.drift_.moved) == [0, 1, 2]
    assert macro_f1(truth, model.predict(test)) > 0.95


@quiet
def test_one_moved_class_and_its_column_are_named():
    X, y, *_ = blobs(300, 400)
    X[y == 1, 0] -= 0.22
    names = np.array(["oak", "birch", "elm", ""])[y]
    model = RefinedEULAC(unlabelled="", augmented_label="new", random_state=0)
    model.fit(pd.DataFrame(X, columns=["height", "girth"]), names)
    assert (model.drift_.moved, model.drift_.columns) == (["birch"], ["height"])
    assert model.theta_ == pytest.approx(0.75, abs=0.03)


def test_a_vanished_class_is_named_and_takes_no_new_rows():
    X, y, test, truth = blobs(150, 400, shares=[0.35, 0, 0.35, 0.3])
    model = RefinedEULAC(unlabelled="", augmented_label="new", random_state=0)
    with pytest.warns(AssumptionWarning, match="'birch'"):
        model.fit(X, np.array(["oak", "birch", "elm", ""])[y])
    assert (model.drift_.vanished, model.drift_.moved) == (["birch"], [])
    assert model.is_new(test[truth < 0]).mean() > 0.95


def test_changed_shares_are_allowed_for():
    X, y, test, truth = blobs(300, 600, shares=[0.6, 0.1, 0.1, 0.2])
    model = RefinedEULAC(random_state=0).fit(X, y)
    assert model.drift_detected_ and model.drift_.shares_changed and not model.drift_.moved
    assert macro_f1(truth, model.predict(test)) > 0.97


def test_a_date_is_named_and_decides_nothing(tmp_path):
    X, y, test, truth = blobs()
    table = pd.DataFrame(X, columns=["a", "b"]).assign(day=np.arange(len(y)) // 3)
    with pytest.warns(AssumptionWarning, match="Column 'day' alone"):
        model = RefinedEULAC(random_state=0).fit(table, y)
    assert model.drift_.separating == ["day"]
    eulac.save(model, tmp_path / "model")
    later = pd.DataFrame(test, columns=["a", "b"]).assign(day=5000)
    assert macro_f1(truth, eulac.load(tmp_path / "model").predict(later)) > 0.97


def test_drift_that_may_be_novelty_gives_a_wide_interval_and_a_warning():
    rng = np.random.default_rng(0)
    y = np.r_[np.arange(300) % 3, [-1] * 600]
    X = rng.normal(size=(900, 2)) + np.array([[0, 0], [3, 0], [0, 3], [0, 0]])[y]
    X[y < 0] = rng.uniform(-1, 9, (600, 2))
    with pytest.warns(AssumptionWarning, match="cannot be told from novelty"):
        low, high = RefinedEULAC(random_state=0, drift=True).fit(X, y).theta_interval_
    assert high - low > 0.2


def test_a_batch_with_no_known_class_is_new_but_may_be_anything():
    X, y, test, truth = blobs(shares=[0, 0, 0, 1])
    with pytest.warns(AssumptionWarning) as caught:
        model = RefinedEULAC(random_state=0).fit(X, y)
    assert any("between 0% and 100%" in str(warning.message) for warning in caught)
    assert model.is_new(test[truth < 0]).all() and model.theta_interval_ == (0, 1)


@quiet
def test_a_given_theta_is_kept():
    X, y, *_ = moved()
    model = RefinedEULAC(theta=0.5, random_state=0).fit(X, y)
    assert model.theta_ == 0.5 and model.theta_interval_ == (0.5, 0.5)
    assert model.is_new(X[y < 0]).mean() == pytest.approx(0.5, abs=0.06)


@quiet
def test_a_rare_cluster_among_many_moved_rows_is_found():
    X, y, test, truth = blobs(600, 30_000, shares=[0.333, 0.333, 0.331, 0.003])
    model = RefinedEULAC(random_state=0).fit(X + 0.1 * (y < 0)[:, None], y)
    assert model.drift_detected_ and model.theta_ == pytest.approx(0.997, abs=0.002)
    assert macro_f1(truth, model.predict(test + 0.1)) > 0.95


@quiet
@pytest.mark.parametrize("width", [16, 5000])
def test_sparse_rows_and_the_model_file(width, tmp_path):
    X, y, test, truth = writers([0, 4])
    X, test = (sparse.csr_matrix(rows) for rows in (X, test))
    X.resize(X.shape[0], width), test.resize(test.shape[0], width)
    model = RefinedEULAC(random_state=0).fit(X, y)
    assert model.drift_detected_ and macro_f1(truth, model.predict(test)) > 0.9
    eulac.save(model, tmp_path / "model")
    loaded = eulac.load(tmp_path / "model")
    assert loaded.drift_ == model.drift_ and loaded.drift_detected_
    assert np.array_equal(loaded.predict_proba(test), model.predict_proba(test))


def test_alignment_undoes_a_gain_and_an_offset_whatever_the_shares():
    rng = np.random.default_rng(0)
    centres, gain, offset = rng.normal(size=(3, 4)), rng.uniform(0.6, 1.6, 4), rng.normal(size=4)
    own, others = rng.integers(3, size=20_000), rng.choice(3, 20_000, p=[0.7, 0.2, 0.1])
    before, after = (centres[codes] + rng.normal(size=(20_000, 4)) for codes in (own, others))
    weights = np.eye(3)[own], np.eye(3)[others]
    found = aligned(before, after * gain + offset, weights, np.zeros(4), np.full(4, 50))
    assert np.sqrt(np.mean((found - before * gain - offset) ** 2)) < 0.03


@pytest.mark.parametrize("method", [EULAC(random_state=0), RefinedEULAC(drift=False)])
def test_methods_that_assume_no_drift_warn_whatever_their_theta(method):
    X, y, *_ = writers([])
    with pytest.warns(AssumptionWarning, match="lie where no unlabelled row does"):
        method.fit(X, y)
    X, y, *_ = moved((5, 5))
    with pytest.warns(AssumptionWarning, match="Almost no unlabelled row"):
        method.fit(X, y)


@pytest.mark.extra("torch")
def test_the_deep_estimator_warns():
    from eulac import deep

    with pytest.warns(AssumptionWarning, match="assumes that nothing has drifted"):
        deep.DeepEULAC(theta=0.75, epochs=1).fit(*moved()[:2])
