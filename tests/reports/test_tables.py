import io
import sys

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from eulac.benchmark.evaluate.own import OwnMetric
from eulac.benchmark.evaluate.statistics import critical_difference, holm, paired_test
from eulac.benchmark.reports.closing import closing_text
from eulac.benchmark.reports.settings import ReportSettings
from eulac.benchmark.results.trials import write_trials
from tests.problems import ROOT
from tests.reports.runs import tabulated, trials_with, view_of

LOW, HIGH = [0.1, 0.2, 0.1, 0.2], [0.5, 0.6, 0.6, 0.7]


@pytest.mark.parametrize(
    ("gaps", "outcome"),
    [
        ([0, 0, 0], "tie"),
        ([1, 1, 1], "win"),
        ([-1, -1.1, -1], "loss"),
        ([8], "tie"),
        ([np.nan], ""),
    ],
)
def test_outcomes(gaps, outcome):
    assert paired_test(np.array(gaps, float))[1] == outcome


def test_holm_and_nemenyi_match_published_values():
    assert holm(pd.Series([0.04, np.nan, 0.01, 0.03])).dropna().tolist() == [0.06, 0.03, 0.06]
    assert critical_difference(4, 14) == pytest.approx(1.25, abs=0.01)  # Demšar's example


def test_pairs_by_trial_and_leaves_failures_out():
    ours, other = np.random.default_rng(0).random((2, 8))
    other[3] = np.nan
    trials = trials_with({"A": ours, "B": other}).sample(frac=1, random_state=0)
    row = tabulated(trials, reference="A", methods=["A", "B"])[0].iloc[1]
    assert row["p_value"] == pytest.approx(stats.ttest_rel(ours, other, nan_policy="omit").pvalue)
    assert (row["n"], row["failed"], row["mean"]) == (7, 1, pytest.approx(100 * np.nanmean(other)))


def test_single_trials_claim_no_test():
    text = tabulated(trials_with({"A": [0.5], "B": [0.1]}), reference="A")[1]
    assert text.startswith("Macro-F1 in per cent, mean over 1 trial.\n")
    assert "tie" not in text


def test_the_ceiling_is_neither_bold_nor_tested():
    trials = trials_with({"weak": [0.1, 0.2], "A": [0.5, 0.6], "Ceiling": [0.8, 0.9]})
    text = tabulated(trials, reference="A", given={"Ceiling": ["labels"]})[1]
    assert "| data | 15.00 ± 7.07 • | **55.00 ± 7.07** | 85.00 ± 7.07 |" in text
    assert "| A win/tie/loss | 1/0/0 |  |  |" in text


@pytest.mark.parametrize(
    ("metric", "cells"),
    [
        ("auc", "**60** | 15 •"),
        ("fpr95", "60 | **15 ◦**"),
        ("rejected", "60 | 15"),
        ("group_error", "1 | **0 ◦**"),
    ],
)
def test_tests_and_bold_type_follow_the_metrics_direction(metric, cells):
    trials = trials_with({"A": HIGH, "B": LOW}, metric=metric)
    text = tabulated(trials, metric=metric, reference="A", decimals=0, deviations=False)[1]
    assert f"| data | {cells} |" in text


@pytest.mark.parametrize("show", ["table", "bars", "summary"])
@pytest.mark.parametrize("twin", [[*HIGH[:3], np.nan], HIGH[:3], [np.nan, *HIGH[1:]]])
def test_a_lost_trial_is_marked_and_decides_nothing(show, twin):
    _, text, tex = tabulated(trials_with({"A": HIGH, "twin": twin}), show=show, deviations=False)
    assert "**60.00**" in text
    assert f"**{100 * np.nanmean(twin):.2f}\\***" in text
    assert "up to 4 trials" in text
    assert "(3 of 4)" in tex


@pytest.mark.parametrize("other", [{"n_labelled": 50}, {"split": "b"}])
def test_fits_on_other_splits_are_marked_and_not_tested(other):
    base = trials_with({"A": LOW}, experiment="base", split="a")
    trials = pd.concat([base, trials_with({"copy": HIGH}, **other)])
    numbers, text, _ = tabulated(trials, extends=["base"], reference="A", deviations=False)
    assert "| data | **15.00** | 60.00§ |" in text
    assert numbers["p_value"].isna().all()
    assert numbers["status"].tolist() == ["ok", "unlike"]


