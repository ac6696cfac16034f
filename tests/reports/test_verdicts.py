import numpy as np
import pandas as pd
import pytest
from scipy import stats

from eulac.benchmark.evaluate import Fit, Truth
from eulac.benchmark.evaluate.scoring import measures, scored
from eulac.benchmark.evaluate.statistics import binomial_interval, sign_test
from eulac.benchmark.evaluate.verdicts import implied
from eulac.benchmark.reports.figures import FIGURES
from eulac.benchmark.reports.files import items
from eulac.benchmark.reports.shown import trials_of
from eulac.benchmark.reports.tables import TABLES
from tests.reports.runs import tabulated, view_of

ALARM, CLEAR, UNSURE = "new_classes", "nothing_new", "inconclusive"


@pytest.mark.parametrize(("hits", "n"), [(0, 20), (3, 60), (60, 60), (1, 1)])
def test_intervals_and_tests_agree_with_scipy(hits, n):
    exact = stats.binomtest(hits, n)
    assert np.ravel(binomial_interval(pd.Series([hits]), pd.Series([n]))) == pytest.approx(
        np.array(exact.proportion_ci()), abs=1e-9
    )
    gaps = np.repeat([1, -1, 0, np.nan], [hits, n - hits, 7, 2])
    assert sign_test(gaps)[0] == pytest.approx(exact.pvalue)


@pytest.mark.parametrize(
    ("figures", "arrays", "verdict"),
    [
        ({"theta_high": 1.0, "theta_used": 0.5}, {}, CLEAR),
        ({"theta_high": 0.999, "theta_used": 0.99}, {}, ALARM),
        ({}, {"selected": np.arange(100) < 1}, ALARM),
        ({"theta_used": 0.98}, {"predictions": np.full(9, -1)}, CLEAR),
        ({"theta_used": 0.97}, {}, ALARM),
        ({}, {"predictions": np.arange(100) - 2}, CLEAR),
        ({}, {"predictions": np.arange(100) - 3}, ALARM),
        ({}, {}, None),
    ],
)
def test_any_method_has_a_verdict(figures, arrays, verdict):
    assert implied(figures, arrays) == verdict


def fit(method, kind, number, **figures):
    y = np.array([0, 0, 0, -1 if kind in ("new", "rare") else 0])
    row = {"experiment": "run", "dataset": f"set {number % 2}", "method": method, "status": "ok"}
    row |= {"configuration": number // 2, "sample": 0, "set_batch": kind, "fit_seconds": 1.0}
    return scored(Fit(row | figures, {}, Truth(y, y, 4, y + 1, y + 1, np.ones(1))), measures())


@pytest.fixture(scope="module")
def trials():
    """Ours has one false alarm and two doubts. The other is deceived by every surge."""
    rows = []
    for number in range(8):
        ours = {"surge": [ALARM, UNSURE, UNSURE, *[CLEAR] * 5][number], "none": CLEAR, "new": ALARM}
        for kind, verdict in ours.items():
            low, high = (
                (0.6, 0.8 - 0.1 * (number < 2)) if verdict == ALARM else (1 - number**2 / 100, 1)
            )
            rows.append(fit("Ours", kind, number, verdict=verdict, theta_low=low, theta_high=high))
            rows.append(fit("Share", kind, number, theta_used=0.99 if kind == "none" else 0.8))
    return pd.DataFrame(rows)


def test_rates_have_counts_and_intervals(trials):
    numbers, text, _ = tabulated(trials, show="verdicts", reference="Ours")
    assert (
        "| False alarms | none | 0 (0–37), 0/8 | 0 (0–37), 0/8 |\n"
        "| False alarms | surge | 12 (0–53), 1/8 | 100 (63–100), 8/8 • |\n"
        "| False alarms | all | 6 (0–30), 1/16 | 50 (25–75), 8/16 • |\n"
        "| Detection | new | 100 (63–100), 8/8 | 100 (63–100), 8/8 |\n"
    ) in text
    assert "| Inconclusive | all | 8 (1–27), 2/24 | 0 (0–14), 0/24 |" in text
    folded = tabulated(trials, show="verdicts", width=3)[2]
    assert all(line in folded for line in (" & surge & 12 (0--53) & 100", " &  & 1/8 & 8/8 "))
    assert "4 draws from each of 2 data sets" in text
    cut = trials[(trials["method"] == "Ours") | (trials["configuration"] == 0)]
    assert "4 draws from each of 2 data sets (Share 1)." in tabulated(cut, show="verdicts")[1]
    assert "Share: no verdict of its own" in text
    assert numbers["p_value"].min() == 2 / 2**7


def test_intervals_are_shown_for_the_methods_that_give_them(trials):
    view = view_of(trials, show="verdicts", distinct=["set 1"])
    item = list(items(view))[1]
    table = TABLES[item.function](trials_of(trials, view), item.view).table(item.view)
    assert item.files[0] == "run_intervals.csv"
    assert [[cell.split()[0] for cell in row] for row in table.body] == [
        ["Ours", "none", "100", "12.5", "0", "100", "17.0", "100"],
        ["Ours", "surge", "88", "13.0", "25", "62", "17.0", "75"],
        ["Ours", "new", "75", "20.0", "0", "0", "20.0", "0"],
    ]


def test_the_figure_sets_false_alarms_against_detection(trials):
    view = view_of(trials, show="verdicts")
    figure, numbers = FIGURES["alarms"].draw(trials_of(trials, view), view)
    assert numbers[["false_alarm", "detection"]].values.tolist() == [[6.25, 100], [50, 100]]
    cuts = [line.get_xydata().tolist() for line in figure.axes[0].lines if line.get_ls() == ":"]
    assert cuts == [[], [[0, 0], [50, 100], [100, 100]]]


def test_a_batch_that_cannot_be_drawn_counts_against_no_method(trials):
    skipped = trials[trials["set_batch"] == "new"].assign(
        configuration=lambda t: t.configuration + 9
    )
    skipped = skipped[skipped["dataset"] == "set 1"].assign(status="skipped", reason="Too small.")
    numbers, _, tex = tabulated(pd.concat([trials, skipped]), show="verdicts")
    assert not numbers["failed"].any()
    assert "Some batches could not be drawn from set 1." in tex
