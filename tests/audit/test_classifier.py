"""What a batch costs the user's own classifier."""

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

import eulac
from tests.cli.weeks import COLUMNS, run, trees, write

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
FEATURES = ["a", "b"]


def blurred(seed, **counts):
    """A twelfth of the known rows have the label "oak" wherever they lie."""
    rows = trees(seed, oak=100, ash=100, birch=100, **counts)
    return rows.assign(
        kind=rows["kind"].mask((rows.index % 12 == 0) & (rows["kind"] != "elm"), "oak")
    )


TRAINING, LABELLED, BATCH = blurred(0), blurred(1), blurred(2, elm=75)
MODEL = LogisticRegression().fit(TRAINING[FEATURES], TRAINING["kind"])
ROWS = BATCH.drop(columns="kind")
ACCURACY, BEFORE = (MODEL.score(rows[FEATURES], rows["kind"]) for rows in (BATCH, LABELLED))


def answered(rows):
    X = rows[FEATURES]
    return rows.assign(guess=MODEL.predict(X), sure=MODEL.predict_proba(X).max(axis=1))


def scan(labelled=LABELLED, batch=ROWS, **options):
    return eulac.scan(labelled, batch, label="kind", ignore="tag", **options)


@pytest.fixture(scope="module")
def found():
    return scan(classifier=MODEL)


def test_the_cost_without_labels(found):
    cost = found.classifier
    assert cost.accuracy == pytest.approx(ACCURACY, abs=0.02)
    assert cost.interval[0] < ACCURACY < cost.interval[1] < cost.labelled_accuracy == BEFORE
    assert cost.lost_to_new == pytest.approx(BEFORE - ACCURACY, abs=0.02)
    assert (cost.source, cost.trained_on) == ("estimate", False)
    told = f"is right on about {cost.accuracy:.0%} of this batch, down from {BEFORE:.0%}"
    assert found.headline.endswith(told)


def test_which_classes_swallow_a_group(found):
    elms = answered(BATCH)[found.answers["group"] == 0].groupby("guess")["sure"]
    (group,) = found.classifier.groups
    assert {own.name: (own.share, own.confidence) for own in group.classes} == {
        name: pytest.approx((len(sure) / group.size, sure.mean())) for name, sure in elms
    }
    assert f"your classifier: {group.classes[0].share:.0%} {group.classes[0].name}" in str(found)
    kept = found.answers["group"] == -1
    assert (found.answers["prediction"] == answered(BATCH)["guess"])[kept].all()


def test_columns_give_the_same_and_are_no_features(found, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    write("labelled.csv", answered(LABELLED), labelled=True)
    write("batch.csv", answered(BATCH).assign(sure=lambda rows: 100 * rows["sure"]))
    options = f"{COLUMNS} --keep-prediction guess --confidence sure"
    own = run(capsys, f"scan labelled.csv batch.csv {options}")
    assert own["classifier"]["accuracy"] == pytest.approx(found.classifier.accuracy, abs=1e-4)
    assert (own["interval"], own["warnings"]) == ([*found.interval], [])


def test_an_audit_measures_it(found):
    asked = found.draw_audit(150)
    cost = scan(classifier=MODEL, labels=asked.assign(kind=BATCH["kind"])).classifier
    assert cost.source == "audit"
    assert ACCURACY - 0.07 < cost.interval[0] < ACCURACY < cost.interval[1] < ACCURACY + 0.07
    assert [own.name for own in cost.groups] == ["elm"]
    assert cost.lost_to_new == pytest.approx(BEFORE - ACCURACY, abs=0.03)


def test_answers_on_the_training_rows_are_not_believed():
    memorised = KNeighborsClassifier(1).fit(LABELLED[FEATURES].to_numpy(), LABELLED["kind"])
    found = scan(classifier=memorised)
    assert any("trained on them" in warning for warning in found.warnings)
    assert (found.classifier.trained_on, found.classifier.labelled_accuracy) == (True, None)
    low, high = found.classifier.interval
    assert low < memorised.score(BATCH[FEATURES].to_numpy(), BATCH["kind"]) < high


def test_answers_in_the_batch_alone_with_gaps():
    batch = answered(ROWS)
    batch.loc[:59, ["guess", "sure"]] = None
    cost = scan(batch=batch, keep_prediction="guess", confidence="sure").classifier
    assert cost.accuracy == pytest.approx(np.mean(batch["guess"] == BATCH["kind"]), abs=0.02)
    assert cost.labelled_accuracy is None


def test_a_pipeline_gets_the_rows_of_files_as_it_was_fitted(tmp_path):
    def with_text(rows):
        return rows.assign(text=rows["kind"] + " tree " + (rows.index % 7).astype(str) + "x")

    labelled, batch = with_text(LABELLED), with_text(BATCH)
    labelled.to_csv(tmp_path / "a.csv", index=False)
    batch.drop(columns="kind").to_csv(tmp_path / "b.csv", index=False)
    both = make_column_transformer((TfidfVectorizer(), "text"), remainder="passthrough")
    for first, columns, ignore in (
        (both, [*FEATURES, "text"], []),
        (TfidfVectorizer(), "text", FEATURES),
    ):
        model = make_pipeline(first, LogisticRegression()).fit(labelled[columns], labelled["kind"])
        options = {"text": "text", "embedder": "tfidf", "ignore": ["tag", *ignore], "label": "kind"}
        answers = eulac.scan(*sorted(tmp_path.iterdir()), classifier=model, **options).answers
        kept = answers["group"] == -1
        assert kept.sum() > 200
        assert (answers["prediction"] == model.predict(batch[columns]))[kept].all()


def test_bad_input_names_its_cause():
    batch = answered(ROWS)
    for options, cause in (
        ({"confidence": "sure"}, "needs the classifier's answers"),
        ({"classifier": "guess"}, "a method predict"),
        ({"classifier": MODEL, "keep_prediction": "guess"}, "not both"),
        ({"classifier": LogisticRegression()}, "NotFittedError"),
        ({"keep_prediction": "guess", "confidence": "p"}, "no column 'p'"),
        ({"keep_prediction": "guess", "confidence": "logit"}, "row 1, column 'logit'.*probability"),
    ):
        with pytest.raises(ValueError, match=cause):
            scan(batch=batch.assign(logit=-2.0), **options)
    found = scan(batch=batch.assign(guess=pd.factorize(batch["guess"])[0]), keep_prediction="guess")
    assert found.classifier is None and "None of your classifier's answers" in found.warnings[-1]
