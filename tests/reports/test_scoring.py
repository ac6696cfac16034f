import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import precision_recall_fscore_support

from eulac.benchmark.evaluate import Fit, Truth, write_scores
from eulac.benchmark.evaluate.own import OwnMetric
from eulac.benchmark.evaluate.registry import METRICS
from eulac.benchmark.evaluate.scoring import measures, scored
from eulac.benchmark.reports.present import present_scores
from eulac.benchmark.results.trials import read_trials, write_trials
from tests.reports.runs import trials_with, view_of

ROW = {"experiment": "run", "dataset": "trees", "method": "M", "configuration": 0, "sample": 0}
TRUTH = Truth(
    test=np.array([0, 0, 1, 1, -1, -1, -1, -1]),
    unlabelled=np.array([0, 1, 1, -1, -1]),
    n_labelled=6,
    test_classes=np.array([1, 1, 3, 3, 0, 0, 2, 2]),
    unlabelled_classes=np.array([1, 3, 3, 0, 2]),
    known=np.array([1, 3]),
    class_names=["ash", "NA", "=elm", "oak"],
)
PREDICTIONS = np.array([0, -1, 1, 1, -1, -1, -1, 0])
FIT = Fit(
    ROW
    | {"status": "ok", "fit_seconds": 2.0, "drift_detected": True, "n_new": 3}
    | {"theta_used": 0.5, "theta_low": 0.4, "theta_high": 0.55, "share_bound": 0.4}
    | {"accuracy_estimate": 0.8, "accuracy_low": 0.7, "accuracy_high": 0.9},
    {
        "predictions": PREDICTIONS,
        "novelty": np.array([0, 5, 1, 2, 6, 7, np.inf, 3]),
        "best_known": np.array([0, 1, 1, 1, 0, 0, 0, 0]),
        "probabilities": (0.05 + 0.85 * np.eye(3))[PREDICTIONS],
        "groups": np.array([-1, -2, -1, -1, 0, 0, 1, -1]),
        "selected": np.array([True, False, False, True, False]),
        "transduction": np.array([0, 1, 0, -1, 1]),
        "asked": np.array([False, False, True, False, False]),
        "audit_scores": np.zeros(5),
    },
    TRUTH,
)


def test_every_metric_against_a_calculation_by_hand():
    expected = {"macro_f1": (1 / 2 + 1 + 3 / 4) / 3, "accuracy": 3 / 4, "known_accuracy": 3 / 4}
    expected |= {"new_f1": 3 / 4, "rejected": 1 / 2, "rejected_error": 0, "auc": 15 / 16}
    expected |= {"h_score": 2 / (1 / ((1 / 2 + 1) / 2) + 1 / (3 / 4))}
    expected |= {"fpr95": 1 / 4, "oscr": 3 / 4, "ece": 0.15, "share_error": 0.1, "coverage": 0}
    expected |= {"bound_coverage": 1, "power": 1 / 2, "fdr": 1 / 2, "matched_accuracy": 3 / 4}
    expected |= {"nmi": 1.5 / 2.125 * 7 / 6, "ari": 22 / 43, "group_error": 1}
    expected |= {"fit_seconds": 2, "drift_detected": 1}
    expected |= {"width": 0.15, "detection": 1, "inconclusive": 0, "nothing_new": 0}
    expected |= {"audit_coverage": 1, "audit_width": 0, "plain_width": 0, "unasked_f1": 7 / 9}
    expected |= {"batch_accuracy": 0.6, "accuracy_error": 0.2, "accuracy_coverage": 0}
    row = scored(FIT, measures())
    elsewhere = {"false_alarm", "topic_found", "one_number", "trickle_found", "false_groups"}
    assert {name: row[name] for name in METRICS.keys() - elsewhere} == pytest.approx(expected)


def test_a_metric_without_its_evidence_has_no_value():
    quiet = Truth(*[np.array([0, 1])] * 2, 2, *[np.array([0, 1])] * 3)
    arrays = {"predictions": np.array([0, -1]), "novelty": np.ones(2), "selected": np.zeros(2)}
    row = scored(Fit(ROW | {"status": "ok"}, arrays, quiet), measures())
    assert not {"auc", "new_f1", "power", "share_error", "ece", "nmi"} & set(row)
    assert (row["fdr"], row["rejected_error"]) == (0, 0.5)


def lead(y_true, novelty, unused=3):
    novelty[:] = np.minimum(novelty, 10)
    return novelty[y_true < 0].mean() - novelty[y_true >= 0].mean()


def misnamed(truth, y_pred):
    return 0


def broken(y_pred):
    return y_pred[99]


def test_a_users_metric_heads_a_table_and_classes_are_scored(tmp_path):
    own = {
        "lead": OwnMetric(function=f"{__name__}.lead", title="Lead"),
        "balanced": OwnMetric.model_validate("sklearn.metrics.balanced_accuracy_score"),
    }
    fits = [FIT, Fit({**FIT.row, "sample": 1}, FIT.arrays, TRUTH)]
    write_scores(fits, scores := tmp_path / "scores.csv", own)
    trials = read_trials([scores])
    assert trials.loc[0, ["lead", "balanced"]].tolist() == [4.5, 0.75]
    assert FIT.arrays["novelty"][6] == np.inf

    view = view_of(trials, show="summary", metric="lead", metrics=own)
    present_scores(view, [scores], tmp_path, strict=True)
    assert "| M | **4.50 ± 0.00** |" in (tmp_path / "run.md").read_text()
    classes = pd.read_csv(tmp_path / "classes/run.csv", keep_default_na=False)
    assert classes["class"].tolist() == ["NA", "oak", "(new)"]
    expected = precision_recall_fscore_support(TRUTH.test, PREDICTIONS, labels=[0, 1, -1])
    assert classes[["precision", "recall", "f1", "rows"]].T.to_numpy() == pytest.approx(
        np.array(expected) * [[1], [1], [1], [2]]
    )
    confusion = (tmp_path / "classes/run_confusion.csv").read_text()
    assert "run,trees,M,'=elm,False,NA,2\n" in confusion
    assert pd.read_csv(tmp_path / "classes/run_confusion.csv")["rows"].sum() == 16


@pytest.mark.parametrize(
    ("function", "message"),
    [
        ("misnamed", "metrics.mine: .* 'truth' is none of y_true"),
        ("absent", "metrics.mine: .* no attribute 'absent'"),
        ("broken", "mine failed for M on trees: IndexError"),
    ],
)
def test_a_faulty_metric_is_named(tmp_path, function, message):
    with pytest.raises(ValueError, match=message):
        write_scores(
            [FIT], tmp_path / "s.csv", {"mine": OwnMetric(function=f"{__name__}.{function}")}
        )


@pytest.mark.parametrize("name", ["NA", "007", "=1+1", "'=1", "-x", 'a,"b"'])
def test_names_survive_the_csv_as_text(tmp_path, name):
    write_trials(trials_with({name: [0.5]}, name, known=name), tmp_path / "trials.csv")
    assert set(read_trials([tmp_path / "trials.csv"]).loc[0, ["method", "known"]]) == {name}
    assert ",=" not in (tmp_path / "trials.csv").read_text()
