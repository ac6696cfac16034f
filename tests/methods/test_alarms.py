"""The rivals that judge a whole batch."""

from math import comb

import numpy as np
import pytest
from eulac.baselines._tail import tail_p_value
from scipy import sparse
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.metrics import roc_auc_score

from eulac.baselines import BBSD, PULSE, DomainClassifier, IsolationForestAlarm, LACForest
from eulac.toolkit import check_method
from tests.problems import blobs

TESTS = [DomainClassifier(), BBSD(), IsolationForestAlarm()]
ALARMS = [*TESTS, PULSE(), LACForest(trees=10)]


def each(methods):
    return pytest.mark.parametrize("method", methods, ids=lambda method: type(method).__name__)


def fitted(method, X, y, **params):
    return clone(method).set_params(random_state=0, **params).fit(X, y)


@each(ALARMS)
def test_a_new_class_raises_the_alarm_and_ranks_first(method):
    X, y, test, truth = blobs(300, 300)
    model = fitted(method, X, np.array(["a", "b", "c", "?"])[y], unlabelled="?")
    assert model.verdict_ == "new_classes"
    assert roc_auc_score(truth < 0, model.novelty_score(test)) > 0.9


@each(ALARMS)
def test_a_batch_like_the_labelled_rows_raises_none(method):
    X, y, *_ = blobs(150, 150, spread=0.2, shares=[1 / 3, 1 / 3, 1 / 3, 0])
    assert fitted(method, X, y).verdict_ == "nothing_new"


@pytest.mark.parametrize(
    ("method", "verdict"),
    [(DomainClassifier(), "new_classes"), (BBSD(), "new_classes"), (PULSE(), "nothing_new")],
    ids=str,
)
def test_only_pulse_allows_for_other_shares(method, verdict):
    X, y, *_ = blobs(240, 240, shares=[0.8, 0.15, 0.05, 0])
    assert fitted(method, X, y).verdict_ == verdict


@each(ALARMS)
def test_one_known_class(method):
    X, y, *_ = blobs(300, 300)
    expected = "inconclusive" if isinstance(method, BBSD) else "new_classes"
    assert fitted(method, X[y <= 0], y[y <= 0]).verdict_ == expected


@each(TESTS)
def test_one_row_of_each_kind_raises_no_alarm(method):
    assert fitted(method, [[0.0], [1.0]], [0, -1]).verdict_ != "new_classes"


@each(TESTS)
def test_sparse_rows_and_a_failed_refit(method):
    X, y, test, _ = blobs(30, 30)
    model = fitted(method, sparse.csr_matrix(X), y)
    assert model.p_value_ == pytest.approx(fitted(method, X, y).p_value_)
    with pytest.raises(ValueError, match="no unlabelled row"):
        model.fit(X, abs(y))
    with pytest.raises(NotFittedError):
        model.novelty_score(test)


def test_the_check_takes_a_verdict_in_place_of_predictions():
    check_method("eulac.baselines.IsolationForestAlarm")
    with pytest.raises(AssertionError, match=r"no predict.*no verdict_"):
        check_method("eulac.theta.BBE")


def test_the_tail_test_by_hand():
    labelled, batch = np.arange(10.0), np.array([0, 0, 11, 12, 13])
    # The chance that the three largest of fifteen all fall into the batch.
    assert tail_p_value(labelled, batch) == pytest.approx(comb(5, 3) / comb(15, 3))
    assert tail_p_value(batch, labelled) == 1
    half = np.arange(10) % 2 * 7.0
    assert tail_p_value(labelled, batch, half) == pytest.approx(comb(5, 3) / comb(10, 3))


def test_the_tail_test_sees_past_ties():
    assert tail_p_value(np.zeros(200), np.arange(200) < 8) < 0.01
    assert tail_p_value(np.zeros(200), np.arange(200) < 100) < 0.01
    assert tail_p_value(np.zeros(200), np.zeros(200)) == 1


def test_the_tail_test_keeps_its_level():
    rng = np.random.default_rng(0)
    p_values = np.array([tail_p_value(*rng.random((2, 400))) for _ in range(1000)])
    assert 0.02 < np.mean(p_values < 0.05) < 0.065  # 0.05 and two standard errors
