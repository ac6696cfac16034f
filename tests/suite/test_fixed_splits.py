import numpy as np
import pytest
from scipy import sparse

from eulac.benchmark.splits import Design, draw_split, scale_to_unit
from eulac.benchmark.splits.features import drifted
from eulac.benchmark.splits.fixed import Roles, draw_fixed
from eulac.benchmark.splits.trials import Protocol

# The training part has the classes a to d; the test part has e too.
Y = np.r_[np.repeat(range(4), [400, 300, 200, 100]), np.repeat(range(5), 100)]
PARTS, NAMES = np.repeat(["train", "test"], [1000, 500]), list("abcde")


def draw(roles=(), sample=0, configuration=0, **keys):
    roles = Roles(**{"labelled": "train", "test": "test", **dict(roles)})
    design = Protocol(dataset="data", roles=roles, **keys).design({})
    return draw_fixed(Y, PARTS, roles, design, (0, "data", configuration, sample), NAMES)


def counts(rows):
    return np.bincount(Y[rows], minlength=5).tolist()


def test_two_files():
    split = draw(hidden=["b"])
    assert split.known.tolist() == [0, 2, 3]
    assert counts(split.labelled) == [400, 0, 200, 100, 0]
    assert (len(split.unlabelled), len(split.test)) == (250, 250)
    assert sorted(np.r_[split.unlabelled, split.test]) == list(range(1000, 1500))
    assert set(draw(sample=1).test) != set(split.test) == set(draw(known=["a"]).test)
    assert (np.diff(Y[split.unlabelled]) < 0).any()  # the order does not betray the class


def test_limits():
    split = draw({"per_class": 150}, sizes={"unlabelled": 100, "test": 200})
    assert counts(split.labelled) == [150, 150, 150, 100, 0]
    assert (len(split.unlabelled), len(split.test)) == (100, 200)
    shrunk = draw(sizes={"labelled": 4, "unlabelled": 200, "test": 800})
    assert counts(shrunk.labelled) == [1, 1, 1, 1, 0]
    assert (len(shrunk.unlabelled), len(shrunk.test)) == (100, 400)


def test_the_test_rows_may_be_the_unlabelled_rows():
    split = draw({"transductive": True})
    assert split.test.tolist() == split.unlabelled.tolist()
    assert len(split.test) == 500


@pytest.mark.parametrize(
    ("keep_hidden", "unlabelled"),
    [(False, [320, 240, 160, 80, 0]), (True, [320, 300, 160, 100, 0])],
)
def test_a_share_of_each_class_is_set_aside(keep_hidden, unlabelled):
    roles = {"unlabelled": "train", "labelled_share": 0.2, "keep_hidden": keep_hidden}
    split = draw(roles, known=["a", "c"])
    assert counts(split.labelled) == [80, 0, 40, 0, 0]
    assert counts(split.unlabelled) == unlabelled
    assert not set(split.labelled) & set(split.unlabelled)
    assert len(split.test) == 500


def test_known_classes_are_drawn_from_those_that_can_be_labelled():
    drawn = {tuple(draw(known=0.5, configuration=number).known) for number in range(6)}
    assert len(drawn) == 6
    assert set().union(*drawn) == {0, 1, 2, 3}


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"roles": {"unlabelled": "train"}}, "gives the answer away"),
        ({"roles": {"test": "tset"}}, "no part 'tset'; it has test, train"),
        ({"known": ["a", "z"]}, "no class 'z'; it has a, b"),
        ({"known": ["e"]}, "no row of class 'e' to label"),
        ({"known": 5}, "5 cannot be known"),
        ({"hidden": list("abcd")}, "no class left"),
    ],
)
def test_an_impossible_split_says_why(keys, message):
    with pytest.raises(ValueError, match=message):
        draw(**keys)


def test_a_simulated_split_takes_names_and_a_rare_class():
    y = np.repeat(range(5), 2000)
    assert draw_split(y, Design(known=["b", "e"]), 0, "d", 0, 0, NAMES).known.tolist() == [1, 4]
    for share, rows in (0, 0), (0.01, 10), (0.2, 200):
        design = Protocol(dataset="d", hidden=1).design({"new_share": share})
        splits = [draw_split(y, design, 0, "d", number, 0) for number in range(5)]
        assert len({tuple(split.known) for split in splits}) == 5  # each class is new in turn
        assert [(split.codes(y[split.unlabelled]) < 0).sum() for split in splits] == [rows] * 5


def test_drift_moves_the_unlabelled_and_the_test_rows_alike():
    rng, y = np.random.default_rng(0), np.repeat([0, -1], 50)
    X = np.tile(3 * rng.standard_normal((50, 2000)), (2, 1))
    train, test = drifted(X, y, X[:50], 0.15, rng)
    assert np.array_equal(train[:50], X[:50])
    assert np.array_equal(train[50:], test)
    gain = (test[0] - test[1]) / (X[0] - X[1])
    offset = (test[2] - gain * X[2]) / X[:50].std(axis=0)
    found = [gain.mean(), gain.std(), offset.mean(), offset.std()]
    assert found == pytest.approx([1, 0.15, 0, 0.15], abs=0.012)


def test_scaling_keeps_sparse_rows_sparse():
    train, test = scale_to_unit(sparse.csr_array([[2, 0], [-4, 0]]), sparse.csr_array([[8, 3]]))
    assert (train.toarray().tolist(), test.toarray().tolist()) == ([[0.5, 0], [-1, 0]], [[2, 3]])
