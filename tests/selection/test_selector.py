"""The selector and its rivals, on the inputs that users have."""

import warnings

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.ensemble import IsolationForest
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from eulac import AssumptionWarning, RefinedEULAC
from eulac.baselines import AdaDetect, ConformalIForest
from eulac.selection import NewRowSelector, _score
from tests.problems import blobs, real

X, Y, _, _ = blobs(labelled=300, unlabelled=200)
NEW = (Y < 0) & (X.min(axis=1) > 0.5)


def assert_finds(selector, new=NEW):
    assert selector.selected_[new].mean() >= 0.9
    assert new[selector.selected_].mean() >= 0.75


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kind", [NewRowSelector, AdaDetect, ConformalIForest])
def test_attributes(kind):
    y = np.array(["a", "b", "c", None])[Y]
    model = kind(0.1, 1, unlabelled=None).fit(X + 3 * NEW[:, None], y)
    assert_finds(model)
    assert not model.selected_[Y >= 0].any()
    assert set(model.p_values_[Y >= 0]) == {1}
    assert np.array_equal(np.isnan(model.scores_), Y >= 0)
    assert 0.12 < model.new_share_bound_ < NEW.sum() / 200
    looser = clone(model).set_params(fdr=0.5).fit(X + 3 * NEW[:, None], y)
    assert np.array_equal(looser.selected_, model.q_values_ <= 0.5)
    assert looser.selected_.sum() > model.selected_.sum()


def test_finds_new_digits_better_than_an_isolation_forest():
    digits, y, _, _ = real(labelled=600, unlabelled=400)
    found = [kind(random_state=1).fit(digits, y) for kind in (NewRowSelector, ConformalIForest)]
    assert found[0].new_share_bound_ > max(0.3, found[1].new_share_bound_)


@pytest.mark.parametrize(
    "change",
    [
        lambda X: pd.DataFrame(X, columns=["a", "b"], index=np.arange(len(X))[::-1]),
        lambda X: (X * 200).astype(np.uint8),
        lambda X: X * [1e-12, 1e12] + [0, 1e15],
        lambda X: np.column_stack([X, np.ones((len(X), 3))]),
        lambda X: np.repeat(X, 40, axis=1),
        lambda X: np.repeat(X * [1, 1e6], 40, axis=1),
        lambda X: np.where(np.arange(len(X))[:, None] == 5, -9999, X),
        sparse.coo_array,
        lambda X: sparse.csr_matrix(np.repeat(X * [1, 1e6], 40, axis=1)),
        lambda X: sparse.csr_matrix((X.ravel(), [7, 10**9] * len(X), range(0, X.size + 1, 2))),
    ],
    ids=["frame", "uint8", "units", "flat", "wide", "mixed", "far", "coo", "csr", "huge"],
)
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_inputs(change):
    assert_finds(NewRowSelector(random_state=1).fit(change(X), Y))


