import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from eulac.benchmark.present import present
from eulac.benchmark.statistics import critical_difference, holm, paired_test, summarise
from eulac.benchmark.store import read_trials, write_trials
from eulac.benchmark.tables import comparison


def run_of(scores, dataset="data"):
    """Trials and a view, from each method's scores; NaN is a failed fit."""
    trials = pd.DataFrame(
        {"experiment": "table1", "dataset": dataset, "method": method, "configuration": number // 2}
        | {"sample": number % 2, "macro_f1": value, "accuracy": value, "fit_seconds": 1.0}
        | {"status": "error" if np.isnan(value) else "ok", "reason": "<b>$x_1 & \\input{y}"}
        for method, values in scores.items()
        for number, value in enumerate(values)
    )
    view = {"name": "table1", "show": "table", "extends": None, "reference": "EULAC"}
    view |= {"methods": list(scores), "datasets": [dataset], "notes": {dataset: None}}
    return trials, view | {"given": {name: [] for name in scores}}


@pytest.mark.parametrize(
    ("first", "second", "outcome"),
    [
        ([1, 2, 3], [1, 2, 3], "tie"),
        ([2, 3, 4], [1, 2, 3], "win"),
        ([1, 2, 3], [2, 3.1, 4], "loss"),
        ([9], [1], "tie"),
        ([9, 9], [np.nan, np.nan], ""),
    ],
)
def test_outcomes(first, second, outcome):
    assert paired_test(pd.Series(first), pd.Series(second))[1] == outcome


def test_pairs_by_trial_and_leaves_failures_out():
    ours, other = np.random.default_rng(0).random((2, 8))
    other[3] = np.nan
    trials, view = run_of({"EULAC": ours, "other": other})
    row = summarise(trials.sample(frac=1, random_state=0), view).iloc[1]
    assert row["p_value"] == pytest.approx(stats.ttest_rel(ours, other, nan_policy="omit").pvalue)
    assert (row["n"], row["failed"], row["mean"]) == (7, 1, pytest.approx(100 * np.nanmean(other)))


def test_holm_and_nemenyi_match_published_values():
    assert holm(pd.Series([0.04, np.nan, 0.01, 0.03])).dropna().tolist() == [0.06, 0.03, 0.06]
    assert critical_difference(4, 14) == pytest.approx(1.25, abs=0.01)  # Demšar's example


def test_the_ceiling_is_neither_bold_nor_tested():
    trials, view = run_of({"weak": [0.1, 0.2], "EULAC": [0.5, 0.6], "Ceiling": [0.8, 0.9]})
    view["given"]["Ceiling"] = ["labels"]
    text = comparison(trials, view)[1].markdown()
    assert "| data | 15.00 ± 7.07 • | **55.00 ± 7.07** | 85.00 ± 7.07 |" in text
    assert "| EULAC win/tie/loss | 1/0/0 |  |  |" in text


@pytest.mark.parametrize("name", ["NA", "007", "=1+1", "'=1", "-x", 'a,"b"'])
def test_names_survive_the_csv_as_text(tmp_path, name):
    write_trials(run_of({name: [0.5]}, name)[0], tmp_path / "trials.csv")
    assert read_trials([tmp_path / "trials.csv"])["method"][0] == name
    assert ",=" not in (tmp_path / "trials.csv").read_text()


@pytest.mark.parametrize("scores", [{"EULAC": [0.5]}, {"broken": [np.nan]}])
def test_one_trial_or_none_can_be_presented(tmp_path, scores):
    present(*run_of(scores), tmp_path)
    assert ("50.00" if "EULAC" in scores else "| error |") in (tmp_path / "table1.md").read_text()


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_latex_compiles_with_awkward_names(tmp_path):
    scores = {"A&B #1": [0.1, 0.2], "EULAC": [0.5, 0.6], "[x] $\\y^~{θ": [0.9, np.nan]}
    trials, view = run_of(scores, "my_data 50%")
    present(trials, view, tmp_path)
    (tmp_path / "paper.tex").write_text(
        r"\documentclass{article}\usepackage{booktabs,graphicx}\begin{document}\input{table1}\end{document}"
    )
    result = subprocess.run(
        ["pdflatex", "-halt-on-error", "paper"], cwd=tmp_path, capture_output=True
    )
    assert result.returncode == 0, result.stdout
    assert "<b>$" not in comparison(trials, view)[1].html()
