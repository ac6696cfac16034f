"""EULAC past the sizes that it searches or solves exactly."""

import numpy as np
import pytest
from scipy import sparse

from eulac import EULAC
from eulac._unbiased import estimator, streamed
from eulac._unbiased.pilot import MOST_CLASSES, draw_pilot
from tests.problems import real


def many_classes(known=200, new=50, unlabelled=3000):
    rng = np.random.default_rng(0)
    centres, hidden = 3 * rng.normal(size=(known + new, 12)), np.arange(unlabelled) % (known + new)
    truth = np.append(np.repeat(np.arange(known), 10), hidden)
    y = np.where(np.arange(len(truth)) < 10 * known, truth, -1)
    return centres[truth] + rng.normal(size=(len(truth), 12)), y, truth


def test_the_closed_form_goes_on_past_the_rows_that_a_search_sees():
    X, y, test, _ = real(labelled=2500, unlabelled=1600)
    auto, exact = (EULAC(0.5, lam=3e-4, gamma=5, n_components=n).fit(X, y) for n in ("auto", None))
    assert np.array_equal(auto.decision_function(test), exact.decision_function(test))


@pytest.mark.parametrize("loss", ["squared", "logistic"])
@pytest.mark.parametrize("form", [np.asarray, sparse.csr_matrix])
def test_there_is_no_step_where_landmarks_begin(loss, form, monkeypatch):
    X, y, test, _ = real(labelled=200, unlabelled=400)

    def answers(n_components):
        model = EULAC(0.5, loss, 1e-3, 3, random_state=0, n_components=n_components)
        return model.fit(form(X), y).predict(test)

    exact, coarse = answers(None), answers(40)
    monkeypatch.setattr(estimator, "MOST_EXACT_ROWS", 590)
    monkeypatch.setattr(estimator, "MOST_CLOSED_FORM_ROWS", 590)
    monkeypatch.setattr(estimator, "landmark_count", lambda wanted, *_: wanted and 40)
    assert np.mean(coarse == exact) < 0.9
    assert np.mean(answers("auto") == exact) > 0.97


def test_a_pilot_of_many_classes_is_a_problem_of_its_own():
    X, y, truth = many_classes()
    pilot = draw_pilot(X, y, np.full(200, 0.8 / 200), 2000, np.random.default_rng(0))
    assert np.bincount(pilot.codes[pilot.codes >= 0]).tolist() == [10] * MOST_CLASSES
    known = np.isin(truth[pilot.rows[pilot.codes < 0]], truth[pilot.rows[pilot.codes >= 0]])
    assert pilot.shares.sum() == pytest.approx(known.mean(), abs=0.03)
    assert pilot.part == pytest.approx(MOST_CLASSES / 200, abs=0.05)


def test_a_sample_of_the_classes_chooses_the_same_lam(monkeypatch):
    X, y, _ = many_classes(unlabelled=1000)
    model = EULAC(0.8, gamma=0.03, n_components=300, random_state=0)
    sampled = model.fit(X, y).lam_
    monkeypatch.setattr(streamed, "MOST_JUDGED_CLASSES", 200)
    assert sampled == model.fit(X, y).lam_
