"""The tables track's batches, and what a method gets and gives there."""

import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator

from eulac.benchmark.config import ConfigError
from eulac.benchmark.single import SingleTrial
from eulac.benchmark.splits import Design
from eulac.benchmark.splits.batches import KINDS, draw_batch
from tests.suite.driving import plan

# Class 0 is too large to be drawn, and 4 and 5 are too small.
Y = np.repeat(range(6), [2400, 700, 500, 370, 29, 1])


def drawn(kind, configuration=0, y=Y):
    return draw_batch(y, Design(1500, 1500, batch=kind), 0, "table", configuration, 0)


def counts(rows):
    return np.bincount(Y[rows], minlength=6)


@pytest.mark.parametrize("configuration", range(6))
def test_each_kind_changes_one_thing(configuration):
    splits = {kind: drawn(kind, configuration) for kind in KINDS}
    labelled = {kind: counts(split.labelled) for kind, split in splits.items()}
    batch = {kind: counts(split.unlabelled) for kind, split in splits.items()}
    (new,) = set(splits["none"].known) - set(splits["new"].known)
    others = np.arange(6) != new
    assert labelled["none"].sum() == 1500
    assert batch["none"].sum() in (1499, 1500)  # without the row whose class has no label
    for kind, split in splits.items():
        assert not set(split.labelled) & set(split.unlabelled)
        assert split.test.tolist() == split.unlabelled.tolist()
        assert set(Y[split.unlabelled]) - set(split.known) == (
            {new} if kind in KINDS[5:] else set()
        )
        assert (labelled[kind] == labelled["none"])[others].all()
    own = labelled["none"][new]
    assert [labelled[kind][new] for kind in KINDS] == [own, own, own // 5, 5, own, 0, 0]
    assert all((batch[kind] == batch["none"]).all() for kind in ("surge", "few", "new"))
    assert 0.049 < batch["rare"][new] / batch["rare"].sum() <= 0.05
    present = batch["none"] > 1
    rates = np.sort(batch["mix"][present] / batch["none"][present])
    assert rates[[0, -1]] == pytest.approx([0.2, 1], abs=0.21 if batch["none"][5] else 0.07)
    assert np.sort(np.bincount(splits["copies"].unlabelled))[-2:].tolist() == [1, 150]


def test_draws_take_the_classes_in_turn_and_a_rows_place_says_nothing():
    hidden = [{1, 2, 3} - set(drawn("new", number).known) for number in range(3)]
    assert set().union(*hidden) == {1, 2, 3}
    split = drawn("rare")
    assert np.flatnonzero(split.codes(Y[split.unlabelled]) < 0).mean() == pytest.approx(
        len(split.unlabelled) / 2, rel=0.25
    )


def test_a_table_with_no_class_to_draw_is_refused():
    with pytest.raises(ValueError, match="no class with at least 25 labelled rows"):
        drawn("new", y=np.repeat([0, 1], [200, 30]))


@pytest.mark.parametrize(
    ("vary", "message"),
    [({"batch": ["newer"]}, "cannot be 'newer'"), ({"new_share": [0.1]}, "set the same thing")],
)
def test_wrong_settings_are_named(vary, message):
    with pytest.raises(ConfigError, match=message):
        plan(experiments={"table_verdicts": {"vary": vary}})


class UnseenColour(BaseEstimator):
    def __init__(self, alarm="new_classes"):
        self.alarm = alarm

    def fit(self, X, y):
        assert X.dtypes.astype(str).to_dict() == {"size": "float64", "colour": "category"}
        assert X["size"].max() > 100
        assert X.index.equals(pd.RangeIndex(len(y)))
        self.novelty_ = ~X["colour"].isin(X["colour"][y >= 0])
        self.verdict_ = self.alarm if self.novelty_.any() else "inconclusive"
        return self


@pytest.fixture
def scores(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    header = "@relation r\n@attribute size real\n@attribute colour {1,2,3}\n@attribute c {a,b,c}"
    rows = (f"{row % 3 * 500 + row},{1 + row % 3},{'abc'[row % 3]}" for row in range(240))
    (tmp_path / "t.arff").write_text("\n".join([header, "@data", *rows]))

    def scores(setting, name="M", **params):
        method = {"estimator": f"{__name__}.UnseenColour", "input": "table", "params": params}
        config = plan(methods={"M": method}, datasets={"t": {"path": "t.arff"}}).config
        trial = SingleTrial(config, ("table_verdicts", "t", name), (0, 0), [setting])
        return trial.scores(trial.fit())

    return scores


def test_a_method_gets_the_columns_as_read_and_needs_only_a_verdict(scores):
    new, quiet = scores("batch=new"), scores("batch=surge")
    assert (new["verdict"], new["detection"], new["auc"]) == ("new_classes", 1, 1)
    assert (quiet["false_alarm"], quiet["inconclusive"], quiet["nothing_new"]) == (0, 1, 0)
    assert "false_alarm" not in new
    assert "detection" not in quiet


def test_an_unknown_verdict_is_an_error(scores):
    with pytest.raises(ValueError, match="unknown verdict True: expected one of new_classes"):
        scores("batch=new", alarm=True)


@pytest.mark.filterwarnings("ignore::eulac._tables.InputWarning")
def test_our_entry_is_the_whole_scan(scores):
    new = scores("batch=new", "Scan")
    assert (new["verdict"], new["coverage"], new["auc"]) == ("new_classes", 1, 1)
    assert new["accuracy"] > 0.95
