"""The stream track's splits, scores and methods."""

import numpy as np
import pytest

from eulac.benchmark import streamed
from eulac.benchmark.evaluate import streams as scores
from eulac.benchmark.splits import Design
from eulac.benchmark.splits.streams import LARGER_TOPIC, TOPIC, TRICKLE, draw_stream

Y = np.repeat(np.arange(20), 400)


def stream(kind):
    split = draw_stream(Y, Design(500, 4200, batch=kind), 0, "any", 0, 0)
    return split, split.codes(Y[split.test]), Y[split.test]


def test_a_stream_follows_its_plans_and_uses_no_row_twice():
    split, truth, classes = stream("topics")
    assert len({*split.labelled, *split.unlabelled}) == 4700
    masks = [scores.rows_of(plan, truth, classes) for plan in (TOPIC, LARGER_TOPIC, TRICKLE)]
    assert sum(mask.sum() for mask in masks) == np.sum(truth < 0)
    counts = np.array([(classes == own).reshape(12, -1).sum(axis=1) for own in split.known])
    assert (counts[:, 9] > 2.5 * np.median(counts, axis=1)).sum() == 1
    assert (counts[:, -1] == 0).sum() == 1
    assert (stream("quiet")[1] >= 0).all()
    with pytest.raises(ValueError, match="lacks 3 classes"):
        draw_stream(Y[:2000], Design(500, 4200, batch="quiet"), 0, "any", 0, 0)


def test_the_scores_of_known_answers():
    _, truth, classes = stream("topics")
    topic, trickle = (scores.rows_of(plan, truth, classes) for plan in (TOPIC, TRICKLE))

    def scored(groups):
        functions = scores.found_at_once, scores.under_one_number, scores.found_in_time
        return [function(truth, classes, groups.ravel()) for function in functions]

    batch = np.arange(1, 13)[:, None]
    assert scored(np.select([topic, trickle & (batch >= 8)], [3, 0], -1)) == [True, 1, True]
    late = np.select(
        [topic & (batch == 4), topic & (batch > 4), trickle & (batch > 8)], [0, 1, 2], -2
    )
    assert scored(late) == [False, 0.75, False]
    assert scored(np.zeros((12, 350), int)) == [False, 1, False]

    groups = np.where(np.isin(np.arange(4200), [0, 1, 400]), 0, -2)
    assert scores.with_a_group(stream("quiet")[1], groups) == 2 / 12
    assert scores.with_a_group(truth, groups) is None


@pytest.mark.parametrize(
    ("method", "second"),
    [(streamed.Monitored, 0), (streamed.MatchedClusters, 0), (streamed.IndependentScans, 1)],
)
def test_the_number_of_a_topic_once_a_larger_one_has_come(method, second, monkeypatch):
    monkeypatch.setattr(streamed, "BATCHES", 2)
    classes = np.repeat([0, 1, 0, 1, 2, 0, 1, 2, 3], [60, 60, 60, 60, 30, 35, 35, 30, 50])
    X = 12 * np.eye(4)[classes] + np.random.default_rng(0).normal(size=(len(classes), 4))
    groups = method().fit(X, np.where(np.arange(len(X)) < 120, classes, -1)).predict_group(X[120:])
    assert np.median(groups[120:150]) == 0 and np.median(groups[220:250]) == second
