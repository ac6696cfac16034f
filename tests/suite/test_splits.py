import hashlib
from contextlib import nullcontext

import numpy as np
import pytest
from scipy import sparse

from eulac.benchmark.data.dataset import Dataset
from eulac.benchmark.splits import Design, draw_split, known_classes, scale_to_unit
from eulac.benchmark.splits.drawing import draw
from eulac.benchmark.splits.features import filled
from eulac.benchmark.splits.simulated import check_sizes
from tests.suite.driving import plan

SHUTTLE = np.repeat(range(7), [45586, 50, 171, 8903, 3267, 10, 13])
SEGMENT, DIGITS = np.repeat(range(7), 330), np.repeat(range(10), 1000)


@pytest.mark.parametrize("y", [SHUTTLE, SEGMENT, np.repeat(range(3), [30, 1, 8])], ids=len)
def test_every_configuration_is_disjoint_and_labels_each_known_class(y):
    for configuration in range(35):
        split = draw_split(y, Design(), 0, "data", configuration, 0)
        rows = np.r_[split.labelled, split.unlabelled, split.test]
        assert len(set(rows)) == len(rows)
        assert set(y[split.labelled]) == set(split.known)
        assert len(split.known) == -(-(y.max() + 1) // 2)
        assert np.bincount(y[split.test], minlength=y.max() + 1) == pytest.approx(
            np.bincount(y) * len(split.test) / len(y), abs=1.01
        )


def test_sizes_shrink_in_proportion():
    for y, expected in (DIGITS, [500, 1000, 1000]), (SEGMENT, [401, 803, 803]):
        split = draw_split(y, Design(), 0, "data", 0, 0)
        assert list(map(len, [split.labelled, split.unlabelled, split.test])) == pytest.approx(
            expected, abs=3
        )


def test_configurations_repeat_only_when_all_are_used():
    drawn = [tuple(known_classes(7, 4, 0, "data", number)) for number in range(37)]
    assert len(set(drawn[:35])) == 35
    assert drawn[35:] == drawn[:2]


def test_a_split_depends_on_each_of_its_names():
    names = [
        (0, "a", 0, 0),
        (0, "a", 0, 0),
        (1, "a", 0, 0),
        (0, "b", 0, 0),
        (0, "a", 1, 0),
        (0, "a", 0, 1),
    ]
    assert len({tuple(draw_split(DIGITS, Design(), *name).test) for name in names}) == 5


def test_a_planned_trial_has_the_rows_and_the_seed_of_version_0_1():
    protocol = plan(datasets={"data": {"path": "x"}}).protocol("table1", "data")
    trial = next(protocol.trials(range(1)))
    visible, secret = draw(Dataset(None, DIGITS, np.arange(10)), protocol, trial)
    rows = np.r_[visible.train, visible.test].astype("<i8").tobytes()
    assert hashlib.sha256(rows).hexdigest()[:12] == "ceacb0e1d2e7"
    assert (secret.known.tolist(), trial.seed) == ([1, 3, 4, 7, 8], 95556088)
    assert (visible.y[:500] == secret.y[:500]).all()
    assert (visible.y[500:] == -1).all()


def test_theta_and_shift():
    split = draw_split(DIGITS, Design(theta=0.8, shift=8), 0, "data", 0, 0)
    counts = np.bincount(DIGITS[split.unlabelled])[split.known]
    assert counts.sum() == 800
    assert counts.max() / counts.min() == pytest.approx(8, rel=0.04)
    assert set(np.bincount(DIGITS[split.labelled])[split.known]) == {100}


def test_more_unlabelled_rows_leave_the_others_alone():
    small, large = (draw_split(DIGITS, Design(unlabelled=n), 0, "data", 0, 0) for n in (100, 900))
    assert set(small.test) == set(large.test)
    assert set(small.labelled) == set(large.labelled)


def test_test_rows_do_not_shape_the_scaling():
    train, test = scale_to_unit(np.array([[1, 5], [3, 5]], np.uint8), np.array([[0, 7]], np.uint8))
    assert (train.tolist(), test.tolist()) == ([[0, 0], [1, 0]], [[-0.5, 2]])


@pytest.mark.parametrize("kind", [np.array, sparse.csr_matrix])
def test_gaps_get_the_median_of_the_training_rows(kind):
    train = kind([[0, np.nan, 1], [2, np.nan, 1], [9, np.nan, 1], [np.nan, np.nan, 1]])
    train, test = filled(train, kind([[np.nan, 5, np.nan], [100, np.nan, 0]]))
    assert sparse.csr_matrix(train).toarray()[3].tolist() == [2, 0, 1]
    assert sparse.csr_matrix(test).toarray().tolist() == [[2, 5, 1], [100, 0, 0]]


@pytest.mark.parametrize(
    ("sizes", "theta", "refused"),
    [
        ([4320, 4266, 2], 0.8, True),
        ([4320, 4266, 40], 0.8, True),  # a tenth of the rows asked for, from plenty
        ([4320, 4266, 2], None, False),  # the class is as rare as it is in the data
        ([50, 50, 50], None, False),  # a small data set gives what it has
        ([5, 5, 5], None, True),
    ],
)
def test_a_split_that_shrinks_too_far_is_refused(sizes, theta, refused):
    y, design = np.repeat(range(3), sizes), Design(hidden=["c"], theta=theta)
    split = draw_split(y, design, 0, "data", 0, 0, names := list("abc"))
    with pytest.raises(ValueError, match="rows asked for") if refused else nullcontext():
        check_sizes(y, split, design, names)
