"""A user's classifier keeps its answers."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.dummy import DummyClassifier
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

import eulac
from eulac.selection import KeepPredictions
from tests.problems import blobs

X, Y, TEST, TRUTH = blobs()


@pytest.mark.parametrize(
    ("names", "new", "expected"),
    [([5, 6, 7], -1, [7, -1]), ([5, 6, 7], "new", [7, "new"]), (["a", "b", "c"], -1, ["c", "-1"])],
)
def test_keeps_even_wrong_answers_and_their_type(names, new, expected):
    y, rows = np.array([*names, None])[Y], pd.DataFrame(X, columns=["a", "b"])
    mine = DummyClassifier(strategy="constant", constant=names[2]).fit(rows[:3], names)
    before = pickle.dumps(mine)
    model = clone(KeepPredictions(mine, unlabelled=None, augmented_label=new, random_state=1))
    test = pd.DataFrame(TEST, columns=["a", "b"])
    is_new = eulac.is_new(model.fit(rows, y), test)
    assert np.array_equal(is_new, model.detector_.is_new(test))
    assert np.mean(is_new == (TRUTH < 0)) > 0.9
    assert model.predict(test).tolist() == [expected[int(new)] for new in is_new]
    assert np.array_equal(model.novelty_score(test), model.detector_.novelty_score(test))
    assert model.theta_ == pytest.approx(0.75, abs=0.05)
    assert model.score(rows, y) == pytest.approx(1 / 3, abs=0.03)
    assert pickle.dumps(mine) == before


def test_raw_text_and_a_classifier_that_is_no_estimator():
    class Rule:
        def predict(self, texts):
            return [text.split()[0].upper() for text in texts]

    rng, words = np.random.default_rng(1), [["card", "pin"], ["loan", "rate"], ["app", "crash"]]
    kinds = np.r_[np.arange(60) % 2, np.arange(90) % 3]
    texts = [" ".join([*words[kind], *rng.choice(["my", "the", "is"], 2)]) for kind in kinds]
    y = np.where(np.arange(150) < 60, np.array(["CARD", "LOAN", "APP"])[kinds], "")
    detector = make_pipeline(TfidfVectorizer(), eulac.RefinedEULAC())
    model = KeepPredictions(Rule(), detector, "", "new", random_state=1).fit(texts, y)
    assert model.predict(["loan rate my is", "app crash the my"]).tolist() == ["LOAN", "new"]


@pytest.mark.parametrize(
    ("classifier", "error", "cause"),
    [
        (LogisticRegression(), NotFittedError, "Fit your LogisticRegression"),
        ("model.pkl", TypeError, "has no predict"),
        (LogisticRegression().fit(X, Y), ValueError, "also a known class"),
    ],
)
def test_bad_classifiers(classifier, error, cause):
    with pytest.raises(error, match=cause):
        KeepPredictions(classifier).fit(X, Y)
