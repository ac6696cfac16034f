"""What EULAC and Refined EULAC promise beyond the common contract."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import eulac
from eulac import EULAC, RefinedEULAC
from eulac.metrics import macro_f1, risk_scorer
from eulac.theta import BBE, KM, TailRatio
from tests.problems import blobs, real

X, Y, TEST, TRUTH = blobs()
both = pytest.mark.parametrize("method", [EULAC, RefinedEULAC])
solvers = pytest.mark.parametrize("n_components", [None, 80])


def accuracy(model, test=TEST, truth=TRUTH):
    return np.mean(model.predict(test) == truth)


@both
@pytest.mark.parametrize(
    "theta", [0, 1.1, -0.2, np.nan, "half", True, None, {0: 0.5}, {0: 1, 1: 1, 2: 1}]
)
def test_bad_theta(method, theta):
    with pytest.raises(ValueError, match="theta"):
        method(theta).fit(X, Y)


@both
def test_bad_rows(method):
    with pytest.raises(ValueError, match="NaN"):
        method().fit(np.where(X > 0.9, np.nan, X), Y)
    with pytest.raises(ValueError, match="expecting 2 features"):
        method(0.75).fit(X, Y).predict(TEST[:, :1])


@both
@solvers
@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("case", ["one class", "one-row class", "constant column", "copies"])
def test_awkward_data(method, case, n_components):
    X, y, test, truth = blobs(known=1 if case == "one class" else 3)
    if case == "one-row class":
        X, y = np.vstack([X, [0.5, 1.4]]), np.append(y, 3)
    elif case == "constant column":
        X, test = (np.column_stack([rows, np.full(len(rows), 7)]) for rows in (X, test))
    elif case == "copies":
        X, y = np.vstack([X, X, X]), np.tile(y, 3)
    model = method(n_components=n_components, random_state=0).fit(X, y)
    assert accuracy(model, test, truth) > 0.85
    assert model.theta_ == pytest.approx(np.mean(truth >= 0), abs=0.12)


@both
@solvers
@pytest.mark.filterwarnings("ignore::eulac.AssumptionWarning")
@pytest.mark.parametrize(
    ("rows", "y"), [([[0.0], [1.0]], [0, -1]), ([[1.0, 1.0]] * 30, [0, 1, -1] * 10)]
)
def test_degenerate_data_give_finite_answers(method, n_components, rows, y):
    model = method(n_components=n_components, random_state=0).fit(rows, y)
    assert np.isfinite(model.decision_function(rows)).all()


@both
def test_discrete_rows_are_not_taken_for_copies(method):
    model = method(random_state=0).fit(blobs(200, 400, spread=0).X, blobs(200, 400).y)
    assert accuracy(model, blobs(spread=0).test) == 1


@both
@solvers
def test_far_rows_are_augmented_and_rank_by_distance(method, n_components):
    model = method(n_components=n_components, random_state=0).fit(X, Y)
    far = np.array([[-20.0, 0], [-200, 0], [-1e12, 0]])
    assert_array_equal(model.predict(far), -1)
    assert (np.diff([model.novelty_score(TEST).max(), *model.novelty_score(far)]) > 0).all()
    rows = np.vstack([TEST, far])
    probabilities = model.predict_proba(rows)
    assert_allclose(probabilities.sum(axis=1), 1)
    assert_array_equal(model.classes_[probabilities.argmax(axis=1)], model.predict(rows))


@pytest.mark.parametrize("loss", ["logistic", "double_hinge"])
@solvers
def test_other_losses_tune_themselves(loss, n_components):
    model = EULAC(loss=loss, n_components=n_components, random_state=0).fit(X, Y)
    assert accuracy(model) > 0.97
    assert hasattr(model, "predict_proba") == (loss == "logistic")


@both
@solvers
@pytest.mark.parametrize("extra", [0, 60])
def test_sparse_and_frames_equal_dense(method, n_components, extra):
    train, test = (np.hstack([rows, np.zeros((len(rows), extra))]) for rows in (X, TEST))
    model = method(n_components=n_components, random_state=0)
    dense = model.fit(train, Y).predict(test)
    assert np.mean(model.predict(sparse.csr_matrix(test)) == dense) == 1
    for form in sparse.csr_matrix, sparse.coo_array, pd.DataFrame:
        assert np.mean(model.fit(form(train), Y).predict(form(test)) == dense) > 0.98


@both
@solvers
def test_prior_shift_finds_each_share(method, n_components):
    X, y, *_ = blobs(300, 900, shares=[0.6, 0.1, 0.05, 0.25])
    model = method(prior_shift=True, n_components=n_components, random_state=0).fit(X, y)
    assert_allclose(model.class_shares_, [0.6, 0.1, 0.05], atol=0.07)
    assert model.class_shares_.sum() == pytest.approx(model.theta_)
    assert accuracy(model) > 0.95
    assert model.set_params(theta=0.5).fit(X, y).class_shares_.sum() == pytest.approx(0.5)


@pytest.mark.parametrize(
    "estimator", [KM("km1", "scores"), KM("km2", "scores"), KM("km2"), TailRatio(), BBE()], ids=repr
)
@pytest.mark.parametrize("known", [1, 3])
def test_theta_estimators(estimator, known):
    X, y, *_ = blobs(300, 400, known=known)
    assert estimator.set_params(random_state=0).fit(X, y).theta_ == pytest.approx(
        known / 4, abs=0.11
    )
    assert EULAC(estimator, lam=1e-3, gamma=10).fit(X, y).theta_ == pytest.approx(estimator.theta_)


@pytest.mark.parametrize("labels", [np.array([0, 1, 2, -1]), np.array(["a", "b", "c", "-1"])])
def test_grid_search_needs_no_augmented_label(labels):
    pipeline = make_pipeline(StandardScaler(), EULAC(0.75, lam=1e-3))
    for scoring in risk_scorer(0.75), risk_scorer(0.75, "zero_one"), None:
        search = GridSearchCV(pipeline, {"eulac__gamma": [1e-3, 0.3, 300]}, scoring=scoring, cv=3)
        assert search.fit(X, labels[Y]).best_params_ == {"eulac__gamma": 0.3}
    assert_array_equal(eulac.novelty_score(search, TEST) > 0, search.predict(TEST) == labels[-1])


def test_macro_f1_counts_only_the_classes_present():
    assert macro_f1([0, 0, 1, -1], [0, 5, 1, 1]) == pytest.approx((2 / 3 + 2 / 3 + 0) / 3)


@pytest.mark.parametrize(("method", "least"), [(EULAC, 0.88), (RefinedEULAC, 0.94)])
def test_real_data_exact_and_streamed(method, least):
    X, y, test, truth = real(labelled=300, unlabelled=600)
    for n_components in None, 400:
        model = method(n_components=n_components, random_state=0).fit(X, y)
        assert macro_f1(truth, model.predict(test)) > least


def test_refined_copes_with_different_units():
    X, y, test, truth = real(labelled=300, unlabelled=600)
    units = np.logspace(-4, 4, X.shape[1])
    model = RefinedEULAC(random_state=0).fit(X * units, y)
    assert macro_f1(truth, model.predict(test * units)) > 0.94
    assert model.theta_interval_[0] < np.mean(truth >= 0) < model.theta_interval_[1]


def test_refined_invents_no_new_class():
    problems = [real(configuration=number, theta=1.0) for number in range(4)]
    found = [RefinedEULAC(random_state=0).fit(p.X, p.y).predict(p.test) for p in problems]
    assert np.mean(np.array(found) < 0) < 0.01


def test_each_ablation_changes_the_result():
    parts = [[], ["self_training"], ["soft_labels"], ["learned_metric"], ["several_views"]]
    X, y, test, _ = real(labelled=100, unlabelled=200)
    models = [RefinedEULAC(random_state=0, without=own).fit(X, y) for own in parts]
    assert len({model.novelty_score(test).sum() for model in models}) == 5
    with pytest.raises(ValueError, match=r"'trees'; the parts are .*forest"):
        RefinedEULAC(without=["trees"]).fit(X, y)


@both
def test_an_impossible_exact_fit_is_refused_at_once(method):
    with pytest.raises(MemoryError, match=r"2,000,000 rows.*GB.*n_components"):
        method(n_components=None).fit(np.zeros((2_000_000, 1)), np.arange(2_000_000) % 3 - 1)


def test_streaming_copies_no_memory_map(tmp_path):
    small, y, *_ = blobs(1000, 150_000)
    shape = len(y), 400  # large beside the drift test's fixed 80 MB
    X = np.lib.format.open_memmap(tmp_path / "X.npy", "w+", np.float32, shape)
    X[:, :2] = small
    model = EULAC(0.75, gamma=10, n_components=50, random_state=0)
    tracemalloc.start()
    predicted = model.fit(X, y).predict(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < X.nbytes / 2
    assert np.mean(predicted[:1000] == y[:1000]) > 0.98
