import numpy as np
import pandas as pd
import pytest

from eulac.benchmark.reports.figures import FIGURES
from eulac.benchmark.reports.figures.looks import USUAL, looks
from eulac.benchmark.reports.files import items
from eulac.benchmark.reports.kinds import KINDS
from eulac.benchmark.reports.shown import trials_of
from eulac.benchmark.reports.tables import TABLES
from tests.reports.runs import trials_with, view_of


def drawn(name, trials, **settings):
    view = view_of(trials, **settings)
    return FIGURES[name].draw(trials_of(trials, view), view)


def swept(scores, key="set_known", values=(2, 4), **columns):
    return pd.concat(trials_with(scores, **{key: value}, **columns) for value in values)


@pytest.mark.parametrize("seed", range(10))
def test_any_twelve_methods_differ_in_colour_and_in_marker(seed):
    names = [*USUAL, *(f"EULAC ({n})" for n in range(9)), *(f"Mine {n}" for n in range(9))]
    styles = looks(np.random.default_rng(seed).choice(names, 12, replace=False).tolist()).values()
    assert len({s["color"] for s in styles}) == len({s["marker"] for s in styles}) == 12


@pytest.mark.parametrize(("name", "axis"), [("curves", "y"), ("scores", "x"), ("time", "y")])
def test_axes_stay_within_the_metrics_range(name, axis):
    trials = pd.concat([swept({"A": [0.0, 0.9]}, values=[2]), swept({"A": [1.0, 0.8]}, values=[4])])
    trials = pd.concat([trials, swept({"A": [0.1, 0.2]}, dataset="other")])
    axes = drawn(name, trials)[0].axes[0]
    assert getattr(axes, f"get_{axis}lim")() == (0, 100)


def test_ranks_follow_the_metrics_direction():
    trials = trials_with({"A": [0.9, 0.8], "B": [0.1, 0.2]}, metric="fpr95")
    assert drawn("ranks", trials, metric="fpr95")[1]["method"].tolist() == ["B", "A"]


def test_a_data_set_is_ranked_once_however_many_settings_it_has():
    trials = pd.concat(swept({"A": [0.9], "B": [0.1]}, dataset=name) for name in "abc")
    figure, numbers = drawn("ranks", trials)
    assert numbers["critical_difference"][0] == pytest.approx(1.96 / np.sqrt(3), abs=1e-3)
    assert "over 3 data sets" in figure.axes[0].get_xlabel()


def test_curves_use_the_reference_and_mark_lost_trials():
    scores = {"A": [0.8, 0.9, 0.8], "B": [0.1, 0.2, 0.1], "C": [0.9, 0.8, np.nan]}
    figure, numbers = drawn("curves", swept(scores), reference="A")
    assert numbers["outcome"].tolist() == ["", "win", "tie"] * 2
    assert figure.axes[0].lines[-1].get_ydata() == pytest.approx([85, 85])
    labels = [text.get_text() for text in figure.legends[0].texts]
    assert labels == ["A", "B", "C*", "Not significantly worse than A", "* over fewer trials"]


@pytest.mark.parametrize(
    ("values", "ticks"),
    [(["rbf", "linear"], ["linear", "rbf"]), ([10, None, 2], ["2", "10", "default"])],
)
def test_a_parameter_may_take_any_values(values, ticks):
    axes = drawn("curves", swept({"A": [0.1, 0.2]}, "set_params.kernel", values))[0].axes[0]
    assert [label.get_text() for label in axes.get_xticklabels()] == ticks
    assert axes.get_xlabel() == "kernel"


def test_each_processors_times_have_their_own_panel():
    trials = pd.concat([trials_with({"A": [0.1]}), trials_with({"B": [0.2]}, processor="Other")])
    labels = [axes.get_xlabel() for axes in drawn("time", trials)[0].axes]
    assert labels == ["Seconds per trial\non Chip", "Seconds per trial\non Other"]


@pytest.mark.parametrize("show", KINDS)
def test_every_kind_can_show_a_run_in_which_all_failed(show):
    varies = KINDS[show].varies
    keys = varies if isinstance(varies, tuple) else ["known"] * varies.start
    trials = trials_with({"A": [np.nan]}, **{f"set_{key}": 1 for key in keys})
    view = view_of(trials, show=show, reference="A")
    for item in items(view):
        if item.is_table:
            sheet = TABLES[item.function](trials_of(trials, view), item.view)
            assert "A on data: error" in (text := sheet.table(view).markdown())
            assert "| error |" in text or not sheet.body
            assert "& error" not in sheet.latex(view)
        else:
            numbers = FIGURES[item.function].draw(trials_of(trials, view), item.view)[1]
            assert numbers.get("mean", pd.Series()).isna().all()