def test_a_chain_of_reused_experiments_is_followed_and_the_nearest_wins():
    parts = {"first": {"A": LOW, "B": LOW}, "second": {"B": HIGH}, "run": {"C": HIGH}}
    trials = pd.concat(trials_with(scores, experiment=name) for name, scores in parts.items())
    numbers = tabulated(trials, extends=["second", "first"])[0]
    assert numbers["mean"].tolist() == pytest.approx([15, 60, 60])


def test_times_from_two_processors_are_not_compared_unmarked():
    slow = trials_with({"A": LOW, "B": LOW}, fit_seconds=9.0)
    trials = pd.concat([slow, trials_with({"C": HIGH}, processor="Faster chip")])
    numbers, text, _ = tabulated(trials, reference="A")
    assert "§" not in text
    assert numbers["fit_seconds"].isna().tolist() == [False, False, True]
    text = tabulated(trials, reference="A", metric="fit_seconds", deviations=False)[1]
    assert "| data | **9.00** | **9.00** | 1.00§ |" in text
    assert "| 1.0§ |" in tabulated(trials, show="bars")[1]


def test_bars_test_against_their_reference():
    numbers, text, _ = tabulated(trials_with({"A": HIGH, "B": LOW}), show="bars", reference="A")
    assert "| data | B | 15.00 ± 5.77 • | 1.0 |" in text
    assert numbers["outcome"].tolist() == ["", "win"]


def test_a_varied_setting_gives_rows_with_published_figures_beside_them():
    trials = pd.concat(
        trials_with({"B": LOW, "A": HIGH}, "usps", set_known_share=share) for share in (0.75, 0.25)
    )
    published = {"X": {"source": "Doe 2020", "values": {"usps": {0.25: 99, 0.75: 98, 0.5: 1}}}}
    settings = {"order": "score", "decimals": 1, "deviations": False, "paper": True}
    numbers, text, _ = tabulated(trials, published=published, **settings)
    assert (
        "| Data set | A | B | X (published) |\n| --- | ---: | ---: | ---: |\n"
        "| usps, 25% known | **60.0** | 15.0 | 99.0 |\n"
        "| usps, 75% known | **60.0** | 15.0 | 98.0 |\n"
        "| mean of 2 | 60.0 | 15.0 | 98.5 |\n\nX (published): from Doe 2020, not run here."
    ) in text
    assert list(numbers) == list(pd.read_csv(ROOT / "results/paper/table1.csv"))
    assert numbers["status"].tolist() == ["ok"] * 4 + ["published"] * 2
    text = tabulated(trials, transpose=True, **settings)[1]
    assert "| Method | usps, 25% known | usps, 75% known | mean of 2 |" in text
    assert "| A | **60.0** | **60.0** | 60.0 |" in text


def test_the_papers_figures_stand_only_beside_its_protocol_and_metric():
    trials = trials_with({"EULAC": HIGH}, "usps", auc=0.5)
    assert tabulated(trials, paper=True)[0]["paper_mean"].tolist() == [86.52]
    assert tabulated(trials)[0]["paper_mean"].isna().all()
    assert tabulated(trials, paper=True, metric="auc")[0]["paper_mean"].isna().all()


def test_latex_has_no_dead_row_or_column_and_no_error_text():
    failed = [np.nan] * 4
    trials = pd.concat(
        [
            trials_with({"A": HIGH, "B": LOW, "dead": failed}, "one"),
            trials_with({"A": HIGH, "B": failed, "dead": failed}, "two"),
            trials_with({"A": failed}, "gone", status="unavailable"),
        ]
    )
    settings = {"caption": "Ours & theirs", "label": "tab:x", "given": {"dead": ["theta"]}}
    _, text, tex = tabulated(trials, notes={"gone": "A note."}, deviations=False, **settings)
    assert "| two | **60.00** | error | error |" in text
    assert "gone is unavailable" in text
    assert "\\caption{Ours \\& theirs}\n\\label{tab:x}" in tex
    assert "two & \\textbf{60.00} & -- \\\\" in tex
    table, _, notes = tex.partition("\\bottomrule")
    assert not [word for word in ("dead", "gone", "error", "input") if word in table]
    assert notes.endswith("Left out, with no result: gone; dead$\\dagger$.\\par\n\\end{table}\n")
    assert "A note" not in notes


