"""Numbers that last, evidence that adds up, and what is told as a change."""

import numpy as np
import pandas as pd
import pytest

from eulac import Monitor
from eulac._monitor.history import opened
from eulac._monitor.pooling import LABELLED as IS_LABELLED
from eulac._monitor.pooling import gathered
from tests.monitor.weeks import LABELLED, kinds, truth, week

LARGE = {"oak": 80, "ash": 80, "birch": 80}  # enough rows for a verdict of "nothing new"


def test_a_group_keeps_its_number_beside_a_larger_one_and_through_an_absence(monitor):
    first = monitor.result()
    assert kinds(first) == [("appeared", 0)] and first.headline.startswith("Group 0 is new: 30")

    second = monitor.add(week(2, elm=20, yew=50))
    assert [(g.group, g.state, g.first_seen, g.size) for g in second.groups] == [
        (1, "new", 2, 50),
        (0, "recurring", 1, 20),
    ]
    assert kinds(second) == [("appeared", 1)]
    numbers = truth(2, elm=20, yew=50)["kind"].map({"elm": 0, "yew": 1}).fillna(-1)
    assert (second.answers["group"] == numbers).all()
    assert set(second.answers["best_known"]) == {"oak", "ash", "birch"}
    assert ((second.answers["novelty"] > 0) == (numbers >= 0)).all()
    assert second.interval[0] < second.new_share == 70 / 190 < second.interval[1]

    quiet = monitor.add(week(3, **LARGE), fail_above=0.02)
    assert (quiet.verdict, quiet.exit_code, quiet.changes, quiet.events) == (
        "nothing_new",
        0,
        [],
        [],
    )

    back = monitor.add(week(4, elm=90), fail_above=0.02)
    assert kinds(back) == [("grew", 0)] and back.exit_code == 3
    assert back.groups[0].shares == pytest.approx({1: 30 / 150, 2: 20 / 190, 3: 0, 4: 90 / 210})
    assert monitor.add(week(5, elm=90)).changes == []


def test_a_muted_group_raises_no_alarm_in_ten_batches(monitor):
    monitor.mute(0)
    assert monitor.result().new_share == 0
    for seed in range(2, 12):
        result = monitor.add(week(seed, **LARGE, elm=8 * seed), fail_above=0)
        assert (result.verdict, result.exit_code, result.changes) == ("nothing_new", 0, [])
        assert [(g.group, g.state) for g in result.groups] == [(0, "muted")]
        assert result.groups[0].size >= 0.97 * 8 * seed and result.new_share < 0.01
    monitor.unmute(0)
    assert monitor.result().verdict == "new_classes"


def test_a_named_group_is_a_class_in_the_next_batch(monitor):
    monitor.name(0, "elm")
    result = monitor.add(week(2, **LARGE, elm=30))
    assert (result.answers["prediction"] == truth(2, **LARGE, elm=30)["kind"]).all()
    assert (result.verdict, result.groups, result.changes) == ("nothing_new", [], [])
    assert [(g.state, g.name) for g in monitor.status().groups] == [("named", "elm")]


def test_a_trickle_is_found_with_its_earlier_rows(tmp_path):
    rng = np.random.default_rng(0)

    def rows(count, odd):
        """The odd rows lie just beside a class, where one batch's three are not remarkable."""
        kinds = np.append(rng.integers(2, size=count), np.full(odd, 2))
        centres = np.array([[0, 0], [12, 0], [0, 5.5]])
        spread = np.array([1, 1, 0.3])[kinds, None]
        return centres[kinds] + spread * rng.normal(size=(len(kinds), 2)), kinds

    X, y = rows(600, 0)
    monitor = Monitor.init(tmp_path, X, label=y)
    results = (monitor.add(rows(97, 3)[0]) for _ in range(8))
    result = next(result for result in results if result.groups)
    assert (number := result.batch) > 1 and kinds(result) == [("appeared", 0)]
    members = monitor.members(0)
    assert [*members] == [*range(1, number + 1)]
    assert all({97, 98, 99} <= {*own} and len(own) <= 5 for own in members.values())


def test_a_surge_and_a_vanished_class_are_told_once_and_are_no_group(monitor):
    result = monitor.add(week(2, oak=400, birch=0))
    assert ("vanished", "birch") in kinds(result) and ("surged", "oak") in kinds(result)
    assert result.groups == []
    assert monitor.add(week(3, oak=400, birch=0)).changes == []


@pytest.mark.parametrize("surge", [1, 8])
def test_pooled_known_rows_give_no_group(surge):
    rng = np.random.default_rng(surge)
    for _ in range(10):
        classes = np.append(rng.integers(4, size=300), rng.integers(3 + surge, size=600).clip(0, 3))
        Z = 8 * np.eye(4)[classes] + rng.standard_t(3, (900, 4))
        assert gathered(Z, np.append([IS_LABELLED] * 300, rng.integers(8, size=600)), classes) == []


def test_words_that_the_labelled_texts_lack_make_a_group(tmp_path):
    rng = np.random.default_rng(0)
    topics = {
        "card": "card lost stolen block replace wallet missing",
        "rate": "exchange rate euro dollar currency convert fee",
        "pin": "change pin code number reset forgot digits",
    }

    def texts(*names):
        rows = [(" ".join(rng.choice(topics[n].split(), 5)), n) for n in names for _ in range(50)]
        return pd.DataFrame(rows, columns=["text", "intent"])

    monitor = Monitor.init(
        tmp_path, texts("card", "rate"), label="intent", text="text", embedder="tfidf"
    )
    for state in ("new", "recurring"):
        (group,) = monitor.add(texts("card", "rate", "pin")[["text"]]).groups
        assert (group.group, group.state, group.size) == (0, state, 50)
    assert set(group.words) <= set(topics["pin"].split()) and len(group.words) > 2


def test_a_matrix_beside_the_rows(tmp_path):
    X, batch = LABELLED[["a", "b"]].to_numpy(), week(1, elm=30)
    monitor = Monitor.init(tmp_path, LABELLED[["kind", "tag"]], label="kind", vectors=X)
    with pytest.raises(ValueError, match="needs --vectors"):
        monitor.add(batch)
    result = monitor.add(batch[["tag"]], vectors=batch[["a", "b"]].to_numpy())
    rows = result.to_label(6)
    monitor.label(rows.assign(kind=truth(1, elm=30)["kind"]))
    assert (monitor.answers()["label"][rows.index] == truth(1, elm=30)["kind"][rows.index]).all()
    assert monitor.export().columns.tolist() == ["x0", "x1", "kind", "batch", "labelled_by"]


def test_a_doubted_group_is_no_class_but_keeps_its_number_and_its_doubt(monitor):
    with opened(monitor.folder, writes=True) as history:
        history.db.execute("""UPDATE groups SET doubts = '[{"code": "drift", "sentence": "?"}]'""")
    result = monitor.add(week(2, elm=30))
    assert set(result.fitted.y) == {"", "oak", "ash", "birch"}
    assert [(g.group, g.state, g.size) for g in result.groups] == [(0, "recurring", 30)]
    assert (result.verdict, result.doubts[0].code) == ("inconclusive", "drift")
