import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.datasets import make_blobs

from eulac._audit import Share
from eulac.benchmark import audited
from eulac.benchmark.evaluate import audits
from eulac.benchmark.splits.design import Design
from eulac.benchmark.splits.simulated import draw_split
from tests.reports.runs import tabulated, trials_with

X, TRUTH = make_blobs(300, centers=[[0, 0], [9, 0], [0, 9]], random_state=0)
Y = np.where((TRUTH == 2) | (np.arange(300) >= 150), -1, TRUTH)


def test_the_plain_sample_of_a_large_batch_has_about_clopper_and_pearsons_width():
    ends = np.array([stats.binomtest(hits, 100).proportion_ci() for hits in range(101)])
    expected = stats.binom.pmf(range(101), 100, 0.2) @ np.ptp(ends, axis=1)
    assert audits.expected_plain_width(np.arange(20_000) < 4000) == pytest.approx(expected, 0.005)


def test_repeated_audits_expose_an_interval_that_is_too_narrow(monkeypatch):
    def narrow(rounds):
        estimate = np.dot(rounds[0].rows, np.divide(rounds[0].hits, rounds[0].drawn)) / 1000
        return Share(estimate, estimate - 0.02, estimate + 0.02)

    monkeypatch.setattr(audits, "share", narrow)
    found = audits.repeated(np.linspace(-2, -1, 1000), np.arange(1000) % 5 == 0)
    assert 0.25 < found.coverage < 0.55 and found.width == pytest.approx(0.04)


@pytest.mark.parametrize("method", [audited.AuditLabels, audited.ForestWithRandomLabels])
def test_a_method_learns_only_from_the_labels_that_it_asks_for(method):
    first = method(TRUTH, 20).fit(X, Y)
    assert first.asked_.sum() == 20 and (Y[first.asked_] == -1).all()
    assert np.mean(first.transduction_ == np.where(TRUTH == 2, -1, TRUTH)) > 0.97
    second = method(np.where(first.asked_, TRUTH, 0), 20).fit(X, Y)
    assert (second.transduction_ == first.transduction_).all()


def test_confidence_alone_misses_the_new_rows_and_the_scan_does_not():
    accuracy = np.mean(TRUTH[Y < 0] < 2)
    assert audited.ScanWithClassifier().fit(X, Y).accuracy_ == pytest.approx(accuracy, abs=0.03)
    assert audited.ConfidenceAlone().fit(X, Y).accuracy_ > 0.95


def test_a_split_can_have_only_a_few_of_the_new_classes():
    y = np.arange(3000) % 30
    split = draw_split(y, Design(100, 200, 100, known=5, theta=0.8, new_classes=2), 0, "y", 0, 0)
    new = y[split.unlabelled][split.codes(y[split.unlabelled]) < 0]
    assert np.unique(new, return_counts=True)[1].tolist() == [20, 20]


def test_the_table_compares_mean_widths_where_something_is_new():
    trials = pd.concat(
        trials_with({"Scan": [coverage]}, name, "audit_coverage", **others)
        for name, coverage, others in [
            ("quiet", 1.0, {"theta_true": 1, "audit_width": 0.04, "plain_width": 0.03}),
            ("easy", 0.98, {"theta_true": 0.7, "audit_width": 0.05, "plain_width": 0.15}),
            ("hard", 0.94, {"theta_true": 0.9, "audit_width": 0.1, "plain_width": 0.1}),
        ]
    )
    numbers = tabulated(trials, show="audits")[0].set_index("batch")
    new = numbers.loc["all with something new", ["n", "coverage", "lowest_coverage", "ratio"]]
    assert new.tolist() == pytest.approx([2, 96, 94, 0.6])