def test_notes_describe_the_trials_that_were_run():
    sizes = {"n_unlabelled": 1000, "n_test": 900, "theta_true": 0.5}
    small = trials_with({"A": HIGH}, "small", **sizes).assign(
        n_labelled=[40, 41, 40, 40], theta_true=[0.2, 0.9, 0.156, 0.3]
    )
    trials = pd.concat([trials_with({"A": HIGH}, name, **sizes) for name in "ab"] + [small])
    text = tabulated(trials, notes={"small": "θ runs from {theta}."}, note="Ours.")[1]
    assert text.split("\n\n")[2:] == [
        "A trial has 500 labelled, 1000 unlabelled and 900 test rows; on small, 40 to 41 labelled, "
        "1000 unlabelled and 900 test rows. Each of 2 choices of known classes has 2 draws of "
        "rows.",
        "small: θ runs from 0.156 to 0.900.",
        "Ours.\n",
    ]
    gone = trials_with({"A": [np.nan]}, "gone", status="unavailable")
    assert "no result: gone." in tabulated(pd.concat([trials, gone]), show="summary")[2]


def test_the_values_of_a_varied_argument_are_tested_against_the_first():
    trials = pd.concat(
        trials_with({"A": scores, "B": LOW}, name, **{"set_params.k": k})
        for name in ("one", "two")
        for k, scores in [(9, HIGH), (1, [0.3, 0.3, 0.4, 0.4])]
    )
    assert (
        "| Data set | A (k = 9) | A (k = 1) | B |\n| --- | ---: | ---: | ---: |\n"
        "| one | **60.00** | 35.00 • | 15.00 • |\n"
        "| two | **60.00** | 35.00 • | 15.00 • |\n"
        "| mean of 2 | 60.00 | 35.00 | 15.00 |\n"
    ) in tabulated(trials, deviations=False)[1]
    numbers = tabulated(trials, show="bars", reference="B")[0]
    assert numbers["outcome"].tolist() == ["loss", "loss", ""] * 2


@pytest.mark.parametrize(("encoding", "cell"), [("cp1252", "± 8.16 o"), ("ascii", "+- 8.16 o")])
def test_a_table_prints_in_any_encoding(tmp_path, monkeypatch, encoding, cell):
    trials = trials_with({"A": LOW, "ν-SVM": HIGH})
    write_trials(trials, tmp_path / "scores.csv")
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), encoding))
    shown = [(view_of(trials, reference="A"), [tmp_path / "scores.csv"])]
    print(closing_text("results/run", shown, True))
    sys.stdout.seek(0)
    assert f"60.00 {cell}" in sys.stdout.read()


@pytest.mark.parametrize(
    ("settings", "varied", "own", "message"),
    [
        ({"show": "pie"}, [], "mine", "'pie' is none of table"),
        ({"metric": "AUC"}, [], "mine", "metric: 'AUC' is none of .*auc.*mine"),
        ({"also": "auc, f2"}, [], "mine", "also: 'f2'"),
        ({}, [], "auc", "'auc' is taken"),
        ({"show": "curves"}, [], "mine", "vary: "),
        ({"show": "epochs"}, ["rows"], "mine", "varies epochs"),
        ({"label": "a}\\input{b"}, [], "mine", "label"),
        (
            {"published": {"X": {"source": "s", "values": {"d": 1}}}},
            ["known"],
            "mine",
            "each value",
        ),
    ],
)
def test_wrong_settings_are_named(settings, varied, own, message):
    with pytest.raises(ValueError, match=message):
        ReportSettings(**{"show": "table", **settings}).check_report(
            varied, {own: OwnMetric(function="a.b")}
        )


def test_of_two_cells_with_lost_trials_only_the_better_can_be_bold():
    lost = [np.nan] * 3
    _, text, _ = tabulated(trials_with({"A": [0.1] * 4, "B": [0.5, *lost], "C": [0.9, *lost]}))
    assert "| 50.00\\* | **90.00\\*** |" in text


def test_an_unavailable_set_keeps_no_column_without_values():
    gone = trials_with({"A": [np.nan] * 4, "B": [np.nan] * 4}, "gone", status="unavailable")
    _, text, _ = tabulated(pd.concat([trials_with({"A": HIGH}), gone]))
    assert "| Data set | A |\n" in text
    assert "| gone | unavailable |\n" in text
