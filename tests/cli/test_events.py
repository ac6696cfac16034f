"""What is no new class is named for what it is, and raises no alarm."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.datasets import load_wine
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import cross_val_predict

import eulac
from tests.cli.weeks import BATCH, LABELLED, MANY_LABELLED, MANY_QUIET, QUIET, trees

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
TOPICS = {
    "oak": "card lost stolen missing wallet gone taken purse",
    "ash": "transfer pending slow arrive bank wait late sent",
    "birch": "fee charged extra cost why price bill high",
}


def scan(batch, labelled=LABELLED, **options):
    batch = batch.drop(columns="kind").reset_index(drop=True)
    return eulac.scan(labelled, batch, label="kind", ignore="tag", **options)


def told(result):
    assert all(event.sentence in " ".join(str(result).split()) for event in result.events[1:])
    return {event.kind: event.classes or event.rows for event in result.events}


@pytest.mark.parametrize(("value", "kind"), [(np.nan, "blank"), (9999, "stuck"), (9998, "stuck")])
def test_blank_and_stuck_rows_do_not_change_the_fit(value, kind):
    found, clean = scan(pd.concat([BATCH, BATCH[:30].assign(a=value, b=value)])), scan(BATCH)
    assert told(found) == {"new_class": clean.new_rows, kind: 30}
    assert (found.rows, found.events[1].example.line) == (190, 161)
    assert found.answers[:160].equals(clean.answers)
    assert (found.answers["group"][160:] == -1).all()
    assert found.new_share == pytest.approx(clean.new_rows / 190)


@pytest.mark.parametrize("value", [9999, 9998, -500.5])
def test_one_stuck_column(value):
    found = scan(pd.concat([QUIET, BATCH[:20].assign(a=value)]))
    assert (found.verdict, told(found)) == ("nothing_new", {"stuck": 20})


def test_a_class_far_out_of_range_is_not_stuck():
    far = BATCH[BATCH["kind"] == "elm"]
    found = scan(pd.concat([QUIET, far.assign(a=(500 + 2 * far["a"]).round())]))
    assert (found.verdict, told(found)) == ("new_classes", {"new_class": 40})


def test_empty_texts_are_blank():
    rng = np.random.default_rng(0)
    labelled, batch = (
        frame[["kind", "tag"]].assign(
            note=[" ".join(rng.choice(TOPICS[kind].split(), 5, False)) for kind in frame["kind"]]
        )
        for frame in (MANY_LABELLED, MANY_QUIET)
    )
    batch.loc[:11, "note"] = ["", " ", None] * 4
    found = scan(batch, labelled, text="note", embedder="tfidf")
    clean = scan(batch[12:], labelled, text="note", embedder="tfidf")
    assert (found.verdict, found.new_rows, told(found)) == (clean.verdict, 0, {"blank": 12})
    assert found.interval == pytest.approx((0, clean.interval[1] * clean.rows / found.rows))
    assert "Nothing to do" not in found.next_step


@pytest.mark.parametrize("storage", [np.asarray, sparse.csr_array])
def test_vectors_of_zeros_are_blank_unless_a_class_has_them(storage):
    known, rows = (frame[["a", "b"]].to_numpy() + 20 for frame in (MANY_LABELLED, MANY_QUIET))
    labels, rows[:15] = MANY_LABELLED["kind"].to_numpy(copy=True), 0
    found = eulac.scan(storage(known), storage(rows), label=labels)
    assert (found.verdict, told(found)) == ("nothing_new", {"blank": 15})
    known[:15], labels[:15] = 0, "silence"
    found = eulac.scan(storage(known), storage(rows), label=labels)
    assert "blank" not in told(found)
    assert set(found.answers["prediction"][:15]) == {"silence"}


def test_a_batch_of_mostly_stuck_rows_is_inconclusive():
    stuck = QUIET.assign(a=-5000, b=-5000)
    found = scan(pd.concat([QUIET, stuck, stuck]), fail_above=0.05, sample=200)
    assert (found.verdict, found.exit_code) == ("inconclusive", 4)
    assert (found.answers["group"][120:] == -1).all()  # also outside the sample
    with pytest.raises(ValueError, match="is blank, or stuck"):
        scan(stuck)


def test_no_row_is_asked_about_twice():
    asked = scan(pd.concat([BATCH, *[trees(3, yew=1)] * 15, BATCH[:80]])).to_label(60)
    assert len(asked.drop_duplicates(["a", "b"])) == len(asked) == 60


@pytest.mark.parametrize(
    ("before", "now", "ordered"),
    [
        ((1.7e9, 1.71e9), (1.7e9, 1.72e9), False),
        ((0, 90), (40, 130), False),
        ((0, 90), (0, 150), True),
    ],
)
def test_a_clock_is_left_out(before, now, ordered):
    rng, arranged = np.random.default_rng(0), np.sort if ordered else np.asarray
    labelled = LABELLED.assign(when=arranged(rng.uniform(*before, len(LABELLED))))
    found = scan(BATCH.assign(when=arranged(rng.uniform(*now, len(BATCH)))), labelled)
    (warning,) = found.warnings
    assert "'when' is left out" in warning
    assert "--ignore" in warning
    assert found.answers.equals(scan(BATCH).answers)


def test_a_column_in_which_only_the_new_class_differs_is_no_clock():
    rng = np.random.default_rng(0)
    height = rng.uniform(0, 1, len(QUIET)) + 3 * (np.arange(len(QUIET)) >= 80)
    found = scan(QUIET.assign(c=height), LABELLED.assign(c=rng.uniform(0, 1, len(LABELLED))))
    assert found.model.estimator.n_features_in_ == 3


def test_probabilities_of_a_classifiers_own_training_rows_are_a_doubt():
    X, y = load_wine(return_X_y=True)
    X, forest = X[:, :4], RandomForestClassifier(20, random_state=0)
    batch = pd.DataFrame(forest.fit(X[::2], y[::2]).predict_proba(X[1::2])).add_prefix("p")
    for chances, doubted in (
        (forest.predict_proba(X[::2]), True),
        (cross_val_predict(forest, X[::2], y[::2], cv=3, method="predict_proba"), False),
    ):
        found = eulac.scan(pd.DataFrame(chances).add_prefix("p"), batch, label=y[::2])
        assert ("in_sample" in [doubt.code for doubt in found.doubts]) == doubted


@pytest.mark.parametrize(
    ("counts", "events"),
    [
        ({"oak": 400, "ash": 80, "birch": 80}, {"grew": ["oak"]}),
        ({"oak": 150, "ash": 30, "birch": 150}, {"shrank": ["ash"]}),
        ({"oak": 150, "ash": 150}, {"vanished": ["birch"]}),
    ],
)
def test_a_change_of_shares_is_named_and_is_no_new_class(counts, events):
    found = scan(trees(1, **counts), trees(0, oak=150, ash=150, birch=150), fail_above=0)
    assert (found.verdict, told(found), found.exit_code) == ("nothing_new", events, 0)
    if found.detector["name"] == "drift":  # a class that is gone may have moved far
        assert ("vanished" in events, found.coverage, found.detection_limit) == (True, None, None)
        return
    assert found.coverage == 0.95
    assert 0 < found.detection_limit < 0.1
    assert "would be found from about" in found.assumption


def test_a_small_class_that_vanishes_is_named():
    found = scan(trees(1, oak=300, ash=300), trees(0, oak=300, ash=300, birch=20))
    assert (found.verdict, told(found)) == ("nothing_new", {"vanished": ["birch"]})


@pytest.mark.parametrize(("place", "doubts"), [(0.1, []), (-9, ["copies"])])
def test_a_burst_of_copies_is_no_class_even_beside_one(place, doubts):
    labelled, burst = trees(0, oak=100, ash=100, birch=100), [QUIET[:1].assign(a=place, b=0.2)] * 40
    quiet = pd.concat([trees(1, oak=100, ash=100, birch=100), *burst])
    found = scan(quiet, labelled, fdr=0.05)
    assert (found.interval[0], told(found), found.groups) == (0, {"copies": 40}, [])
    assert [doubt.code for doubt in found.doubts] == doubts
    found = scan(pd.concat([quiet, trees(2, elm=60)]), labelled, sample=300)
    assert [*told(found)] == ["new_class", "copies"]
    assert len(found.groups) == 1
    assert (found.answers["group"][300:340] == -1).all()  # also outside the sample