def test_one_known_class_and_more_classes_than_columns_of_the_walk():
    assert_finds(NewRowSelector(random_state=1).fit(X, np.minimum(Y, 0)))
    many = np.where(Y < 0, -1, Y + 3 * (np.arange(len(Y)) // 15))
    assert_finds(NewRowSelector(random_state=1).fit(X, many))


def test_scattered_new_rows():
    rows = X.copy()
    rows[NEW] = np.random.default_rng(1).uniform(-3, 4, (NEW.sum(), 2))
    rows = np.column_stack(
        [rows, np.random.default_rng(2).standard_normal((len(X), 6)) * (1 + 9 * NEW[:, None])]
    )
    assert_finds(NewRowSelector(random_state=1).fit(rows, Y))


def test_categories_where_every_row_recurs():
    model = NewRowSelector(random_state=1).fit(X.round(), Y)
    assert np.array_equal(model.selected_, NEW)


def test_rows_beyond_the_graph(monkeypatch):
    monkeypatch.setattr(_score, "GRAPH_ROWS", 350)
    monkeypatch.setattr(_score, "POOLED_ROWS", (200, 200))
    X, y, _, _ = blobs(labelled=600, unlabelled=3000, shares=[0.3, 0.3, 0.3, 0.1])
    assert_finds(NewRowSelector(random_state=1).fit(X, y), (y < 0) & (X.min(axis=1) > 0.5))


@pytest.mark.parametrize(
    "scorer",
    [
        lambda X, y: X["a"] + X["b"],
        make_pipeline(make_column_transformer((StandardScaler(), ["a", "b"])), RefinedEULAC()),
        make_pipeline(StandardScaler(), IsolationForest()),
    ],
    ids=["function", "method", "outlier detector"],
)
def test_a_users_scorer(scorer):
    frame = pd.DataFrame(X + NEW[:, None], columns=["a", "b"])
    first, second = (NewRowSelector(0.1, 1, scorer).fit(frame, Y) for _ in range(2))
    assert_finds(first)
    assert np.array_equal(first.p_values_, second.p_values_)
    assert not hasattr(scorer, "n_features_in_")


@pytest.mark.parametrize(
    ("arguments", "y", "cause"),
    [
        ({"fdr": 10}, Y, "'fdr' parameter"),
        ({"scorer": "forest"}, Y, "'scorer' parameter"),
        ({"scorer": lambda X, y: X}, Y, r"each of 500 rows, but gave the shape \(500, 2\)"),
        ({"scorer": lambda X, y: y * np.nan}, Y, "gave NaN"),
        ({"scorer": LogisticRegression()}, Y, "neither novelty_score nor score_samples"),
        ({}, Y % 3, "no unlabelled row"),
        ({}, Y[1:], "inconsistent numbers"),
    ],
)
def test_bad_input(arguments, y, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        NewRowSelector(**arguments).fit(X, y)


@pytest.mark.parametrize(
    ("labelled", "new", "limit"),
    [
        (1, 50, "no row can be flagged"),
        (12, 50, "no row can be flagged"),
        (30, 50, "at least 106 of the 200"),
        (300, 5, r"at least 9 of the 155 unlabelled rows, and only [5-8] stand out"),
    ],
)
def test_says_when_labelled_rows_are_too_few(labelled, new, limit):
    rows = np.r_[:labelled, np.flatnonzero((Y < 0) & ~NEW), np.flatnonzero(NEW)[:new]]
    with pytest.warns(UserWarning, match=f"Too few labelled rows.* with {labelled} .*{limit}"):
        model = NewRowSelector(random_state=1).fit(X[rows] + NEW[rows, None], Y[rows])
    assert not model.selected_.any()


@pytest.mark.parametrize("rows", [X[~NEW], np.zeros((450, 60)), sparse.csr_matrix((450, 60))])
def test_a_quiet_batch_gets_no_flag_and_no_warning(rows):
    with warnings.catch_warnings(action="error"):
        model = NewRowSelector(random_state=1).fit(rows, Y[~NEW])
    assert (model.selected_.sum(), model.new_share_bound_) == (0, 0)


@pytest.mark.parametrize(
    ("rows", "y", "cause"),
    [
        (
            X + 0.12 * (Y < 0)[:, None],
            Y,
            "known classes seem to have changed|no unlabelled row res",
        ),
        (np.column_stack([X, np.arange(len(X))]), Y, "Column 'c' alone"),
        (*blobs(300, 400, shares=[0.7, 0.1, 0.1, 0.1])[:2], "shares differ"),
    ],
    ids=["moved", "a counter", "shares"],
)
def test_drift_voids_the_guarantee(rows, y, cause):
    frame = pd.DataFrame(rows, columns=list("abc")[: rows.shape[1]])
    with pytest.warns(AssumptionWarning, match=f"({cause}).*voids the guarantee") as caught:
        selector = NewRowSelector(random_state=1).fit(frame, y)
    assert selector.drift_detected_
    assert selector.new_share_bound_ is None
    assert caught[-1].filename == __file__


def test_a_failed_refit_leaves_no_flags():
    model = NewRowSelector(random_state=1).fit(X, Y)
    with pytest.raises(ValueError, match="no unlabelled row"):
        model.fit(X, Y % 3)
    assert not hasattr(model, "selected_")


@pytest.mark.filterwarnings("error")
def test_a_batch_of_one_row():
    for row, is_new in ([0.2, 0.2], False), ([0.8, 0.8], True):
        model = NewRowSelector(random_state=1).fit(np.vstack([X[:300], row]), Y[:301])
        assert model.selected_[-1] == is_new
