import numpy as np
import pytest

from eulac._audit import Share
from eulac._audit.accuracy import Outputs, looks_trained_on, on_batch, on_known_rows


def outputs(rows, low, seed):
    """The chance of being right is uniform from ``low`` to 1, and the confidence understates it."""
    rng = np.random.default_rng(seed)
    chance = rng.uniform(low, 1, rows)
    return Outputs(np.ones(rows, bool), chance**3, rng.random(rows) < chance)


def test_a_harder_batch_shows_through_an_uncalibrated_confidence():
    labelled, batch = outputs(4000, 0.4, 0), outputs(4000, 0.4, 1)
    batch = batch[batch.confidence < 0.3]
    found = on_known_rows(batch, labelled, 0.9)
    assert found.low < batch.right.mean() < found.high < labelled.right.mean() - 0.1


def test_without_honest_answers_the_bounds_come_from_agreeing_with_us():
    found = on_known_rows(Outputs(np.arange(10**6) < 600_000), None, 0.95)
    assert found == pytest.approx((0.6, 0.55, 0.65), abs=0.002)


def test_a_classifier_without_an_error_so_far_is_doubted_where_it_disagrees():
    labelled = Outputs(np.ones(200, bool), None, np.ones(200, bool))
    batch = Outputs(np.arange(100) < 60)
    assert on_known_rows(batch, labelled, 1).estimate == pytest.approx(0.8, abs=0.02)
    assert on_known_rows(batch, labelled, 1, drifted=True).estimate == 0.6


def test_new_rows_are_wrong():
    assert on_batch(Share(0.9, 0.8, 1), Share(0.2, 0.1, 0.5)) == pytest.approx((0.72, 0.4, 0.9))


def test_being_right_on_our_errors_or_surer_than_on_the_batch_looks_trained_on():
    honest, batch = outputs(500, 0.6, 0), outputs(500, 0.6, 1)
    ours = honest.right ^ (np.arange(500) % 20 == 0)
    assert not looks_trained_on(honest, ours, batch)
    assert looks_trained_on(Outputs(ours, None, np.ones(500, bool)), ours, None)
    assert looks_trained_on(Outputs(ours, honest.confidence**0.3, honest.right), ours, batch)
